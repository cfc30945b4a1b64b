#include "parser/trace/allocator/allocator.h"

enum {
    GRAIN_BYTES = 512,
    LARGEST_SMALL_BYTES = SIZE_MIB,
    SMALL_UNIT_BYTES = 2 * SIZE_MIB,  /* a segment, or a page, of a small pool */
    LARGE_UNIT_BYTES = 20 * SIZE_MIB, /* the same of a large one */
    OWN_SEGMENT_FROM_BYTES = 10 * SIZE_MIB,
    OWN_SEGMENT_GRAIN_BYTES = 2 * SIZE_MIB
};

/* Above the driver's addresses, so that a segment which the recording lacks loses every tie. */
#define FIRST_INVENTED_ADDRESS (UINT64_C(1) << 50)
/* The addresses of an expandable pool. */
#define POOL_RANGE_BYTES (INT64_C(1) << 61)

void allocator_free(struct allocator *allocator)
{
    arena_free(&allocator->store.arena);
}

static int64_t round_up(int64_t bytes, int64_t unit_bytes)
{
    return (bytes + unit_bytes - 1) / unit_bytes * unit_bytes;
}

static int64_t block_bytes_for(int64_t requested_bytes)
{
    return round_up(MAX(requested_bytes, 1), GRAIN_BYTES);
}

int64_t allocator_segment_bytes_for(int64_t requested_bytes)
{
    int64_t bytes = block_bytes_for(requested_bytes);
    if (bytes >= OWN_SEGMENT_FROM_BYTES)
        return round_up(bytes, OWN_SEGMENT_GRAIN_BYTES);
    return bytes <= LARGEST_SMALL_BYTES ? SMALL_UNIT_BYTES : LARGE_UNIT_BYTES;
}

static int64_t unit_bytes_of(const struct model_block *block)
{
    return block->is_small ? SMALL_UNIT_BYTES : LARGE_UNIT_BYTES;
}

/* A remainder that no request of the pool could use stays in the block. */
static int64_t with_slack(const struct allocator *allocator, const struct model_block *block,
                          int64_t bytes, int64_t room_bytes)
{
    bool keeps_slack = !allocator->is_expandable && !block->is_small;
    return keeps_slack && room_bytes - bytes <= LARGEST_SMALL_BYTES ? room_bytes : bytes;
}

static struct model_block *add_segment(struct allocator *allocator, struct model_block segment)
{
    allocator->reserved_bytes += segment.bytes;
    segment.state = BLOCK_FREE;
    return block_store_add(&allocator->store, &segment);
}

static struct model_block *reserve_segment(struct allocator *allocator, struct model_block wanted,
                                           uint64_t address)
{
    wanted.bytes = allocator_segment_bytes_for(wanted.bytes);
    wanted.address = address ? address : FIRST_INVENTED_ADDRESS + allocator->invented_bytes;
    allocator->invented_bytes += (uint64_t)wanted.bytes;
    return add_segment(allocator, wanted);
}

/* How large a free block could become by mapping the pages right after it. */
static int64_t reach_bytes_of(const struct model_block *block)
{
    const struct model_block *after = block->after;
    return block->bytes + (after && after->state == BLOCK_UNMAPPED ? after->bytes : 0);
}

/* The smallest that fits, except that a block with room to grow is spared for a later request. */
static struct model_block *best_fit(struct allocator *allocator, const struct model_block *wanted)
{
    struct model_block *best = block_tree_next(allocator->store.free_tree, wanted);
    while (best && reach_bytes_of(best) > best->bytes) {
        struct model_block *next = block_tree_next(allocator->store.free_tree, best);
        if (!next || reach_bytes_of(next) >= reach_bytes_of(best))
            break;
        best = next;
        allocator->search_steps++;
    }
    return best;
}

static struct model_block *lowest_unmapped(struct allocator *allocator, struct model_block pool)
{
    pool.state = BLOCK_UNMAPPED;
    pool.bytes = POOL_RANGE_BYTES;
    struct model_block *lowest = block_tree_next(allocator->store.unmapped_tree, &pool);
    return lowest ? lowest : block_store_add(&allocator->store, &pool);
}

/* The start of the lowest run of free and unmapped blocks that is long enough. A run that is too
 * short from its first gap is so from its later ones, which are passed over with it. */
static struct model_block *lowest_room(struct allocator *allocator,
                                       const struct model_block *wanted)
{
    struct model_block *gap = lowest_unmapped(allocator, *wanted);
    while (gap) {
        struct model_block *start =
            gap->before && gap->before->state == BLOCK_FREE ? gap->before : gap;
        int64_t run_bytes = 0;
        for (struct model_block *block = start; block && block->state != BLOCK_USED;
             block = block->after) {
            allocator->search_steps++;
            run_bytes += block->bytes;
            if (run_bytes >= wanted->bytes)
                return start;
            gap = block->state == BLOCK_UNMAPPED ? block : gap;
        }
        gap = block_tree_next(allocator->store.unmapped_tree, gap);
    }
    return NULL;
}

static struct model_block *map_pages(struct allocator *allocator, const struct model_block *wanted)
{
    struct model_block *block = lowest_room(allocator, wanted);
    while (block && (block->state == BLOCK_UNMAPPED || block->bytes < wanted->bytes)) {
        bool is_begun = block->state == BLOCK_FREE;
        struct model_block *gap = is_begun ? block->after : block;
        int64_t missing_bytes = wanted->bytes - (is_begun ? block->bytes : 0);
        int64_t mapped_bytes = MIN(round_up(missing_bytes, unit_bytes_of(gap)), gap->bytes);
        allocator->reserved_bytes += mapped_bytes;
        block = block_store_change(&allocator->store, gap, 0, mapped_bytes, BLOCK_FREE);
    }
    return block;
}

static struct model_block *expand(struct allocator *allocator, const struct model_block *wanted)
{
    struct model_block *block = map_pages(allocator, wanted);
    if (!known(allocator->ceiling) || allocator->reserved_bytes <= allocator->ceiling.bytes)
        return block;
    allocator_empty_cache(allocator);
    return map_pages(allocator, wanted);
}

struct model_block *allocator_allocate(struct allocator *allocator,
                                       struct allocator_request request)
{
    int64_t bytes = block_bytes_for(request.bytes);
    const struct model_block wanted = {.stream = request.stream,
                                       .bytes = bytes,
                                       .state = BLOCK_FREE,
                                       .is_small = bytes <= LARGEST_SMALL_BYTES};
    struct model_block *block = best_fit(allocator, &wanted);
    if (!block)
        block = allocator->is_expandable
                    ? expand(allocator, &wanted)
                    : reserve_segment(allocator, wanted, request.segment_address);
    if (!block)
        return NULL;
    return block_store_change(&allocator->store, block, 0,
                              with_slack(allocator, block, bytes, block->bytes), BLOCK_USED);
}

void allocator_release(struct allocator *allocator, struct model_block *block)
{
    block_store_change(&allocator->store, block, 0, block->bytes, BLOCK_FREE);
}

static void unmap_whole_pages(struct allocator *allocator, struct model_block *block)
{
    int64_t page_bytes = unit_bytes_of(block);
    int64_t offset_bytes = round_up((int64_t)block->address, page_bytes) - (int64_t)block->address;
    int64_t bytes = (block->bytes - offset_bytes) / page_bytes * page_bytes;
    if (bytes <= 0)
        return;
    allocator->reserved_bytes -= bytes;
    block_store_change(&allocator->store, block, offset_bytes, bytes, BLOCK_UNMAPPED);
}

void allocator_empty_cache(struct allocator *allocator)
{
    for (struct model_block *block; (block = block_store_next_freed(&allocator->store));) {
        if (allocator->is_expandable) {
            unmap_whole_pages(allocator, block);
        } else if (!block->before && !block->after) {
            allocator->reserved_bytes -= block->bytes;
            block_store_remove(&allocator->store, block);
        }
    }
}

struct model_block *allocator_restore_segment(struct allocator *allocator, uint64_t stream,
                                              uint64_t address, int64_t bytes)
{
    return add_segment(allocator, (struct model_block){.stream = stream,
                                                       .address = address,
                                                       .bytes = bytes,
                                                       .is_small = bytes == SMALL_UNIT_BYTES});
}

struct model_block *allocator_restore_block(struct allocator *allocator, struct model_block *within,
                                            int64_t offset_bytes, int64_t bytes, int64_t room_bytes)
{
    bytes = block_bytes_for(bytes);
    if (bytes > room_bytes)
        return NULL;
    return block_store_change(&allocator->store, within, offset_bytes,
                              with_slack(allocator, within, bytes, room_bytes), BLOCK_USED);
}
