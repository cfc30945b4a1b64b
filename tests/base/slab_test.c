#include "base/slab.h"

#include <stdalign.h>

#include "base/pool.h"
#include "tests/support/unit.h"

/* Enough for several slabs, after the first blocks, which come from the heap. */
enum { BLOCK_COUNT = 20000, OVERSIZED_BYTES = 100000 };

static char *blocks[BLOCK_COUNT];

static size_t size_of(size_t index)
{
    return index % 5000 == 4999 ? OVERSIZED_BYTES : index * 37 % 1500;
}

static void take(void *context, size_t index)
{
    (void)context;
    blocks[index] = memset(slab_take(size_of(index)), (char)index, size_of(index));
}

static void give_back(void *context, size_t index)
{
    (void)context;
    slab_give_back(blocks[index]);
}

static void renew_first_half(void *context, size_t index)
{
    if (index < BLOCK_COUNT / 2) {
        give_back(context, index);
        take(context, index);
    }
}

static void expect_blocks_intact(void)
{
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        size_t same = 0;
        while (same < size_of(i) && blocks[i][same] == (char)i)
            same++;
        assert_int_equal(same, size_of(i));
        assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
    }
}

static void blocks_keep_their_bytes_while_others_come_and_go(void **state)
{
    (void)state;
    struct pool *pool = pool_new(4);
    for (int batch = 0; batch < 2; batch++) {
        pool_for_each(pool, BLOCK_COUNT, take, NULL);
        expect_blocks_intact();
        pool_for_each(pool, BLOCK_COUNT, renew_first_half, NULL);
        expect_blocks_intact();
        pool_for_each(pool, BLOCK_COUNT, give_back, NULL);
    }
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_bytes_while_others_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
