#include "parser/log/log_cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "parser/log/dialect_reader.h"

static pthread_key_t cache_key;

static void free_cache(void *pointer)
{
    struct log_cache *cache = pointer;
    if (!cache)
        return;
    block_worker_free(cache->worker);
    free(cache->found.hits.items);
    free(cache->found.lines.items);
    arena_free(&cache->arena);
    free(cache);
}

static void create_key(void)
{
    if (pthread_key_create(&cache_key, free_cache) != 0)
        alloc_fail();
}

static struct log_cache *new_cache(const struct rules *rules)
{
    struct log_cache *cache = xcalloc(1, sizeof *cache);
    cache->rules_edition = rules->edition;
    triggers_build(&cache->triggers, &cache->arena, rules);
    dialects_add_triggers(&cache->triggers, &cache->arena);
    cache->worker = block_worker_new(&cache->triggers);
    cache->recipes = recipes_new(&cache->arena, true);
    return cache;
}

struct log_cache *log_cache_take(const struct rules *rules)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct log_cache *cache = pthread_getspecific(cache_key);
    pthread_setspecific(cache_key, NULL);
    if (cache && cache->rules_edition == rules->edition)
        return cache;
    free_cache(cache);
    return new_cache(rules);
}

void log_cache_put_back(struct log_cache *cache)
{
    if (pthread_setspecific(cache_key, cache) != 0)
        free_cache(cache);
}
