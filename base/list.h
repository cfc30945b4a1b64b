/* Growable arrays. A zeroed list is empty. Pushing may move the items. */
#ifndef WHYOOM_BASE_LIST_H
#define WHYOOM_BASE_LIST_H

#include "base/arena.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends an item, which may be a compound literal. With a NULL arena the items are on the heap,
 * and the owner frees them. `list` is evaluated more than once, and the item must not read it. */
#define LIST_PUSH(arena, list, ...)                                                                \
    ((list).items = list_grow(arena, (list).items, (list).count, &(list).capacity,                 \
                              sizeof *(list).items), /* NOLINT(bugprone-sizeof-expression) */      \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Gives an empty list room in the arena, which spares it the copies that growing leaves. */
#define LIST_START(arena, list, room)                                                              \
    ((list).items =                                                                                \
         arena_take(arena, room, sizeof *(list).items), /* NOLINT(bugprone-sizeof-expression) */   \
     (void)((list).capacity = (room)))

/* Makes room on the heap for `more` items past the last. */
#define LIST_RESERVE(list, more)                                                                   \
    while ((list).capacity < (list).count + (more))                                                \
    (list).items =                                                                                 \
        list_enlarge(NULL, (list).items, (list).capacity, &(list).capacity, sizeof *(list).items)

#define LIST_LAST(list) (&(list).items[(list).count - 1])
/* Just past the last item. An empty list may have no items, and C forbids even NULL + 0. */
#define LIST_END(list) ((list).count ? (list).items + (list).count : (list).items)

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
#define LIST_SORT(list, order) list_sort((list).items, (list).count, sizeof *(list).items, order)
/* NOLINTEND(bugprone-sizeof-expression) */

/* As qsort, but `items` may be NULL, and what is already in order costs one pass. */
void list_sort(void *items, size_t count, size_t item_bytes,
               int (*compare)(const void *, const void *));

NEVER_NULL void *list_enlarge(struct arena *arena, void *items, size_t count, size_t *capacity,
                              size_t item_bytes);

/* Makes room for one more item. */
NEVER_NULL static inline void *list_grow(struct arena *arena, void *items, size_t count,
                                         size_t *capacity, size_t item_bytes)
{
    return count < *capacity ? items : list_enlarge(arena, items, count, capacity, item_bytes);
}

#endif
