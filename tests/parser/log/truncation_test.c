/* A file cut anywhere still gives a report or a named problem, in valid UTF-8 JSON, and the way in
 * which its bytes are split into reads never shows. */
#include <glob.h>
#include <iconv.h>
#include <stdlib.h>
#include <zlib.h>

#include "report/render.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

enum { CUTS_A_FILE = 12, EVERY_CUT_BELOW_BYTES = 400 };

/* Plain or gzipped. */
static struct buf read_inflated(const char *path)
{
    enum { BLOCK_BYTES = 64 * 1024 };
    struct buf content = {0};
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    for (int got; (got = gzread(file, buf_reserve(&content, BLOCK_BYTES), BLOCK_BYTES)) > 0;)
        buf_resize(&content, content.len + (size_t)got);
    gzclose(file);
    return content;
}

static struct buf report_of(struct str bytes, size_t block_bytes)
{
    struct buf json = {0};
    struct report *report = report_new(false);
    cJSON *run = analyze_bytes(test_rules(), bytes, block_bytes);
    report_add_run(report, record_new(run, false));
    cJSON_Delete(run);
    report_render(report, REPORT_JSON, (struct report_style){0}, &json);
    report_free(report);
    return json;
}

static bool is_utf8(struct buf text)
{
    iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
    size_t room = 2 * text.len + 2;
    char *converted = xmalloc(room);
    char *end = converted;
    bool valid = iconv(converter, &text.ptr, &text.len, &end, &room) != (size_t)-1;
    free(converted);
    iconv_close(converter);
    return valid;
}

static void check_cuts(const char *path, struct str bytes, uint64_t seed)
{
    bool every = bytes.len < EVERY_CUT_BELOW_BYTES;
    for (size_t i = 0; i < (every ? bytes.len : CUTS_A_FILE); i++) {
        size_t len = every ? i : random_below(&seed, bytes.len);
        struct buf json = report_of(str_slice(bytes, 0, len), SIZE_MAX);
        cJSON *report = cJSON_Parse(json.ptr);
        if (!is_utf8(json) || !text_at(report, "runs.0.headline")[0])
            fail_msg("%s, cut at %zu: no valid report", path, len);
        cJSON_Delete(report);
        buf_free(&json);
    }
}

static void check_splits(const char *path, struct str bytes, uint64_t seed)
{
    const size_t block_sizes[] = {1, 2 + random_below(&seed, 60), 100 + random_below(&seed, 9000)};
    struct buf whole = report_of(bytes, SIZE_MAX);
    for (size_t i = 0; i < COUNT_OF(block_sizes); i++) {
        struct buf split = report_of(bytes, block_sizes[i]);
        if (!str_equal(buf_str(&whole), buf_str(&split)))
            fail_msg("%s differs when read %zu bytes at a time", path, block_sizes[i]);
        buf_free(&split);
    }
    buf_free(&whole);
}

static void for_each_file(void (*check)(const char *path, struct str bytes, uint64_t seed))
{
    glob_t found = {0};
    assert_int_equal(glob("corpus/*/*", GLOB_MARK, NULL, &found), 0);
    assert_int_equal(glob("corpus/*/*/*", GLOB_MARK | GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (str_ends(str_of(path), "/"))
            continue;
        struct buf bytes = read_inflated(path);
        check(path, buf_str(&bytes), str_hash(STR_HASH_START, str_of(path)));
        buf_free(&bytes);
    }
    globfree(&found);
}

static void any_cut_gives_a_valid_report(void **state)
{
    (void)state;
    for_each_file(check_cuts);
}

static void any_split_gives_the_same_report(void **state)
{
    (void)state;
    for_each_file(check_splits);
}

/* A figure that is cut must be unknown, never a shorter number. */
static void a_cut_message_gives_only_true_figures(void **state)
{
    (void)state;
    struct buf log = read_test_file("corpus/logs/batch-first-step.log");
    cJSON *whole = analyze_text(log.ptr);
    size_t from = str_find(buf_str(&log), "CUDA out of memory.") + sizeof "CUDA out of memory";
    for (size_t len = from; len < log.len; len++) {
        cJSON *cut = analyze_bytes(test_rules(), str_slice(buf_str(&log), 0, len), SIZE_MAX);
        assert_string_equal(text_at(cut, "status"), "oom");
        assert_string_equal(text_at(cut, "diagnosis.phase"), "forward");
        assert_string_equal(text_at(cut, "diagnosis.cause"), "batch-too-large");
        for (const cJSON *figure = json_at(cut, "failures.0.figures")->child; figure;
             figure = figure->next)
            assert_true(
                cJSON_IsNull(figure) ||
                cJSON_Compare(
                    figure, json_get(json_at(whole, "failures.0.figures"), figure->string), true));
        cJSON_Delete(cut);
    }
    cJSON_Delete(whole);
    buf_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_gives_a_valid_report),
        cmocka_unit_test(any_split_gives_the_same_report),
        cmocka_unit_test(a_cut_message_gives_only_true_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
