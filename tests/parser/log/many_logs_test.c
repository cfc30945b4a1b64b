/* A thread remembers the lines of the logs that it has read. That may never change an answer. */
#include <glob.h>
#include <stdlib.h>

#include "tests/support/analyze.h"
#include "tests/support/unit.h"

enum { READINGS_TO_LEARN = 3 };

static char *report_by(const struct rules *rules, struct str log)
{
    cJSON *run = analyze_bytes(rules, log, SIZE_MAX);
    char *text = cJSON_PrintUnformatted(run);
    cJSON_Delete(run);
    return text;
}

/* What was learnt under other rules is forgotten. */
static char *first_report(struct str log)
{
    struct rules *rules = rules_new(&built_in_rules);
    char *text = report_by(rules, log);
    rules_free(rules);
    return text;
}

static void assert_unmoved_by(struct str earlier, struct str log)
{
    char *alone = first_report(log);
    for (int i = 0; i < READINGS_TO_LEARN; i++)
        cJSON_free(report_by(test_rules(), earlier));
    for (int i = 0; i < READINGS_TO_LEARN; i++) {
        char *later = report_by(test_rules(), log);
        assert_string_equal(later, alone);
        cJSON_free(later);
    }
    cJSON_free(alone);
}

static void each_log_of_the_corpus_reads_the_same_after_one_with_other_digits(void **state)
{
    (void)state;
    glob_t found = {0};
    assert_int_equal(glob("corpus/logs/*.log", 0, NULL, &found), 0);
    assert_int_equal(glob("corpus/monitors/*", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buf log = {0};
        struct buf other = {0};
        assert_true(buf_read_file(&log, found.gl_pathv[i], SIZE_MAX));
        for (const char *c = log.ptr; c < log.ptr + log.len; c++)
            buf_putc(&other, (char)(is_digit(*c) ? '0' + (*c - '0' + 3) % 10 : *c));
        assert_unmoved_by(buf_str(&other), buf_str(&log));
        buf_free(&other);
        buf_free(&log);
    }
    globfree(&found);
}

static struct buf repeated(const char *opening, const char *line)
{
    struct buf log = {0};
    buf_puts(&log, opening);
    for (int i = 0; i < 8; i++)
        buf_puts(&log, line);
    buf_puts(&log, "CUDA out of memory. Tried to allocate 2.00 GiB\n");
    return log;
}

static void a_line_may_mean_one_thing_in_one_log_and_another_in_the_next(void **state)
{
    (void)state;
    static const char *const pairs[][2][2] = {
        /* The first print of a shape decides whether it names a rank. */
        {{"[rank1]: 1 2 allocated: 90 MiB\n", "[rank1]: 1 2 allocated: 900 MiB\n"},
         {"1 2 allocated: 90 MiB\n", "[rank1]: 1 2 allocated: 900 MiB\n"}},
        /* Only whole blocks are bytes. */
        {{"", "646852601\n"}, {"", "646852608\n"}},
        {{"", "at 40, 646852601\n"}, {"", "at 40, 646852608\n"}},
        /* The next line completes the message. */
        {{"", "RuntimeError: CUDA error: out of\nluck\n"},
         {"", "RuntimeError: CUDA error: out of\nmemory\n"}},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct buf first = repeated(pairs[i][0][0], pairs[i][0][1]);
        struct buf second = repeated(pairs[i][1][0], pairs[i][1][1]);
        assert_unmoved_by(buf_str(&first), buf_str(&second));
        assert_unmoved_by(buf_str(&second), buf_str(&first));
        buf_free(&first);
        buf_free(&second);
    }
}

static void a_key_may_differ_from_an_idle_one_only_in_its_digits(void **state)
{
    (void)state;
    struct evidence *evidence =
        parse_bytes(test_rules(), "log", str_of("fp15: True\nfp15: True\nfp16: True\n"), SIZE_MAX);
    assert_int_equal(evidence->dials.count, 1);
    assert_string_equal(evidence->dials.items[0].name, "fp16");
    evidence_free(evidence);
}

static void a_sign_with_other_text_reads_the_same_once_it_is_known(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "Training finished\n",
        "Training finished 646852608\n",
        "step 7 loss 0.5 Training finished\n",
        "allocated: 900 MiB, Training finished, allocated: 950 MiB\n",
        "2026-03-07 20:00:42 Namespace(batch_size=8)\nstep 1 loss 0.5\n",
        "[rank1]: Namespace(batch_size=8)\nstep 1 loss 0.5\n",
        "print(\"Training finished\")\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct buf log = repeated("step 1 loss 0.9\n", lines[i]);
        assert_unmoved_by(buf_str(&log), buf_str(&log));
        buf_free(&log);
    }
}

static void a_dial_is_read_without_its_colours_or_its_envelope(void **state)
{
    (void)state;
    static const char *const logs[] = {
        "\033[1mmax_length\033[0m: \033[32m4096\033[0m\n",
        "{\"log\":\"args: {\\\"max_length\\\": 4096}\\n\",\"stream\":\"stdout\"}\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        struct evidence *evidence = parse_bytes(test_rules(), "log", str_of(logs[i]), SIZE_MAX);
        assert_int_equal(evidence->dials.count, 1);
        assert_string_equal(evidence->dials.items[0].name, "max_length");
        assert_string_equal(evidence->dials.items[0].value, "4096");
        evidence_free(evidence);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_log_of_the_corpus_reads_the_same_after_one_with_other_digits),
        cmocka_unit_test(a_line_may_mean_one_thing_in_one_log_and_another_in_the_next),
        cmocka_unit_test(a_key_may_differ_from_an_idle_one_only_in_its_digits),
        cmocka_unit_test(a_sign_with_other_text_reads_the_same_once_it_is_known),
        cmocka_unit_test(a_dial_is_read_without_its_colours_or_its_envelope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
