/* Text that grows on the heap. A zeroed buf is empty; after any addition `ptr` is terminated. */
#ifndef WHYOOM_BASE_BUF_H
#define WHYOOM_BASE_BUF_H

#include "base/alloc.h"
#include "base/str.h"

struct buf {
    char *ptr;
    size_t len;
    size_t capacity;
};

void buf_enlarge(struct buf *buf, size_t extra_bytes);

/* Room for `extra_bytes` at the end, to be claimed with buf_resize. */
NEVER_NULL static inline char *buf_reserve(struct buf *buf, size_t extra_bytes)
{
    if (!buf->ptr || extra_bytes >= buf->capacity - buf->len)
        buf_enlarge(buf, extra_bytes);
    return buf->ptr + buf->len;
}

/* Cuts the text short, or claims reserved bytes. */
void buf_resize(struct buf *buf, size_t len);

void buf_add(struct buf *buf, struct str text);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char c);
PRINTF_LIKE(2, 3) void buf_printf(struct buf *buf, const char *format, ...);

/* Appends a file. False, with errno set, if it cannot be read or is over the limit (EFBIG). */
bool buf_read_file(struct buf *buf, const char *path, size_t limit_bytes);

/* Where a long text goes, piece by piece. After a write has failed, the rest is dropped. */
struct outlet {
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
    bool has_failed;
};

/* Empties the buf into the outlet. */
void outlet_drain(struct outlet *outlet, struct buf *buf);

struct str buf_str(const struct buf *buf);
void buf_free(struct buf *buf);

#endif
