#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void *list_enlarge(struct arena *arena, void *items, size_t count, size_t *capacity,
                   size_t item_bytes)
{
    /* A list in an arena may be one of very many that are kept. One on the heap is at work. */
    *capacity = MAX(count * 2, arena ? 2 : 32);
    if (!arena)
        return xrealloc(items, *capacity, item_bytes);
    void *larger = arena_take(arena, *capacity, item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

void list_sort(void *items, size_t count, size_t item_bytes,
               int (*compare)(const void *, const void *))
{
    const char *bytes = items;
    size_t sorted = 1;
    while (sorted < count &&
           compare(bytes + (sorted - 1) * item_bytes, bytes + sorted * item_bytes) <= 0)
        sorted++;
    if (sorted < count)
        qsort(items, count, item_bytes, compare);
}
