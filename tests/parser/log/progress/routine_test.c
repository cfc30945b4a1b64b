/* The short cut for routine lines must leave the count as the long way does. */
#include "parser/log/progress/progress.h"
#include "tests/support/unit.h"

static int64_t pick(uint64_t *seed, int64_t count)
{

    return (int64_t)random_below(seed, (size_t)count);
}

/* Mostly the last one again or a step on; now and then with another epoch, counter or rank. */
static void change_line(struct progress_line *line, uint64_t *seed)
{
    line->value = pick(seed, 12) ? line->value + pick(seed, 2) : pick(seed, 4);
    line->has_results = pick(seed, 2);
    line->about_to_end = pick(seed, 8) == 0;
    if (pick(seed, 6))
        return;
    line->style = (enum counter_style)pick(seed, COUNTER_TALLY + 1);
    line->total = pick(seed, 3) * 10 - 1;
    line->epoch = pick(seed, 4) - 1;
    line->epoch_total = pick(seed, 2) ? -1 : 1 + pick(seed, 3);
    line->rank = (int)pick(seed, 3) - 1;
}

static void expect_same(const struct progress *a, const struct progress *b)
{
    assert_int_equal(progress_steps(a), progress_steps(b));
    assert_int_equal(progress_epochs(a), progress_epochs(b));
    assert_int_equal(progress_is_complete(a), progress_is_complete(b));
    assert_int_equal(a->evaluating, b->evaluating);
    assert_int_equal(a->has_results, b->has_results);
    assert_int_equal(a->line, b->line);
}

static void the_short_cut_changes_no_count(void **state)
{
    (void)state;
    enum { LOGS = 2000, LINES = 60 };
    size_t short_cuts = 0;
    for (uint64_t log = 0, seed = 1; log < LOGS; log++) {
        struct progress quick;
        struct progress slow;
        progress_reset(&quick);
        progress_reset(&slow);
        struct progress_line line = {str_of("step"), COUNTER_PLAIN, .total = -1, .epoch = -1,
                                     .epoch_total = -1};
        for (int64_t number = 1; number <= LINES; number++) {
            change_line(&line, &seed);
            enum progress_event event = PROGRESS_NONE;
            if (progress_follow_routine(&quick, &line, number, &event)) {
                short_cuts++;
                assert_true(progress_turn(&slow, &line) <= TURN_ON);
            } else {
                event = progress_follow(&quick, &line, number);
            }
            assert_int_equal(event, progress_follow(&slow, &line, number));
            expect_same(&quick, &slow);
        }
    }
    assert_true(short_cuts > LOGS * LINES / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_short_cut_changes_no_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
