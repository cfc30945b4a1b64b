/* A log is not one run: which attempt died, after how many steps, on which rank. */
#include "base/buf.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

#define OOM                                                                                        \
    "RuntimeError: CUDA out of memory. Tried to allocate 200.00 MiB (GPU 0; 15.77 GiB total "      \
    "capacity; 14.90 GiB already allocated; 50.00 MiB free; 15.10 GiB reserved in total)\n"
#define CRASH "Traceback (most recent call last):\n  File \"train.py\", line 9, in <module>\n" OOM

static void add_steps(struct buf *log, int first, int last)
{
    for (int step = first; step <= last; step++)
        buf_printf(log, "step %d loss 0.%d\n", step, step % 97);
}

static cJSON *finish(struct buf *log, const char *ending)
{
    buf_puts(log, ending);
    cJSON *run = analyze_bytes(test_rules(), buf_str(log), 1 << 16);
    buf_free(log);
    return run;
}

static void an_earlier_attempts_steps_are_not_the_last_ones(void **state)
{
    (void)state;
    struct buf log = {0};
    for (int attempt = 0; attempt < 2; attempt++) {
        buf_puts(&log, "Namespace(batch_size=32, lr=0.1)\n");
        add_steps(&log, 1, 300);
    }
    cJSON *run = finish(&log, "Namespace(batch_size=64, lr=0.1)\n" CRASH);
    assert_string_equal(text_at(run, "diagnosis.onset"), "immediate");
    assert_string_equal(text_at(run, "diagnosis.cause"), "batch-too-large");
    assert_int_equal(number_at(run, "diagnosis.steps_finished"), 0);
    assert_int_equal(number_at(run, "diagnosis.attempt.number"), 3);
    cJSON_Delete(run);
}

static void every_counter_of_a_long_log_is_read(void **state)
{
    (void)state;
    struct buf log = {0};
    for (int step = 1; step <= 121; step++) {
        add_steps(&log, step, step);
        for (int i = 0; i < 1000; i++)
            buf_printf(&log, "reading shard %d of the corpus\n", i);
    }
    cJSON *run = finish(&log, CRASH);
    assert_int_equal(number_at(run, "diagnosis.steps_finished"), 121);
    cJSON_Delete(run);
}

static void steps_long_after_a_failure_show_that_it_was_survived(void **state)
{
    (void)state;
    struct buf log = {0};
    add_steps(&log, 1, 60000);
    buf_puts(&log, OOM);
    add_steps(&log, 60001, 120000);
    cJSON *run = finish(&log, "");
    assert_true(cJSON_IsFalse(json_at(run, "failures.0.fatal")));
    cJSON_Delete(run);
}

static void an_evaluations_bar_holds_no_training_steps(void **state)
{
    (void)state;
    struct buf log = {0};
    for (int step = 0; step <= 20; step++)
        buf_printf(&log, " %d%%|#  | %d/100 [00:10<00:40,  2.00it/s]\n", step, step);
    for (int step = 0; step <= 70; step++)
        buf_printf(&log, " 9%%|#  | %d/700 [00:10<00:40,  9.00it/s]\n", step);
    cJSON *run = finish(&log, CRASH);
    assert_int_equal(number_at(run, "diagnosis.steps_finished"), 20);
    cJSON_Delete(run);
}

static void the_failing_rank_keeps_its_series_among_thousands(void **state)
{
    (void)state;
    enum { RANKS = 4096, LEAKING = 4000 };
    struct buf log = {0};
    for (int step = 1; step <= 12; step++)
        for (int rank = 0; rank < RANKS; rank++)
            buf_printf(&log, "[rank%d]: step %d loss 0.5 allocated: %d MiB\n", rank, step,
                       3000 + (rank == LEAKING ? 1000 * step : 0));
    cJSON *run = finish(&log, "[rank4000]: " OOM);
    assert_string_equal(text_at(run, "diagnosis.cause"), "leak");
    assert_int_equal(number_at(run, "ranks.standout"), LEAKING);
    cJSON_Delete(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_earlier_attempts_steps_are_not_the_last_ones),
        cmocka_unit_test(every_counter_of_a_long_log_is_read),
        cmocka_unit_test(steps_long_after_a_failure_show_that_it_was_survived),
        cmocka_unit_test(an_evaluations_bar_holds_no_training_steps),
        cmocka_unit_test(the_failing_rank_keeps_its_series_among_thousands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
