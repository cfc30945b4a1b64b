/* Allocation by lifetime: many small blocks, freed in one call. A zeroed arena is ready to use. */
#ifndef WHYOOM_BASE_ARENA_H
#define WHYOOM_BASE_ARENA_H

#include <stdalign.h>
#include <stdarg.h>

#include "base/alloc.h"
#include "base/str.h"

struct arena_page {
    struct arena_page *previous;
    size_t used_bytes;
    size_t size_bytes;
    uint32_t total_bytes; /* with the pages that were open before it, as far as that matters */
    enum page_source { PAGE_OF_HEAP, PAGE_OF_SLAB, PAGE_BORROWED } source;
    max_align_t data[];
};

struct arena {
    struct arena_page *page;
};

/* One of very many that are kept, whose pages come from slabs. */
struct arena arena_in_slabs(size_t first_page_bytes);

/* A first page for the stack, where work that is done very often is spared the heap. */
struct arena_room {
    alignas(max_align_t) char bytes[32 * 1024];
};

struct arena arena_within(struct arena_room *room);

NEVER_NULL void *arena_take_from_new_page(struct arena *arena, size_t size_bytes);

/* Aligned for any type, and not zeroed. */
NEVER_NULL static inline void *arena_take(struct arena *arena, size_t count, size_t item_bytes)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_bytes, &size) || size > SIZE_MAX / 4)
        alloc_fail();
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_page *page = arena->page;
    if (!page || page->size_bytes - page->used_bytes < size)
        return arena_take_from_new_page(arena, size);
    page->used_bytes += size;
    return (char *)page->data + page->used_bytes - size;
}

NEVER_NULL static inline void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes)
{
    return memset(arena_take(arena, count, item_bytes), 0, count * item_bytes);
}

NEVER_NULL char *arena_copy(struct arena *arena, struct str text);
NEVER_NULL PRINTF_LIKE(2, 3) char *arena_printf(struct arena *arena, const char *format, ...);
NEVER_NULL PRINTF_LIKE(2, 0) char *arena_vprintf(struct arena *arena, const char *format,
                                                 va_list arguments);
/* Moves all of the other's blocks into it. */
void arena_absorb(struct arena *arena, struct arena *other);
void arena_free(struct arena *arena);

#endif
