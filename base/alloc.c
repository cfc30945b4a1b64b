#include "base/alloc.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local jmp_buf *way_out;
static _Thread_local pthread_mutex_t *held_lock;

bool alloc_try(void (*work)(void *argument), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = way_out;
    if (setjmp(here)) {
        way_out = outer;
        return false;
    }
    way_out = &here;
    work(argument);
    way_out = outer;
    return true;
}

void alloc_fail(void)
{
    if (held_lock)
        pthread_mutex_unlock(held_lock);
    held_lock = NULL;
    longjmp(*way_out, 1);
}

void alloc_holding(pthread_mutex_t *lock)
{
    held_lock = lock;
}

static void *checked(void *block)
{
    if (!block)
        alloc_fail();
    return block;
}

void *xmalloc(size_t size_bytes)
{
    return checked(malloc(MAX(size_bytes, 1)));
}

void *xcalloc(size_t count, size_t item_bytes)
{
    return checked(calloc(MAX(count, 1), MAX(item_bytes, 1)));
}

void *xrealloc(void *block, size_t count, size_t item_bytes)
{
    size_t size_bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &size_bytes))
        alloc_fail();
    return checked(realloc(block, MAX(size_bytes, 1)));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}
