#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/slab.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

/* A slab is one huge page. A thread's first blocks come from the heap: a few are not worth one. */
enum { SLAB_BYTES = 2 * 1024 * 1024, LARGEST_BLOCK_BYTES = SLAB_BYTES / 64, FIRST_BLOCKS = 4096 };

struct slab {
    alignas(max_align_t) atomic_size_t users; /* its blocks, and the thread that cuts it */
};

struct block {
    alignas(max_align_t) struct slab *slab; /* NULL: it is on the heap */
};

static _Thread_local struct cutter {
    struct slab *slab;
    struct slab *spare; /* emptied, and cheaper than a new one, which the system must clear */
    size_t used_bytes;
    size_t block_count;
} cutter;

static void release(struct slab *slab)
{
    if (!slab || atomic_fetch_sub(&slab->users, 1) > 1)
        return;
    if (cutter.slab && !cutter.spare)
        cutter.spare = slab;
    else
        munmap(slab, SLAB_BYTES);
}

static struct slab *map_slab(void)
{
    struct slab *slab =
        mmap(NULL, SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED)
        alloc_fail();
#ifdef MADV_HUGEPAGE
    madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
#endif
    return slab;
}

static void open_slab(void)
{
    struct slab *slab = cutter.spare ? cutter.spare : map_slab();
    cutter.spare = NULL;
    atomic_init(&slab->users, 1);
    release(cutter.slab);
    cutter.slab = slab;
    cutter.used_bytes = sizeof *slab;
}

void *slab_take(size_t size_bytes)
{
    if (size_bytes > LARGEST_BLOCK_BYTES || cutter.block_count++ < FIRST_BLOCKS) {
        struct block *block = xmalloc(sizeof *block + size_bytes);
        block->slab = NULL;
        return block + 1;
    }
    size_t units = 1 + (size_bytes + sizeof(struct block) - 1) / sizeof(struct block);
    if (!cutter.slab || cutter.used_bytes + units * sizeof(struct block) > SLAB_BYTES)
        open_slab();
    struct block *block = (struct block *)((char *)cutter.slab + cutter.used_bytes);
    cutter.used_bytes += units * sizeof *block;
    block->slab = cutter.slab;
    cutter.slab->users++;
    return block + 1;
}

void slab_give_back(void *block)
{
    struct block *head = (struct block *)block - 1;
    if (head->slab)
        release(head->slab);
    else
        free(head);
}

void slab_leave(void)
{
    release(cutter.slab);
    if (cutter.spare)
        munmap(cutter.spare, SLAB_BYTES);
    cutter = (struct cutter){0};
}
