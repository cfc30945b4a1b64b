/* Segments as chains of blocks: cutting them, merging them, and finding those not in use. It knows
 * no policy. A zeroed store is empty. Free its arena afterwards. */
#ifndef WHYOOM_PARSER_TRACE_ALLOCATOR_BLOCK_STORE_H
#define WHYOOM_PARSER_TRACE_ALLOCATOR_BLOCK_STORE_H

#include "base/list.h"
#include "parser/trace/allocator/block_tree.h"

struct block_store {
    struct arena arena;
    struct model_block *free_tree;
    struct model_block *unmapped_tree;
    struct model_block *spares; /* chained by `after` */
    /* What has become free since the cache was emptied, so that emptying need not see the rest. */
    LIST(struct model_block *) queue;
    size_t count;
    uint32_t last_serial;
};

/* A segment of one block, with the pool, address, size and state of `like`. */
struct model_block *block_store_add(struct block_store *store, const struct model_block *like);
/* Takes away a segment of one block. */
void block_store_remove(struct block_store *store, struct model_block *block);

/* Gives a part of a block another state, and returns the block that then holds that part: unless
 * it is used, it has merged with its like on either side. */
struct model_block *block_store_change(struct block_store *store, struct model_block *block,
                                       int64_t offset_bytes, int64_t bytes, enum block_state state);

/* Takes a free block off the queue; NULL if there is none. */
struct model_block *block_store_next_freed(struct block_store *store);

#endif
