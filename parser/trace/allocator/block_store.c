#include "parser/trace/allocator/block_store.h"

static struct model_block **tree_of(struct block_store *store, const struct model_block *block)
{
    return block->state == BLOCK_FREE ? &store->free_tree : &store->unmapped_tree;
}

static void enter(struct block_store *store, struct model_block *block)
{
    if (block->state == BLOCK_USED)
        return;
    *tree_of(store, block) = block_tree_insert(*tree_of(store, block), block);
    if (block->state == BLOCK_FREE && !block->is_queued) {
        block->is_queued = true;
        LIST_PUSH(&store->arena, store->queue, block);
    }
}

static void withdraw(struct block_store *store, const struct model_block *block)
{
    if (block->state != BLOCK_USED)
        *tree_of(store, block) = block_tree_remove(*tree_of(store, block), block);
}

/* A spare keeps its place in the queue, which therefore never outgrows the store. */
static struct model_block *copy_of(struct block_store *store, const struct model_block *like)
{
    struct model_block *block =
        store->spares ? store->spares : arena_alloc(&store->arena, 1, sizeof *block);
    bool is_queued = block->is_queued;
    store->spares = block->after;
    store->count++;
    *block = *like;
    block->is_queued = is_queued;
    block->serial = ++store->last_serial;
    return block;
}

struct model_block *block_store_add(struct block_store *store, const struct model_block *like)
{
    struct model_block *block = copy_of(store, like);
    block->before = block->after = NULL;
    enter(store, block);
    return block;
}

void block_store_remove(struct block_store *store, struct model_block *block)
{
    withdraw(store, block);
    if (block->before)
        block->before->after = block->after;
    if (block->after)
        block->after->before = block->before;
    block->state = BLOCK_USED;
    block->after = store->spares;
    store->spares = block;
    store->count--;
}

/* Ends a block that is in no tree after `bytes`, and returns the rest. */
static struct model_block *cut(struct block_store *store, struct model_block *block, int64_t bytes)
{
    struct model_block *rest = copy_of(store, block);
    rest->address += (uint64_t)bytes;
    rest->bytes -= bytes;
    rest->before = block;
    if (rest->after)
        rest->after->before = rest;
    block->after = rest;
    block->bytes = bytes;
    return rest;
}

static void absorb(struct block_store *store, struct model_block *block,
                   struct model_block *neighbour)
{
    if (!neighbour || neighbour->state != block->state)
        return;
    if (neighbour == block->before)
        block->address = neighbour->address;
    block->bytes += neighbour->bytes;
    block_store_remove(store, neighbour);
}

struct model_block *block_store_change(struct block_store *store, struct model_block *block,
                                       int64_t offset_bytes, int64_t bytes, enum block_state state)
{
    withdraw(store, block);
    if (offset_bytes) {
        block = cut(store, block, offset_bytes);
        enter(store, block->before);
    }
    if (bytes < block->bytes)
        enter(store, cut(store, block, bytes));
    block->state = (uint8_t)state;
    if (state != BLOCK_USED) {
        absorb(store, block, block->before);
        absorb(store, block, block->after);
    }
    enter(store, block);
    return block;
}

struct model_block *block_store_next_freed(struct block_store *store)
{
    while (store->queue.count) {
        struct model_block *block = store->queue.items[--store->queue.count];
        block->is_queued = false;
        if (block->state == BLOCK_FREE)
            return block;
    }
    return NULL;
}
