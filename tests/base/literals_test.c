#include <stdlib.h>

#include "base/search/literals.h"
#include "base/search/literals_filter.h"
#include "parser/log/scan/triggers.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

static void finds_overlapping_literals_in_any_case(void **state)
{
    (void)state;
    struct arena arena = {0};
    hit_list hits = {0};
    const char *const texts[] = {"out of memory", "mem"};
    literals_scan(literals_new(&arena, texts, 2), LITERALS_FASTEST,
                  str_of("CUDA Out Of MEMORY, and then some more text: mem"), &hits);
    const struct hit wanted[] = {{5, 0}, {12, 1}, {45, 1}};
    assert_int_equal(hits.count, COUNT_OF(wanted));
    assert_memory_equal(hits.items, wanted, sizeof wanted);
    free(hits.items);
    arena_free(&arena);
}

/* Whole and broken literals at every alignment, among bytes of every value. */
static struct buf make_text(const char *const *texts, size_t count, uint64_t *seed)
{
    struct buf text = {0};
    for (size_t pieces = random_below(seed, 60); pieces > 0; pieces--) {
        struct str literal = str_of(texts[random_below(seed, count)]);
        buf_add(&text, str_slice(literal, 0, literal.len - (random_below(seed, 4) == 0)));
        for (size_t gap = random_below(seed, 9); gap > 0; gap--)
            buf_putc(&text, (char)random_below(seed, 256));
    }
    return text;
}

/* The reference: it compares everything everywhere. */
static void scan_plainly(const char *const *texts, size_t count, struct str text, hit_list *hits)
{
    hits->count = 0;
    for (uint32_t offset = 0; offset < text.len; offset++)
        for (uint32_t id = 0; id < count; id++)
            if (str_starts_nocase(str_from(text, offset), str_of(texts[id])))
                LIST_PUSH(NULL, *hits, (struct hit){offset, id});
}

static void compare_engines(const char *const *texts, size_t count)
{
    struct arena arena = {0};
    struct literals *literals = literals_new(&arena, texts, count);
    hit_list plain = {0};
    hit_list fast = {0};
    size_t total = 0;
    for (uint64_t round = 0; round < 150; round++) {
        uint64_t seed = round;
        struct buf text = make_text(texts, count, &seed);
        if (round % 3 == 2)
            literals_tune(literals, buf_str(&text));
        scan_plainly(texts, count, buf_str(&text), &plain);
        for (enum literals_engine engine = LITERALS_FASTEST; engine <= LITERALS_PORTABLE;
             engine++) {
            literals_scan(literals, engine, buf_str(&text), &fast);
            assert_int_equal(fast.count, plain.count);
            assert_memory_equal(fast.items, plain.items, plain.count * sizeof(struct hit));
        }
        total += plain.count;
        buf_free(&text);
    }
    assert_true(total > 1000);
    free(plain.items);
    free(fast.items);
    arena_free(&arena);
}

static void vector_engines_agree_with_the_plain_one(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct triggers triggers = {0};
    triggers_build(&triggers, &arena, test_rules());
    compare_engines(triggers.texts.items, triggers.texts.count);
    arena_free(&arena);
}

static void short_literals_share_the_filters_groups(void **state)
{
    (void)state;
    const char *const texts[] = {"aaa",  "bbb", "ccc",       "ddd",           "eee",
                                 "fff",  "ggg", "hhh",       "iii",           "j[@`{",
                                 "E-42", "137", "\xC3\xA9t", "a long literal"};
    compare_engines(texts, COUNT_OF(texts));
}

static void more_short_literals_than_the_filter_holds(void **state)
{
    (void)state;
    struct arena arena = {0};
    const char *texts[MOST_STEMS + 1];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i] = arena_printf(&arena, "e%02zu", i);
    compare_engines(texts, COUNT_OF(texts));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_overlapping_literals_in_any_case),
        cmocka_unit_test(vector_engines_agree_with_the_plain_one),
        cmocka_unit_test(short_literals_share_the_filters_groups),
        cmocka_unit_test(more_short_literals_than_the_filter_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
