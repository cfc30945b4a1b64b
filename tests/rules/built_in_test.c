/* The built-in rules are compiled to C, which must lose nothing that their files say. */
#include <glob.h>
#include <stdio.h>

#include "rules/loader/model.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

static char *report_on(const struct rules *rules, const char *path)
{
    struct buf log = {0};
    assert_true(buf_read_file(&log, path, SIZE_MAX));
    cJSON *run = analyze_bytes(rules, buf_str(&log), SIZE_MAX);
    char *text = cJSON_PrintUnformatted(run);
    cJSON_Delete(run);
    buf_free(&log);
    return text;
}

static void they_diagnose_as_their_files_do(void **state)
{
    (void)state;
    struct rules *parsed = rules_new(NULL);
    assert_true(rules_add_path(parsed, "rules", &(struct buf){0}));
    glob_t logs;
    assert_int_equal(glob("corpus/logs/*.log", 0, NULL, &logs), 0);
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        char *wanted = report_on(parsed, logs.gl_pathv[i]);
        char *got = report_on(test_rules(), logs.gl_pathv[i]);
        assert_string_equal(got, wanted);
        cJSON_free(wanted);
        cJSON_free(got);
    }
    globfree(&logs);
    rules_free(parsed);
}

static void a_site_s_change_stays_in_its_own_rules(void **state)
{
    (void)state;
    static const char json[] = "{\"causes\": [{\"id\": \"leak\", \"about\": \"changed\"}]}";
    struct rules *site = rules_new(&built_in_rules);
    assert_true(rules_add_text(site, "site.json", str_of(json), &(struct buf){0}));
    struct rules *plain = rules_new(&built_in_rules);
    const struct rule *changed = rules_find(site, SECTION_CAUSES, "leak");
    const struct rule *unchanged = rules_find(plain, SECTION_CAUSES, "leak");
    assert_string_equal(changed->about, "changed");
    assert_string_not_equal(unchanged->about, "changed");
    rules_free(site);
    rules_free(plain);
}

static void a_layout_s_new_path_is_not_held_to_its_old_literals(void **state)
{
    (void)state;
    static const char json[] = "{\"layouts\": [{\"id\": \"slurm\", \"path\": \"job-(?<job>.+)\"}]}";
    struct rules *site = rules_new(&built_in_rules);
    assert_false(layout_may_fit(rules_find(site, SECTION_LAYOUTS, "slurm"), str_of("job-1.out")));
    assert_true(rules_add_text(site, "site.json", str_of(json), &(struct buf){0}));
    assert_true(layout_may_fit(rules_find(site, SECTION_LAYOUTS, "slurm"), str_of("job-1.out")));
    rules_free(site);
}

static void a_site_s_sign_may_run_well_past_its_literal(void **state)
{
    (void)state;
    static const char json[] =
        "{\"wordings\": [{\"id\": \"acme-done\", \"effect\": \"finished\","
        "\"literals\": [\"ACME job\"], \"pattern\": \"ACME job x{150} is over\"}]}";
    char log[256];
    char filler[151] = "";
    memset(filler, 'x', sizeof filler - 1);
    snprintf(log, sizeof log, "ACME job %s is over\n", filler);
    struct rules *site = rules_new(&built_in_rules);
    assert_true(rules_add_text(site, "site.json", str_of(json), &(struct buf){0}));
    cJSON *run = analyze_bytes(site, str_of(log), SIZE_MAX);
    assert_string_equal(text_at(run, "job.outcome"), "finished");
    cJSON_Delete(run);
    rules_free(site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_diagnose_as_their_files_do),
        cmocka_unit_test(a_site_s_change_stays_in_its_own_rules),
        cmocka_unit_test(a_site_s_sign_may_run_well_past_its_literal),
        cmocka_unit_test(a_layout_s_new_path_is_not_held_to_its_old_literals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
