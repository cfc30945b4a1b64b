#include "base/buf.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buf_enlarge(struct buf *buf, size_t extra_bytes)
{
    if (extra_bytes > SIZE_MAX / 4 - buf->len)
        alloc_fail();
    buf->capacity = MAX(buf->len + extra_bytes + 1, MAX(buf->capacity * 2, 64));
    buf->ptr = xrealloc(buf->ptr, buf->capacity, 1);
}

void buf_resize(struct buf *buf, size_t len)
{
    buf_reserve(buf, 0);
    buf->len = len;
    buf->ptr[len] = '\0';
}

void buf_add(struct buf *buf, struct str text)
{
    char *end = buf_reserve(buf, text.len);
    if (text.len)
        memcpy(end, text.ptr, text.len);
    end[text.len] = '\0';
    buf->len += text.len;
}

void buf_puts(struct buf *buf, const char *text)
{
    buf_add(buf, str_of(text));
}

void buf_putc(struct buf *buf, char c)
{
    char *end = buf_reserve(buf, 1);
    end[0] = c;
    end[1] = '\0';
    buf->len++;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *end = buf_reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    int measured = vsnprintf(end, room, format, arguments);
    va_end(arguments);
    size_t len = (size_t)MAX(measured, 0);
    if (len >= room) {
        va_start(arguments, format);
        vsnprintf(buf_reserve(buf, len), len + 1, format, arguments);
        va_end(arguments);
    }
    buf_resize(buf, buf->len + len);
}

bool buf_read_file(struct buf *buf, const char *path, size_t limit_bytes)
{
    enum { BLOCK_BYTES = 64 * 1024 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t got = 0;
    do {
        got = fread(buf_reserve(buf, BLOCK_BYTES), 1, BLOCK_BYTES, file);
        buf_resize(buf, buf->len + got);
    } while (got == BLOCK_BYTES && buf->len <= limit_bytes);
    int error = ferror(file) ? errno : buf->len > limit_bytes ? EFBIG : 0;
    fclose(file);
    errno = error;
    return error == 0;
}

void outlet_drain(struct outlet *outlet, struct buf *buf)
{
    if (buf->len && !outlet->has_failed)
        outlet->has_failed = !outlet->write(outlet->context, buf->ptr, buf->len);
    buf_resize(buf, 0);
}

struct str buf_str(const struct buf *buf)
{
    return (struct str){buf->ptr ? buf->ptr : "", buf->len};
}

void buf_free(struct buf *buf)
{
    free(buf->ptr);
    *buf = (struct buf){0};
}
