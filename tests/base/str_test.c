#include "base/arena.h"
#include "base/buf.h"
#include "tests/support/unit.h"

/* The search takes 16 bytes at a time, so every place in a longer text is tried. */
static void a_word_is_found_in_any_case_and_place(void **state)
{
    (void)state;
    enum { TEXT_BYTES = 50 };
    for (size_t at = 0; at + strlen("RaNk") <= TEXT_BYTES; at++) {
        char text[TEXT_BYTES];
        memset(text, 'r', sizeof text);
        for (size_t i = 0; i < strlen("RaNk"); i++)
            text[at + i] = "RaNk"[i];
        assert_true(str_has_nocase((struct str){text, sizeof text}, "rank"));
        assert_false(str_has_nocase((struct str){text, at + strlen("RaN")}, "rank"));
        assert_false(str_has_nocase((struct str){text, sizeof text}, "rink"));
    }
}

static void the_first_place_is_found_in_a_text_of_any_length(void **state)
{
    (void)state;
    uint64_t seed = 0;
    for (int round = 0; round < 20000; round++) {
        char text[64] = "";
        char needle[8] = "";
        for (size_t i = random_below(&seed, sizeof text); i-- > 0;)
            text[i] = "ab"[random_below(&seed, 2)];
        for (size_t i = random_below(&seed, sizeof needle); i-- > 0;)
            needle[i] = "ab"[random_below(&seed, 2)];
        const char *found = strstr(text, needle);
        assert_int_equal(str_find(str_of(text), needle),
                         found ? (size_t)(found - text) : STR_NOT_FOUND);
        assert_int_equal(str_has_nocase(str_of(text), needle), found != NULL);
    }
}

static void a_choice_is_a_whole_word(void **state)
{
    (void)state;
    assert_int_equal(str_choice(str_of("ab"), "a|abc|ab"), 2);
    assert_int_equal(str_choice(str_of("a|abc"), "a|abc|ab"), -1);
    assert_int_equal(str_choice(str_of(""), "a|abc|ab"), -1);
    assert_int_equal(str_choice((struct str){"ab\0", 3}, "ab"), -1);
}

/* Both first try the room that is at hand. */
static void prints_of_every_length_are_whole(void **state)
{
    (void)state;
    enum { LONGEST_BYTES = 1100 };
    struct arena arena = {0};
    for (int len = 1; len < LONGEST_BYTES; len++) {
        struct buf text = {0};
        buf_puts(&text, "a");
        buf_printf(&text, "%*d", len, 7);
        assert_int_equal(text.len, len + 1);
        assert_true(str_ends(str_of(text.ptr), "7"));
        assert_string_equal(arena_printf(&arena, "a%*d", len, 7), text.ptr);
        buf_free(&text);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_is_found_in_any_case_and_place),
        cmocka_unit_test(the_first_place_is_found_in_a_text_of_any_length),
        cmocka_unit_test(a_choice_is_a_whole_word),
        cmocka_unit_test(prints_of_every_length_are_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
