#include "base/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/list.h"
#include "base/thread.h"

enum { TASKS_IN_RESERVE = 4 }; /* for each worker */
enum { SLICE_TASKS = 1024 };
/* For each worker. In a longer loop it takes neighbours together, which share their cache lines. */
enum { TURNS_IN_LOOP = 256 };

struct task {
    void (*run)(void *argument);
    void *argument;
};

struct pool {
    size_t worker_count;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    LIST(struct task) tasks; /* newest first out, so that what is open is finished first */
    pthread_t *threads;
    size_t thread_count;
    size_t idle_count;
    size_t running_count;
    bool closing;
    atomic_bool ran_short; /* of memory, in some task */
};

struct pool *pool_new(size_t worker_count)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    pool->worker_count = worker_count;
    pool->threads = xcalloc(worker_count, sizeof *pool->threads);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    return pool;
}

void pool_free(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool->tasks.items);
    free(pool);
}

size_t pool_worker_count(const struct pool *pool)
{
    return pool->worker_count;
}

/* Runs one task, or sleeps until something changes. Called with the lock held. */
static void take_turn(struct pool *pool)
{
    if (pool->tasks.count == 0) {
        pool->idle_count++;
        pthread_cond_wait(&pool->changed, &pool->lock);
        pool->idle_count--;
        return;
    }
    struct task task = pool->tasks.items[--pool->tasks.count];
    pool->running_count++;
    pthread_mutex_unlock(&pool->lock);
    if (!alloc_try(task.run, task.argument))
        pool->ran_short = true;
    pthread_mutex_lock(&pool->lock);
    if (--pool->running_count == 0 && pool->tasks.count == 0)
        pthread_cond_broadcast(&pool->changed);
}

static void *work(void *context)
{
    struct pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing)
        take_turn(pool);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void pool_add(struct pool *pool, void (*run)(void *argument), void *argument)
{
    pthread_mutex_lock(&pool->lock);
    alloc_holding(&pool->lock);
    LIST_PUSH(NULL, pool->tasks, (struct task){run, argument});
    alloc_holding(NULL);
    /* If the system refuses a thread, those that exist do its share. */
    if (pool->tasks.count > pool->idle_count && pool->thread_count + 1 < pool->worker_count)
        pool->thread_count += thread_start(&pool->threads[pool->thread_count], work, pool);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->changed);
}

bool pool_wants_work(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool wants = pool->tasks.count < (pool->worker_count - 1) * TASKS_IN_RESERVE;
    pthread_mutex_unlock(&pool->lock);
    return wants;
}

static void wait_for_tasks(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->tasks.count > 0 || pool->running_count > 0)
        take_turn(pool);
    pthread_mutex_unlock(&pool->lock);
    if (pool->ran_short)
        alloc_fail();
}

struct loop {
    struct pool *pool;
    void (*run)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void run_loop(void *argument)
{
    struct loop *loop = argument;
    size_t step = 1 + loop->count / (loop->pool->worker_count * TURNS_IN_LOOP);
    for (size_t first; (first = atomic_fetch_add(&loop->next, step)) < loop->count;)
        for (size_t index = first; index < MIN(first + step, loop->count); index++)
            loop->run(loop->context, index);
}

static void share_loop(void *argument)
{
    struct loop *loop = argument;
    for (size_t i = 1; i < MIN(loop->count, loop->pool->worker_count); i++)
        pool_add(loop->pool, run_loop, loop);
    run_loop(loop);
}

void pool_for_each(struct pool *pool, size_t count, void (*run)(void *context, size_t index),
                   void *context)
{
    if (!pool) {
        for (size_t index = 0; index < count; index++)
            run(context, index);
        return;
    }
    struct loop loop = {.pool = pool, .run = run, .context = context, .count = count};
    if (!alloc_try(share_loop, &loop))
        pool->ran_short = true;
    wait_for_tasks(pool);
}

struct slices {
    void (*run)(void *context, struct arena *arena, size_t index);
    void *context;
    size_t task_count;
    struct arena *arenas;
};

static void run_slice(void *context, size_t slice)
{
    const struct slices *slices = context;
    for (size_t i = slice * SLICE_TASKS; i < MIN((slice + 1) * SLICE_TASKS, slices->task_count);
         i++)
        slices->run(slices->context, &slices->arenas[slice], i);
}

void pool_for_many(struct pool *pool, struct arena *arena, size_t count,
                   void (*run)(void *context, struct arena *arena, size_t index), void *context)
{
    size_t slice_count = (count + SLICE_TASKS - 1) / SLICE_TASKS;
    struct slices slices = {run, context, count, arena_alloc(arena, slice_count, sizeof *arena)};
    pool_for_each(pool, slice_count, run_slice, &slices);
    for (size_t i = 0; i < slice_count; i++)
        arena_absorb(arena, &slices.arenas[i]);
}
