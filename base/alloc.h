/* Heap allocation that never gives NULL: without memory it leaves the work that alloc_try began.
 * What that work had allocated is lost. */
#ifndef WHYOOM_BASE_ALLOC_H
#define WHYOOM_BASE_ALLOC_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))
#define NEVER_NULL __attribute__((returns_nonnull))
/* For the rare branch of a hot function, whose every call would else pay for its registers. */
#define NOT_INLINE __attribute__((noinline))

/* False if an allocation failed. Every thread does its work within one. Work that shares its stack
 * with other threads needs its own, so as to stop them before it passes the failure on. */
bool alloc_try(void (*work)(void *argument), void *argument);
_Noreturn void alloc_fail(void);
/* Names the lock that this thread holds while it allocates, for a failure to release; NULL: none.
 */
void alloc_holding(pthread_mutex_t *lock);

NEVER_NULL void *xmalloc(size_t size_bytes);
NEVER_NULL void *xcalloc(size_t count, size_t item_bytes);
NEVER_NULL void *xrealloc(void *block, size_t count, size_t item_bytes);
NEVER_NULL char *xstrdup(const char *text);

#endif
