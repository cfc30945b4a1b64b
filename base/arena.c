#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/slab.h"

enum { FIRST_PAGE_BYTES = 4096, LARGEST_PAGE_BYTES = 256 * 1024, USUAL_PRINT_BYTES = 512 };

static struct arena_page *new_page(struct arena_page *previous, size_t size_bytes, bool is_in_slab)
{
    size_t total_bytes = size_bytes + (previous ? previous->total_bytes : 0);
    struct arena_page *page = (is_in_slab ? slab_take : xmalloc)(sizeof *page + size_bytes);
    *page = (struct arena_page){.previous = previous,
                                .size_bytes = size_bytes,
                                .total_bytes =
                                    (uint32_t)MIN(total_bytes, 2 * (size_t)LARGEST_PAGE_BYTES),
                                .source = is_in_slab ? PAGE_OF_SLAB : PAGE_OF_HEAP};
    return page;
}

/* A large block gets a page of its own size behind the open one, whose room is then not lost. */
static struct arena_page *new_page_with_room(struct arena *arena, size_t needed_bytes)
{
    struct arena_page *open = arena->page;
    size_t size = open ? open->total_bytes / 2 : FIRST_PAGE_BYTES;
    bool is_in_slab = open && open->source == PAGE_OF_SLAB;
    if (open && needed_bytes >= size / 2)
        return open->previous = new_page(open->previous, needed_bytes, is_in_slab);
    return arena->page = new_page(open, MAX(size, needed_bytes), is_in_slab);
}

struct arena arena_in_slabs(size_t first_page_bytes)
{
    return (struct arena){new_page(NULL, first_page_bytes, true)};
}

struct arena arena_within(struct arena_room *room)
{
    struct arena_page *page = (struct arena_page *)room;
    *page = (struct arena_page){.size_bytes = sizeof *room - sizeof *page,
                                .total_bytes = sizeof *room,
                                .source = PAGE_BORROWED};
    return (struct arena){page};
}

void *arena_take_from_new_page(struct arena *arena, size_t size_bytes)
{
    struct arena_page *page = new_page_with_room(arena, size_bytes);
    page->used_bytes = size_bytes;
    return page->data;
}

char *arena_copy(struct arena *arena, struct str text)
{
    char *copy = arena_take(arena, text.len + 1, 1);
    copy[text.len] = '\0';
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[USUAL_PRINT_BYTES];
    int len = vsnprintf(usual, sizeof usual, format, arguments);
    size_t size = (size_t)MAX(len, 0) + 1;
    char *text = arena_alloc(arena, size, 1);
    if (size <= sizeof usual)
        memcpy(text, usual, size - 1);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_absorb(struct arena *arena, struct arena *other)
{
    struct arena_page **end = &other->page;
    while (*end)
        end = &(*end)->previous;
    *end = arena->page;
    *arena = *other;
    *other = (struct arena){0};
}

void arena_free(struct arena *arena)
{
    struct arena_page *page = arena->page;
    arena->page = NULL; /* first, since it may lie in one of its own pages */
    while (page) {
        struct arena_page *previous = page->previous;
        if (page->source == PAGE_OF_SLAB)
            slab_give_back(page);
        else if (page->source == PAGE_OF_HEAP)
            free(page);
        page = previous;
    }
}
