#include "parser/monitor/sample/cells.h"

#include <stdio.h>

#include "tests/support/unit.h"

/* A line is cut a stretch at a time, so each part is tried at every offset. */
static void rules_and_gaps_go_and_dashes_stay_wherever_they_stand(void **state)
{
    (void)state;
    static const char *const parts[][2] = {{"a--b", "a--b"},   {"a---b", "a b"},
                                           {"a+-=+b", "a b"},  {"a b", "a b"},
                                           {"a \t  b", "a b"}, {"a - +--- b", "a - b"}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (int indent = 0; indent < 70; indent++) {
            char line[160] = "";
            int len = snprintf(line, sizeof line, "%*s%s |---", indent, "", parts[i][0]);
            struct str rest = {line, (size_t)len};
            struct cutter cutter = {0};
            struct cell cell;
            assert_true(cutter_next(&cutter, &rest, &cell));
            assert_true(str_is(cell_text(&cell), parts[i][1]));
            assert_false(cutter_next(&cutter, &rest, &cell));
            assert_int_equal(cutter.open.len, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_and_gaps_go_and_dashes_stay_wherever_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
