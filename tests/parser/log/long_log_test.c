/* A long log is filtered, read by recipes and shared among threads. None of that may lose what
 * matters. */
#include <stdlib.h>

#include "parser/log/scanner.h"
#include "parser/log/text/limits.h"
#include "report/json/run_json.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

#define CRASH                                                                                      \
    "Traceback (most recent call last):\n  File \"/work/train.py\", line 88, in train_epoch\n"     \
    "    loss.backward()\ntorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 96.00 "    \
    "MiB. GPU 0 has a total capacity of 23.69 GiB of which 41.81 MiB is free.\n"

enum { LONG_BYTES = 12 * LOG_BLOCK_BYTES, CRASH_LINES = 4 };

struct log {
    struct buf text;
    uint64_t seed;
    int64_t steps;
    int64_t readings; /* of rank 1 */
};

/* Steps, prints of memory at about 9000 MiB by two ranks, and `remark`, in no fixed order. */
static void add_steps(struct log *log, size_t until_bytes, const char *remark)
{
    while (log->text.len < until_bytes) {
        size_t kind = random_below(&log->seed, 4);
        if (kind < 2)
            buf_printf(&log->text, "%zu: allocated: %zu MiB\n", kind,
                       9000 + random_below(&log->seed, 9));
        else if (kind == 2)
            buf_printf(&log->text, "step %lld loss 0.%zu\n", (long long)++log->steps,
                       random_below(&log->seed, 1000));
        else
            buf_printf(&log->text, "%s\n", remark);
        log->readings += kind == 1;
    }
}

static int64_t next_line_number(const struct log *log)
{
    return (int64_t)str_count(buf_str(&log->text), '\n') + 1;
}

static struct evidence *scan_by(const struct rules *rules, const struct log *log,
                                size_t spare_threads)
{
    struct evidence *evidence = evidence_new("long.log");
    struct stream *stream = stream_from_memory(buf_str(&log->text), SIZE_MAX);
    evidence->format = "log";
    stream->spare_threads = spare_threads;
    log_scan(rules, stream, false, evidence);
    stream_close(stream);
    return evidence;
}

static struct evidence *scan(const struct log *log, size_t spare_threads)
{
    return scan_by(test_rules(), log, spare_threads);
}

static struct rules *rules_with(const char *json)
{
    struct buf error = {0};
    struct rules *rules = rules_new(&built_in_rules);
    assert_true(rules_add_text(rules, "site.json", str_of(json), &error));
    buf_free(&error);
    return rules;
}

static char *report_on(struct evidence *evidence)
{
    struct diagnosis *diagnosis = diagnose(test_rules(), NULL, evidence->source, &evidence, 1);
    char *text = cJSON_PrintUnformatted(run_json(&diagnosis->arena, diagnosis));
    diagnosis_free(diagnosis);
    evidence_free(evidence);
    return text;
}

static void every_reading_counts_and_a_lone_peak_keeps_its_rank(void **state)
{
    (void)state;
    struct log log = {0};
    add_steps(&log, LONG_BYTES, "all is well");
    buf_puts(&log.text, "1: allocated: 9999 MiB\n");
    add_steps(&log, 2 * (size_t)LONG_BYTES, "all is well");
    struct evidence *evidence = scan(&log, 1);
    assert_int_equal(evidence->lines, next_line_number(&log) - 1);
    assert_int_equal(evidence->steps, log.steps);
    assert_int_equal(evidence->series.count, 2);
    for (size_t i = 0; i < evidence->series.count; i++) {
        const struct series *series = evidence->series.items[i];
        assert_int_equal(series->peak_bytes, (series->rank == 1 ? 9999 : 9008) * MIB);
        if (series->rank == 1)
            assert_int_equal(series->readings, log.readings + 1);
    }
    evidence_free(evidence);
    buf_free(&log.text);
}

static void assert_crash_is_found_after(struct log *log, const char *remark)
{
    int64_t steps = log->steps;
    int64_t line = next_line_number(log) + CRASH_LINES - 1;
    buf_puts(&log->text, CRASH);
    for (size_t end = log->text.len + LOG_BLOCK_BYTES; log->text.len < end;)
        buf_printf(&log->text, "%s\n", remark);
    cJSON *run = analyze_text(log->text.ptr);
    assert_int_equal(number_at(run, "failures.0.line"), line);
    assert_int_equal(number_at(run, "failures.0.figures.requested"), 96 * MIB);
    assert_int_equal(number_at(run, "diagnosis.where.line"), 88);
    assert_int_equal(number_at(run, "diagnosis.steps_finished"), steps);
    cJSON_Delete(run);
    buf_free(&log->text);
}

static void a_crash_may_lie_across_any_edge_of_a_block(void **state)
{
    (void)state;
    const size_t block_end = 4 * (size_t)LOG_BLOCK_BYTES;
    const size_t edges[] = {block_end, block_end - LOG_LOOKAHEAD_BYTES};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        for (size_t before = 0; before < sizeof CRASH + 60; before += 41) {
            struct log log = {.seed = before};
            add_steps(&log, edges[i] - before, "all is well");
            assert_crash_is_found_after(&log, "cleaning up");
        }
    }
}

static void words_of_a_failure_in_every_step_hide_no_crash(void **state)
{
    (void)state;
    const char *const remarks[] = {"we will not run out of memory today", "Tried to relax",
                                   "a ResourceExh is no error", "no worker was Killed"};
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        struct log log = {0};
        add_steps(&log, LONG_BYTES, remarks[i]);
        assert_crash_is_found_after(&log, "cleaning up");
    }
}

static void a_failure_may_differ_from_an_everyday_line_only_in_its_digits(void **state)
{
    (void)state;
    struct log log = {0};
    add_steps(&log, LONG_BYTES, "worker exited with code 100");
    int64_t line = next_line_number(&log);
    buf_puts(&log.text, "worker exited with code 137\n");
    add_steps(&log, LONG_BYTES + LOG_BLOCK_BYTES, "worker exited with code 100");
    struct evidence *evidence = scan(&log, 0);
    assert_int_equal(evidence->failures.count, 1);
    assert_int_equal(evidence->failures.items[0]->at.line, line);
    evidence_free(evidence);
    buf_free(&log.text);
}

static void a_setting_in_every_step_is_still_followed(void **state)
{
    (void)state;
    struct log log = {0};
    add_steps(&log, LONG_BYTES, "batch_size=16");
    add_steps(&log, LONG_BYTES + LOG_BLOCK_BYTES, "batch_size=64");
    buf_puts(&log.text, CRASH);
    struct evidence *evidence = scan(&log, 1);
    assert_string_equal(evidence_setting(evidence, "batch")->value, "64");
    evidence_free(evidence);
    buf_free(&log.text);
}

static void a_literal_with_digits_is_told_from_the_rest_of_its_template(void **state)
{
    (void)state;
    struct rules *rules =
        rules_with("{\"settings\": [{\"id\": \"queue\", \"literals\": [\"pool-7\"], "
                   "\"pattern\": \"pool-\\\\d slot (?<value>\\\\d+)\"}]}");
    struct log log = {0};
    add_steps(&log, LONG_BYTES, "pool-7 slot 11");
    add_steps(&log, log.text.len + LOG_BLOCK_BYTES, "pool-8 slot 22");
    buf_puts(&log.text, "pool-7 slot 33\n");
    add_steps(&log, log.text.len + LOG_BLOCK_BYTES, "pool-9 slot 44");
    struct evidence *evidence = scan_by(rules, &log, 1);
    assert_string_equal(evidence_setting(evidence, "queue")->value, "33");
    evidence_free(evidence);
    rules_free(rules);
    buf_free(&log.text);
}

static void a_key_belongs_to_the_group_above_it_each_time(void **state)
{
    (void)state;
    struct log log = {0};
    add_steps(&log, LONG_BYTES, "{'critic': {\n'ppo_micro_batch_size_per_gpu': 4}}");
    add_steps(&log, log.text.len + LOG_BLOCK_BYTES,
              "{'actor': {\n'ppo_micro_batch_size_per_gpu': 8}}");
    add_steps(&log, log.text.len + LOG_BLOCK_BYTES,
              "{'critic': {'forward_micro_batch_size_per_gpu': 1}}");
    buf_puts(&log.text, "{'critic': {'forward_micro_batch_size_per_gpu': 2}}\n");
    struct evidence *evidence = scan(&log, 1);
    assert_string_equal(evidence_setting(evidence, "critic.ppo_micro_batch_size_per_gpu")->value,
                        "4");
    assert_string_equal(
        evidence_setting(evidence, "critic.forward_micro_batch_size_per_gpu")->value, "2");
    evidence_free(evidence);
    buf_free(&log.text);
}

static void a_wording_whose_literal_is_in_every_step_is_found_at_any_distance(void **state)
{
    (void)state;
    struct rules *rules =
        rules_with("{\"wordings\": [{\"id\": \"quota\", \"literals\": [\"worker\"], "
                   "\"pattern\": \"worker status 77\"}]}");
    for (size_t more_bytes = 0; more_bytes < 4000; more_bytes += 397) {
        struct log log = {0};
        add_steps(&log, 3 * (size_t)LOG_BLOCK_BYTES + more_bytes, "worker status 10");
        int64_t line = next_line_number(&log);
        buf_puts(&log.text, "worker status 77\n");
        add_steps(&log, 4 * (size_t)LOG_BLOCK_BYTES, "worker status 10");
        struct evidence *evidence = scan_by(rules, &log, 0);
        assert_int_equal(evidence->failures.count, 1);
        assert_int_equal(evidence->failures.items[0]->at.line, line);
        assert_int_equal(evidence->steps, log.steps);
        evidence_free(evidence);
        buf_free(&log.text);
    }
    rules_free(rules);
}

static void a_counter_may_share_every_line_with_a_sign(void **state)
{
    (void)state;
    struct log log = {0};
    while (log.text.len < LONG_BYTES)
        buf_printf(&log.text, "step %lld loss 0.5, skipping batch\n", (long long)++log.steps);
    struct evidence *evidence = scan(&log, 1);
    assert_int_equal(evidence->steps, log.steps);
    evidence_free(evidence);
    buf_free(&log.text);
}

/* Each start is told from a late rank's by its time alone. */
static void the_time_of_every_start_is_read(void **state)
{
    (void)state;
    enum { STARTS = 24, COPIES = 2000 };
    struct log log = {0};
    for (int i = 0; i < STARTS * COPIES; i++)
        buf_printf(&log.text, "2025-04-07 %02d:00:00 Command Line Args: none\n", i / COPIES);
    buf_puts(&log.text, CRASH);
    struct evidence *evidence = scan(&log, 1);
    assert_int_equal(evidence->attempt_count, STARTS);
    evidence_free(evidence);
    buf_free(&log.text);
}

static void a_monitor_between_the_steps_loses_no_sample(void **state)
{
    (void)state;
    struct log log = {0};
    int64_t samples = 0;
    while (log.text.len < LONG_BYTES) {
        buf_puts(&log.text,
                 "index, utilization.gpu [%], utilization.memory [%], memory.used [MiB]\n");
        for (int i = 0; i < 30; i++, samples++)
            buf_printf(&log.text, "0, 5 %%, %d %%, %lld MiB\n", i % 2, (long long)samples);
        buf_printf(&log.text, "a\nb\nc\nd\nstep %lld loss 0.5\n", (long long)++log.steps);
    }
    struct evidence *evidence = scan(&log, 1);
    assert_int_equal(evidence->steps, log.steps);
    assert_int_equal(evidence->series.count, 1);
    assert_int_equal(evidence->series.items[0]->readings, samples);
    assert_int_equal(evidence->series.items[0]->last_bytes, (samples - 1) * MIB);
    assert_int_equal(evidence->series.items[0]->last_line, next_line_number(&log) - 6);
    evidence_free(evidence);
    buf_free(&log.text);
}

static void a_run_of_like_rows_loses_no_sample_and_hides_no_other_line(void **state)
{
    (void)state;
    static const char *const line_ends[] = {"\n", "\r\n"};
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        struct log log = {0};
        int64_t rows = 0;
        buf_puts(&log.text, "index, memory.used [MiB]\n");
        for (; log.text.len < LONG_BYTES; rows++) {
            size_t used_mib = rows == 40000 ? 9999 : 1000 + random_below(&log.seed, 8000);
            buf_printf(&log.text, "0, %zu MiB%s%s", used_mib, line_ends[i],
                       rows % 997 ? "" : "x\n");
        }
        int64_t last_row = next_line_number(&log) - 1;
        buf_puts(&log.text, CRASH);
        struct evidence *evidence = scan(&log, 1);
        const struct series *series = evidence->series.items[0];
        assert_int_equal(series->readings, rows);
        assert_int_equal(series->peak_bytes, 9999 * MIB);
        assert_int_equal(series->last_line, last_row);
        assert_int_equal(evidence->failures.items[0]->at.line, last_row + CRASH_LINES);
        evidence_free(evidence);
        buf_free(&log.text);
    }
}

static void the_files_of_high_ranks_keep_fewer_points_and_their_peak(void **state)
{
    (void)state;
    static const struct {
        int rank;
        size_t points;
    } cases[] = {{511, 512}, {512, 64}, {4096, 32}};
    struct buf text = {0};
    for (int step = 1; step <= 512; step++)
        buf_printf(&text, "step %d loss 0.5 allocated: %d MiB\n", step, step == 99 ? 9999 : 9000);
    buf_puts(&text, CRASH);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct evidence *evidence = evidence_new("rank.log");
        struct stream *stream = stream_from_memory(buf_str(&text), SIZE_MAX);
        evidence->least_peers = cases[i].rank;
        log_scan(test_rules(), stream, false, evidence);
        const struct series *series = evidence->series.items[0];
        assert_int_equal(series->points.count, cases[i].points);
        assert_int_equal(series->points.items[98 / series->stride].high_bytes, 9999 * MIB);
        stream_close(stream);
        evidence_free(evidence);
    }
    buf_free(&text);
}

static void any_number_of_threads_gives_the_same_report(void **state)
{
    (void)state;
    const char *const remarks[] = {"batch_size=8 | rss 3.5 GB", "\033[1mTried to relax\033[0m\r",
                                   "CUDA out of memory, skipping batch", "{\"log\":\"fine\\n\"}"};
    struct log log = {0};
    for (size_t i = 0; i < 3 * COUNT_OF(remarks); i++)
        add_steps(&log, log.text.len + LOG_BLOCK_BYTES * 3 / 2, remarks[i % COUNT_OF(remarks)]);
    buf_puts(&log.text, CRASH);
    char *alone = report_on(scan(&log, 0));
    for (size_t spare_threads = 1; spare_threads <= 4; spare_threads++) {
        char *shared = report_on(scan(&log, spare_threads));
        assert_string_equal(shared, alone);
        cJSON_free(shared);
    }
    cJSON_free(alone);
    buf_free(&log.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reading_counts_and_a_lone_peak_keeps_its_rank),
        cmocka_unit_test(a_crash_may_lie_across_any_edge_of_a_block),
        cmocka_unit_test(words_of_a_failure_in_every_step_hide_no_crash),
        cmocka_unit_test(a_failure_may_differ_from_an_everyday_line_only_in_its_digits),
        cmocka_unit_test(a_setting_in_every_step_is_still_followed),
        cmocka_unit_test(a_literal_with_digits_is_told_from_the_rest_of_its_template),
        cmocka_unit_test(a_key_belongs_to_the_group_above_it_each_time),
        cmocka_unit_test(a_wording_whose_literal_is_in_every_step_is_found_at_any_distance),
        cmocka_unit_test(a_counter_may_share_every_line_with_a_sign),
        cmocka_unit_test(the_time_of_every_start_is_read),
        cmocka_unit_test(a_monitor_between_the_steps_loses_no_sample),
        cmocka_unit_test(a_run_of_like_rows_loses_no_sample_and_hides_no_other_line),
        cmocka_unit_test(the_files_of_high_ranks_keep_fewer_points_and_their_peak),
        cmocka_unit_test(any_number_of_threads_gives_the_same_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
