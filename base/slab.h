/* For the small blocks that a batch keeps by the hundred thousand, and frees in about the order in
 * which it made them. They are cut from large slabs, and so lie side by side, cost no search, and
 * few faults of the system's. A slab goes back with its last block. All threads cut the same slab,
 * so that memory does not grow with their number. */
#ifndef WHYOOM_BASE_SLAB_H
#define WHYOOM_BASE_SLAB_H

#include "base/alloc.h"

/* As xmalloc. */
NEVER_NULL void *slab_take(size_t size_bytes);
/* Any thread may do so. */
void slab_give_back(void *block);

#endif
