/* The vector loops that cut a block into lines and give each its template. */
#include "parser/log/text/lines.h"
#include "parser/log/text/template.h"
#include "tests/support/unit.h"

static void breaks_are_found_however_dense(void **state)
{
    (void)state;
    enum { TEXT_BYTES = 300 };
    char text[TEXT_BYTES + LINES_STRIDE_BYTES];
    uint32_t offsets[TEXT_BYTES + 2];
    for (uint64_t round = 0, seed = 0; round < TEXT_BYTES; round++) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(random_below(&seed, 1 + round % 100) ? 'x' : "\n\r"[i % 2]);
        size_t from = round / 7;
        size_t count = lines_find_breaks(text, from, round, offsets);
        size_t seen = 0;
        for (size_t at = from; at < round; at++)
            if (is_line_break(text[at]))
                assert_int_equal(offsets[seen++], at);
        assert_int_equal(count, seen);
    }
}

static void assert_templates_ignore_only_digits(template_function *find_templates)
{
    enum { LINE_BYTES = 150 };
    char text[2 * LINE_BYTES + TEMPLATE_OVERREAD_BYTES] = "";
    uint64_t seed = 0;
    for (size_t len = 1; len < LINE_BYTES; len++) {
        for (size_t place = 0; place < len; place++) {
            char *second = text + len + 1;
            for (size_t i = 0; i < len; i++)
                text[i] = second[i] = (char)(' ' + random_below(&seed, 224));
            text[len] = '\r';
            second[len] = '\n';
            second[place] = (char)(' ' + random_below(&seed, 32));
            bool is_same =
                text[place] == second[place] || (is_digit(text[place]) && is_digit(second[place]));
            const uint32_t ends[] = {(uint32_t)len, 2 * (uint32_t)len + 1};
            uint64_t hashes[COUNT_OF(ends)];
            find_templates(text, 0, ends, COUNT_OF(ends), hashes);
            assert_int_equal(hashes[0] == hashes[1], is_same);
        }
    }
}

static void templates_ignore_digits_and_nothing_else(void **state)
{
    (void)state;
    assert_templates_ignore_only_digits(templates_portable);
    assert_templates_ignore_only_digits(templates_fastest());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breaks_are_found_however_dense),
        cmocka_unit_test(templates_ignore_digits_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
