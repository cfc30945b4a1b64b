/* Worker threads, started only when there is work for them. The thread that made the pool is one
 * of the workers while it waits. Tasks may add tasks. */
#ifndef WHYOOM_BASE_POOL_H
#define WHYOOM_BASE_POOL_H

#include "base/arena.h"

struct pool;

struct pool *pool_new(size_t worker_count);
void pool_free(struct pool *pool);
size_t pool_worker_count(const struct pool *pool);

void pool_add(struct pool *pool, void (*run)(void *argument), void *argument);
/* Whether other workers are about to run out of tasks. If not, do the work yourself. */
bool pool_wants_work(struct pool *pool);
/* Calls `run` for each index below `count`, and works until every task is done. With no pool,
 * the caller does it all. */
void pool_for_each(struct pool *pool, size_t count, void (*run)(void *context, size_t index),
                   void *context);

/* The same for very many small tasks, which go in slices. What they put in the arena that they are
 * given ends up in `arena`. */
void pool_for_many(struct pool *pool, struct arena *arena, size_t count,
                   void (*run)(void *context, struct arena *arena, size_t index), void *context);

#endif
