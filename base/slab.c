#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/slab.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

/* A slab is one huge page. The first blocks come from the heap: a few are not worth one. */
enum { SLAB_BYTES = 2 * 1024 * 1024, LARGEST_BLOCK_BYTES = SLAB_BYTES / 64, FIRST_BLOCKS = 4096 };

struct slab {
    alignas(max_align_t) size_t block_count;
    size_t used_bytes;
};

struct block {
    alignas(max_align_t) struct slab *slab; /* NULL: it is on the heap */
};

static atomic_size_t blocks_on_heap;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards every slab, and what follows */
static struct slab *open_slab;
static struct slab *spare_slab; /* only beside an open one */

/* NULL if the system has none. */
static struct slab *map_slab(void)
{
    struct slab *slab =
        mmap(NULL, SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
#endif
    slab->used_bytes = 0; /* the system clears it now */
    return slab;
}

/* Keeps an empty slab, which may be NULL, as the spare if one is wanted. */
static void shelve(struct slab *slab)
{
    pthread_mutex_lock(&lock);
    bool is_kept = open_slab && !spare_slab;
    spare_slab = is_kept ? slab : spare_slab;
    pthread_mutex_unlock(&lock);
    if (slab && !is_kept)
        munmap(slab, SLAB_BYTES);
}

/* Called with the lock held. */
static struct slab *slab_with_room(size_t size_bytes)
{
    if (open_slab && open_slab->used_bytes + size_bytes <= SLAB_BYTES)
        return open_slab;
    struct slab *slab = spare_slab ? spare_slab : map_slab();
    if (!slab) {
        pthread_mutex_unlock(&lock);
        alloc_fail();
    }
    slab->used_bytes = sizeof *slab;
    spare_slab = NULL;
    return open_slab = slab;
}

static struct block *cut(size_t size_bytes)
{
    pthread_mutex_lock(&lock);
    struct slab *slab = slab_with_room(size_bytes);
    size_t at = slab->used_bytes;
    slab->used_bytes += size_bytes;
    slab->block_count++;
    bool wants_spare = !spare_slab && at < SLAB_BYTES / 2 && at + size_bytes >= SLAB_BYTES / 2;
    pthread_mutex_unlock(&lock);
    /* Ahead of need, so that no thread waits while the system clears it. */
    if (wants_spare)
        shelve(map_slab());
    struct block *block = (struct block *)((char *)slab + at);
    block->slab = slab;
    return block;
}

static void release(struct slab *slab)
{
    struct slab *needless = NULL;
    pthread_mutex_lock(&lock);
    bool is_empty = --slab->block_count == 0;
    if (is_empty && slab == open_slab) {
        needless = spare_slab;
        open_slab = spare_slab = NULL;
    }
    pthread_mutex_unlock(&lock);
    if (needless)
        shelve(needless);
    if (is_empty)
        shelve(slab);
}

void *slab_take(size_t size_bytes)
{
    if (size_bytes <= LARGEST_BLOCK_BYTES && blocks_on_heap >= FIRST_BLOCKS) {
        size_t units = 1 + (size_bytes + sizeof(struct block) - 1) / sizeof(struct block);
        return cut(units * sizeof(struct block)) + 1;
    }
    struct block *block = xmalloc(sizeof *block + size_bytes);
    block->slab = NULL;
    blocks_on_heap++;
    return block + 1;
}

void slab_give_back(void *block)
{
    struct block *head = (struct block *)block - 1;
    if (head->slab) {
        release(head->slab);
    } else {
        blocks_on_heap--;
        free(head);
    }
}
