/* Merging, baselines, limits and damage, through report.h alone. */
#include "tests/support/unit.h"

#include <string.h>

#include "base/text.h"
#include "report/render.h"

#define STORED_REPORT "tests/golden/schema-1.json"

static const struct report_style plain = {0};

static cJSON *stored_runs(void)
{
    struct buf stored = read_test_file(STORED_REPORT);
    cJSON *document = cJSON_Parse(stored.ptr);
    cJSON *runs = cJSON_DetachItemFromObject(document, "runs");
    assert_non_null(runs);
    cJSON_Delete(document);
    buf_free(&stored);
    return runs;
}

/* A crash like `model`, called job-N, in one of `groups` groups. */
static void add_job(struct report *report, const cJSON *model, int number, int groups)
{
    struct buf text = {0};
    cJSON *run = cJSON_Duplicate(model, true);
    buf_printf(&text, "job-%d", number);
    cJSON_ReplaceItemInObject(run, "name", cJSON_CreateString(text.ptr));
    buf_resize(&text, 0);
    buf_printf(&text, "1-%08x", (unsigned)(number % groups));
    cJSON_ReplaceItemInObject(run, "signature", cJSON_CreateString(text.ptr));
    report_add_run(report, record_new(run, false));
    cJSON_Delete(run);
    buf_free(&text);
}

static struct report *jobs(int from, int to, int groups)
{
    struct report *report = report_new(false);
    cJSON *runs = stored_runs();
    for (int number = from; number < to; number++)
        add_job(report, cJSON_GetArrayItem(runs, 0), number, groups);
    cJSON_Delete(runs);
    return report;
}

static struct buf render(struct report *report, enum report_format format)
{
    struct buf out = {0};
    report_render(report, format, plain, &out);
    return out;
}

static void expect_text(struct report *report, enum report_format format, const char *wanted)
{
    struct buf out = render(report, format);
    if (!strstr(out.ptr, wanted))
        fail_msg("no '%s' in format %d:\n%.3000s", wanted, format, out.ptr);
    buf_free(&out);
}

/* Frees `shard`. */
static void pass_on(struct report *report, struct report *shard,
                    bool (*take)(struct report *, struct str, struct buf *))
{
    struct buf json = render(shard, REPORT_JSON);
    struct buf error = {0};
    assert_true(report_is_stored(str_slice(buf_str(&json), 0, 256)));
    assert_true(take(report, buf_str(&json), &error));
    buf_free(&json);
    report_free(shard);
}

static void merged_shards_equal_one_pass_in_every_format(void **state)
{
    (void)state;
    struct report *whole = jobs(0, 12, 5);
    struct report *merged = report_new(false);
    struct report *shards[] = {jobs(7, 12, 5), jobs(0, 0, 5), jobs(0, 7, 5)};
    for (size_t i = 0; i < COUNT_OF(shards); i++) {
        static const char *const damaged[] = {"c.gz", "a.gz", "b.gz"};
        report_add_problem(whole, damaged[COUNT_OF(shards) - 1 - i], "cut short");
        report_add_problem(shards[i], damaged[i], "cut short");
        report_add_passed_over(shards[i], 2, 4 * GIB);
        pass_on(merged, shards[i], report_merge);
    }
    report_add_passed_over(whole, 6, 12 * GIB);
    for (enum report_format format = 0; format < REPORT_PATCH; format++) {
        struct buf expected = render(whole, format);
        struct buf got = render(merged, format);
        assert_string_equal(got.ptr, expected.ptr);
        buf_free(&expected);
        buf_free(&got);
    }
    expect_text(merged, REPORT_JSON, "{\"files\": 6, \"bytes\": 12884901888}");
    expect_text(merged, REPORT_TEXT, "12 of 12 jobs died out of memory, in 5 different ways");
    assert_true(report_has_oom(merged));
    assert_int_equal(report_problem_count(merged), 3);
    report_free(whole);
    report_free(merged);
}

static void a_baseline_marks_groups_in_every_format(void **state)
{
    (void)state;
    struct report *tonight = jobs(1, 4, 10);
    pass_on(tonight, jobs(0, 2, 10), report_set_baseline);
    for (enum report_format format = 0; format < REPORT_PATCH; format++)
        if (format != REPORT_JSON)
            expect_text(tonight, format, "Against the baseline: 2 new, 1 known, 1 gone");

    static const char *const expected[][2] = {{"1-00000001", "known"},
                                              {"1-00000002", "new"},
                                              {"1-00000003", "new"},
                                              {"1-00000000", "gone"}};
    struct buf json = render(tonight, REPORT_JSON);
    cJSON *document = cJSON_Parse(json.ptr);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const cJSON *group = cJSON_GetArrayItem(json_get(document, "groups"), (int)i);
        assert_string_equal(json_string(group, "signature"), expected[i][0]);
        assert_string_equal(json_string(group, "baseline"), expected[i][1]);
    }
    cJSON_Delete(document);
    buf_free(&json);

    /* What was gone last night is not known tonight. */
    struct report *tomorrow = jobs(0, 1, 10);
    pass_on(tomorrow, tonight, report_set_baseline);
    expect_text(tomorrow, REPORT_TEXT, "1 new, 0 known, 3 gone");
    report_free(tomorrow);
}

#define RUN "{\"name\":\"a\",\"status\":\"oom\",\"headline\":\"h\",\"signature\":\"1-0\""

static void unknown_keys_survive_a_merge(void **state)
{
    (void)state;
    struct report *report = report_new(false);
    struct buf error = {0};
    const char *stored = "\xEF\xBB\xBF{\"schema\":1,\"site\":{\"queue\":\"a100\"},\"runs\":[" RUN
                         ",\"cost\":[0.25,9007199254740992,1e999]}],"
                         "\"groups\":[{\"signature\":\"1-0\",\"ticket\":7}],"
                         "\"problems\":[{\"source\":\"s\",\"message\":\"m\",\"errno\":5}]}\r\n";
    assert_true(report_merge(report, str_of(stored), &error));
    expect_text(report, REPORT_JSON, "\"site\": {\"queue\": \"a100\"}");
    expect_text(report, REPORT_JSON, "\"cost\": [0.25, 9007199254740992, null]");
    expect_text(report, REPORT_JSON, "\"ticket\": 7");
    expect_text(report, REPORT_JSON, "\"errno\": 5");
    report_free(report);
}

static void an_unfit_report_gives_its_reason_and_adds_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "not a whyoom JSON report"},
        {"{\"runs\":[" RUN "}]}", "lacks \"schema\""},
        {"{\"schema\":2,\"runs\":7}", "schema 2, from a newer whyoom"},
        {"{\"schema\":\"1\",\"runs\":[]}", "\"schema\" is not a known number"},
        {"{\"schema\":1,\"runs\":{}}", "\"runs\" is not an array"},
        {"{\"schema\":1,\"runs\":[" RUN "},\n7]}", "lacks its \"name\" or \"headline\", at line 2"},
        {"{\"schema\":1,\"runs\":[{\"name\":\"\",\"headline\":\"\"}]}", "no known \"status\""},
        {"{\"schema\":1,\"runs\":[" RUN "},{\"na", "cut short"},
        {"{\"schema\":1,\"runs\":[" RUN "},]}", "invalid JSON"},
        {"{\"schema\":1,\"runs\":[],\"problems\":[1]}", "a problem lacks"},
        {"{\"schema\":1,\"runs\":[]}{\"schema\":1,\"runs\":[]}", "more follows its end"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct report *report = report_new(false);
        struct buf error = {0};
        assert_false(report_merge(report, str_of(cases[i][0]), &error));
        if (!strstr(error.ptr, cases[i][1]))
            fail_msg("'%s' is not in '%s'", cases[i][1], error.ptr);
        assert_false(report_has_oom(report));
        buf_free(&error);
        report_free(report);
    }
}

static void other_json_is_not_taken_for_a_report(void **state)
{
    (void)state;
    assert_false(report_is_stored(str_of("{\"schemaVersion\": 1, \"traceEvents\": []}")));
    assert_false(report_is_stored(str_of("{\"schema\": {\"fields\": []}, \"runs\": 3}")));
    assert_false(report_is_stored(str_of("{\"groups\": [{\"runs\": []}]}")));
    assert_true(report_is_stored(str_of("{\n \"groups\": [],\n \"passed_over\": {")));
}

static void unread_input_is_never_called_free_of_oom(void **state)
{
    (void)state;
    struct report *report = report_new(false);
    struct buf lines = {0};
    report_add_problem(report, "a\033[2J##[error]\n.gz", "token=abcdef is cut short");
    expect_text(report, REPORT_TEXT, "Nothing could be read");
    report_list_problems(report, &lines);
    assert_string_equal(lines.ptr,
                        "whyoom: a\xEF\xBF\xBD[2J# [error] .gz: token=*** is cut short\n");
    buf_free(&lines);
    report_free(report);
}

static void large_batches_fit_their_targets_and_say_what_is_missing(void **state)
{
    (void)state;
    struct report *report = jobs(0, 900, 300);
    struct buf markdown = render(report, REPORT_MARKDOWN);
    struct buf jira = render(report, REPORT_JIRA);
    struct buf annotations = render(report, REPORT_GITHUB);
    assert_in_range(markdown.len, 60000, 65536);
    assert_in_range(jira.len, 30000, 32767);
    assert_non_null(strstr(markdown.ptr, "Left out to fit"));
    assert_non_null(strstr(jira.ptr, "Left out to fit"));
    assert_non_null(strstr(markdown.ptr, "\n| 300 | 3 |"));
    assert_non_null(strstr(markdown.ptr, "Try, in this order"));
    assert_non_null(strstr(jira.ptr, "rows of the groups"));
    assert_non_null(strstr(jira.ptr, "900 rows of the jobs"));
    assert_int_equal(str_count(buf_str(&annotations), '\n'), 10 + 1);
    assert_non_null(strstr(annotations.ptr, "::error title=whyoom::291 more left out"));
    expect_text(report, REPORT_HTML, "Left out: 100 detailed reports");
    buf_free(&markdown);
    buf_free(&jira);
    buf_free(&annotations);
    report_free(report);
}

static void the_chart_marks_the_failure_and_not_the_unwinding(void **state)
{
    (void)state;
    struct report *report = report_new(false);
    cJSON *run = cJSON_Parse(RUN ",\"failures\":[{}],\"series\":[{\"axis\":\"event\","
                                 "\"points\":[[0,1,1],[4,900,900],[6,600,600],[10,0,0]]}]}");
    report_add_run(report, record_new(run, false));
    cJSON_Delete(run);
    expect_text(report, REPORT_HTML, "<circle cx=40.0%");
    report_free(report);
}

static void the_line_of_code_stands_beside_its_place(void **state)
{
    (void)state;
    struct report *report = report_new(false);
    cJSON *run =
        cJSON_Parse(RUN ",\"job\":{\"id\":\"4711\"},\"diagnosis\":{\"where\":"
                        "{\"file\":\"t.py\",\"line\":3,\"function\":\"step\",\"code\":\"f(x)\"}}}");
    report_add_run(report, record_new(run, false));
    cJSON_Delete(run);
    expect_text(report, REPORT_HTML, "t.py:3 in step <code class=chip>f(x)</code>");
    report_free(report);
}

static cJSON *odd_value(uint64_t *seed)
{
    static const char *const values[] = {
        "null", "true", "-1",   "0",        "1e300", "9007199254740992",
        "0.5",  "[]",   "[[]]", "{\"\":0}", "\"\"",  "\" \""};
    static const char *const pieces[] = {"W", " ", "/", "漢", "é", "`", "%", "1 GiB", "\n", "\033"};
    if (random_below(seed, 2))
        return cJSON_Parse(values[random_below(seed, COUNT_OF(values))]);
    struct buf text = {0};
    size_t variety = 1 + random_below(seed, COUNT_OF(pieces));
    for (size_t left = 1 + random_below(seed, random_below(seed, 8) ? 120 : 9000); left; left--)
        buf_puts(&text, pieces[random_below(seed, variety)]);
    cJSON *value = cJSON_CreateString(text.ptr);
    buf_free(&text);
    return value;
}

/* Snippets are spared: they alone may pass 80 columns. */
static void damage(cJSON *container, uint64_t *seed)
{
    for (cJSON *item = container->child, *next = NULL; item; item = next) {
        next = item->next;
        if (random_below(seed, item->child ? 40 : 6) || str_is(str_of(item->string), "snippet"))
            damage(item, seed);
        else if (item->string)
            cJSON_ReplaceItemInObjectCaseSensitive(container, item->string, odd_value(seed));
        else
            cJSON_ReplaceItemViaPointer(container, item, odd_value(seed));
    }
}

static void check_limits(enum report_format format, struct str out)
{
    struct buf printable = {0};
    text_add_printable(&printable, out, true);
    assert_true(str_equal(buf_str(&printable), out));
    buf_free(&printable);
    assert_true(format != REPORT_MARKDOWN || out.len <= 65536);
    assert_true(format != REPORT_JIRA || out.len <= 32767);
    if (format == REPORT_JSON) {
        cJSON *document = cJSON_Parse(out.ptr);
        assert_non_null(document);
        cJSON_Delete(document);
    }
    for (struct str rest = out; rest.len;) {
        struct str line = str_cut(&rest, '\n');
        size_t wide_characters = str_count(line, "漢"[0]);
        if (format == REPORT_TEXT && text_length(line) + wide_characters > 80)
            fail_msg("too wide: %.*s", (int)line.len, line.ptr);
        assert_true(format != REPORT_GITHUB || (str_starts(line, "::") && line.len <= 4096));
    }
}

static void any_value_anywhere_renders_within_the_limits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    cJSON *models = stored_runs();
    for (int round = 0; round < 600; round++) {
        struct report *report = report_new(false);
        for (int runs = 1 + round % 3; runs; runs--) {
            size_t pick = random_below(&seed, (size_t)cJSON_GetArraySize(models));
            cJSON *run = cJSON_Duplicate(cJSON_GetArrayItem(models, (int)pick), true);
            damage(run, &seed);
            report_add_run(report, record_new(run, round % 5 == 0));
            cJSON_Delete(run);
        }
        for (enum report_format format = 0; format < REPORT_PATCH; format++) {
            struct buf out = {0};
            report_render(report, format, (struct report_style){.verbose = round % 2}, &out);
            check_limits(format, buf_str(&out));
            buf_free(&out);
        }
        report_free(report);
    }
    cJSON_Delete(models);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_shards_equal_one_pass_in_every_format),
        cmocka_unit_test(a_baseline_marks_groups_in_every_format),
        cmocka_unit_test(unknown_keys_survive_a_merge),
        cmocka_unit_test(an_unfit_report_gives_its_reason_and_adds_nothing),
        cmocka_unit_test(other_json_is_not_taken_for_a_report),
        cmocka_unit_test(unread_input_is_never_called_free_of_oom),
        cmocka_unit_test(large_batches_fit_their_targets_and_say_what_is_missing),
        cmocka_unit_test(the_chart_marks_the_failure_and_not_the_unwinding),
        cmocka_unit_test(the_line_of_code_stands_beside_its_place),
        cmocka_unit_test(any_value_anywhere_renders_within_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
