#include "base/pool.h"
#include "tests/support/unit.h"

static void name_index(void *context, struct arena *arena, size_t index)
{
    ((const char **)context)[index] = arena_printf(arena, "%zu", index);
}

static void what_many_tasks_allocate_outlives_them(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 1, 1024, 5000};
    struct pool *pool = pool_new(3);
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        struct arena arena = {0};
        const char **names = arena_alloc(&arena, counts[c], sizeof *names);
        pool_for_many(pool, &arena, counts[c], name_index, names);
        for (size_t i = 0; i < counts[c]; i++)
            assert_string_equal(names[i], arena_printf(&arena, "%zu", i));
        arena_free(&arena);
    }
    pool_free(pool);
}

static void count_call(void *context, size_t index)
{
    ((int *)context)[index]++;
}

static void a_long_loop_calls_each_index_once(void **state)
{
    (void)state;
    enum { COUNT = 5003 };
    int calls[COUNT + 1] = {0};
    struct pool *pool = pool_new(3);
    pool_for_each(pool, COUNT, count_call, calls);
    pool_for_each(NULL, COUNT, count_call, calls);
    for (size_t i = 0; i <= COUNT; i++)
        assert_int_equal(calls[i], i < COUNT ? 2 : 0);
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_loop_calls_each_index_once),
        cmocka_unit_test(what_many_tasks_allocate_outlives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
