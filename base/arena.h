/* Allocation by lifetime: many small blocks, freed in one call. A zeroed arena is ready to use. */
#ifndef WHYOOM_BASE_ARENA_H
#define WHYOOM_BASE_ARENA_H

#include <stdarg.h>

#include "base/alloc.h"
#include "base/str.h"

struct arena {
    struct arena_page *page;
};

/* One whose first page has another size than the usual. */
struct arena arena_starting_at(size_t first_page_bytes);

/* Aligned for any type, and not zeroed. */
NEVER_NULL void *arena_take(struct arena *arena, size_t count, size_t item_bytes);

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
