#include "parser/log/text/clean.h"

#include "base/buf.h"
#include "tests/support/unit.h"

/* Where they come thick they are passed 64 bytes at a time, so every spacing is tried. */
static void colour_codes_go_and_the_text_between_stays(void **state)
{
    (void)state;
    static const char *const codes[][2] = {{"\033[0m", ""},
                                           {"\033[8m", ""},
                                           {"\033[1;31m", ""},
                                           {"\033[A", ""},
                                           {"\033[38;2;100;200;100;48;5;1m", ""},
                                           {"\033]0;title\a", ""},
                                           {"\033[8mha:AAAA==\033[0m", ""},
                                           {"\xC2\xA0", " "},
                                           {"\b\b\bx", "\rx"}};
    for (uint64_t round = 0, seed = 0; round < 400; round++) {
        struct buf text = {0};
        struct buf wanted = {0};
        while (text.len < 4096) {
            const char *const *code = codes[random_below(&seed, round % 2 ? COUNT_OF(codes) : 4)];
            buf_puts(&text, code[0]);
            buf_puts(&wanted, code[1]);
            for (size_t left = random_below(&seed, 1 + round); left > 0; left--) {
                char c = "m0;[x\n"[random_below(&seed, 6)];
                buf_putc(&text, c);
                buf_putc(&wanted, c);
            }
        }
        assert_int_equal(clean_controls(text.ptr, text.len), wanted.len);
        assert_memory_equal(text.ptr, wanted.ptr, wanted.len);
        buf_free(&text);
        buf_free(&wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_codes_go_and_the_text_between_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
