#include "parser/input/bytes/stream.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t fill_fully(struct stream *stream, char *out, size_t wanted_bytes)
{
    size_t total = 0;
    while (total < wanted_bytes && !stream->ended) {
        size_t got = stream->fill(stream, out + total, wanted_bytes - total);
        stream->ended |= got == 0;
        total += got;
    }
    return total;
}

static struct str unread(const struct stream *stream)
{
    return str_from(buf_str(&stream->peeked), stream->peeked_used);
}

/* In steps, since most files are far shorter than what is asked for. */
static void fill_peeked(struct stream *stream, size_t wanted_bytes)
{
    enum { FIRST_STEP_BYTES = 64 * 1024, GROWTH = 16 };
    struct buf *peeked = &stream->peeked;
    for (size_t goal = FIRST_STEP_BYTES; peeked->len < wanted_bytes && !stream->ended;
         goal *= GROWTH) {
        size_t missing = MIN(MAX(goal, peeked->len), wanted_bytes) - peeked->len;
        buf_resize(peeked, peeked->len + fill_fully(stream, buf_reserve(peeked, missing), missing));
    }
}

struct str stream_peek(struct stream *stream, size_t wanted_bytes)
{
    struct str held = unread(stream);
    if (held.len < wanted_bytes && !stream->ended) {
        if (held.len)
            memmove(stream->peeked.ptr, held.ptr, held.len);
        stream->peeked_used = 0;
        stream->peeked.len = held.len;
        fill_peeked(stream, wanted_bytes);
    }
    return str_slice(unread(stream), 0, wanted_bytes);
}

size_t stream_read(struct stream *stream, char *out, size_t wanted_bytes)
{
    struct str held = str_slice(unread(stream), 0, wanted_bytes);
    memcpy(out, held.ptr, held.len);
    stream->peeked_used += held.len;
    size_t total = held.len + fill_fully(stream, out + held.len, wanted_bytes - held.len);
    stream->consumed_bytes += (int64_t)total;
    return total;
}

void stream_skip(struct stream *stream, size_t peeked_bytes)
{
    stream->peeked_used += peeked_bytes;
    stream->consumed_bytes += (int64_t)peeked_bytes;
}

size_t stream_pull(struct stream *stream, struct stream *source, char *out, size_t wanted_bytes)
{
    size_t got = stream_read(source, out, wanted_bytes);
    if (got == 0 && source->error[0])
        stream_fail(stream, "%s", source->error);
    return got;
}

struct buf stream_take_peeked(struct stream *stream)
{
    struct buf taken = stream->peeked;
    stream->consumed_bytes = stream_produced_bytes(stream);
    stream->peeked = (struct buf){0};
    stream->peeked_used = 0;
    return taken;
}

void stream_drain(struct stream *stream)
{
    char block[16 * 1024];
    while (stream_read(stream, block, sizeof block) == sizeof block)
        continue;
}

int64_t stream_produced_bytes(const struct stream *stream)
{
    return stream->consumed_bytes + (int64_t)unread(stream).len;
}

void stream_fail(struct stream *stream, const char *format, ...)
{
    stream->ended = true;
    if (stream->error[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stream->error, sizeof stream->error, format, arguments);
    va_end(arguments);
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    buf_free(&stream->peeked);
    if (stream->destroy)
        stream->destroy(stream);
}

void stream_free(struct stream *stream)
{
    free(stream);
}

struct descriptor_stream {
    struct stream stream;
    int descriptor;
    int64_t left_bytes; /* by the size that it had; negative: unknown */
};

static size_t fill_from_descriptor(struct stream *stream, char *out, size_t capacity)
{
    struct descriptor_stream *file = (struct descriptor_stream *)stream;
    ssize_t got = 0;
    do
        got = read(file->descriptor, out, capacity);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        stream_fail(stream, "%s", strerror(errno));
    /* A short read that ends at the stated size spares the call that would only confirm it. */
    file->left_bytes -= MAX(got, 0);
    stream->ended |= file->left_bytes == 0 && (size_t)got < capacity;
    return got < 0 ? 0 : (size_t)got;
}

struct stream *stream_from_descriptor(int descriptor, int64_t size_bytes)
{
    struct descriptor_stream *file = xmalloc(sizeof *file);
    *file = (struct descriptor_stream){
        .stream = {.fill = fill_from_descriptor, .destroy = stream_free},
        .descriptor = descriptor,
        .left_bytes = size_bytes,
    };
    return &file->stream;
}

struct memory_stream {
    struct stream stream;
    struct str rest;
    size_t block_bytes;
};

static size_t fill_from_memory(struct stream *stream, char *out, size_t capacity)
{
    struct memory_stream *memory = (struct memory_stream *)stream;
    struct str block = str_slice(memory->rest, 0, MIN(capacity, memory->block_bytes));
    memcpy(out, block.ptr, block.len);
    memory->rest = str_from(memory->rest, block.len);
    return block.len;
}

struct stream *stream_from_memory(struct str bytes, size_t block_bytes)
{
    struct memory_stream *memory = xmalloc(sizeof *memory);
    *memory = (struct memory_stream){
        .stream = {.fill = fill_from_memory, .destroy = stream_free},
        .rest = bytes,
        .block_bytes = block_bytes,
    };
    return &memory->stream;
}
