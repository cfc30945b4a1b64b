/* For the small blocks that a batch keeps by the hundred thousand, and frees in about the order in
 * which it made them. They are cut from large slabs, and so lie side by side, cost no search, and
 * few faults of the system's. A slab goes back with its last block. */
#ifndef WHYOOM_BASE_SLAB_H
#define WHYOOM_BASE_SLAB_H

#include "base/alloc.h"

/* As xmalloc. */
NEVER_NULL void *slab_take(size_t size_bytes);
/* Any thread may do so. */
void slab_give_back(void *block);
/* The calling thread's batch is over: the next one shares no slab with it. */
void slab_leave(void);

#endif
