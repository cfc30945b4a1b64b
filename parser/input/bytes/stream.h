/* A source of bytes. A parser cannot tell a pipe from a gzip or a zip member, nor how the bytes
 * were split on their way: a read is short only at the end. */
#ifndef WHYOOM_PARSER_INPUT_BYTES_STREAM_H
#define WHYOOM_PARSER_INPUT_BYTES_STREAM_H

#include "base/buf.h"

/* A kind of stream embeds this as its first member, zeroed but for the two functions. */
struct stream {
    /* Gives up to `capacity` bytes; 0 at the end, or after calling stream_fail. */
    size_t (*fill)(struct stream *stream, char *out, size_t capacity);
    /* Frees the stream itself; may be NULL. It never closes a stream that it reads from. */
    void (*destroy)(struct stream *stream);
    struct buf peeked;
    size_t peeked_used;
    int64_t consumed_bytes;
    size_t spare_threads; /* how many its parser may start; any of them may read the stream */
    bool ended;
    char error[200]; /* why it ended early; empty if it did not */
};

/* The next bytes without consuming them, fewer only at the end. Valid until the next call. */
struct str stream_peek(struct stream *stream, size_t wanted_bytes);
size_t stream_read(struct stream *stream, char *out, size_t wanted_bytes);
/* Consumes bytes that have been peeked at. */
void stream_skip(struct stream *stream, size_t peeked_bytes);
/* As stream_read, for a stream that reads from `source`: a source that ends early fails it too. */
size_t stream_pull(struct stream *stream, struct stream *source, char *out, size_t wanted_bytes);
/* Consumes all that was peeked at, by handing over the buffer that the last peek points into. */
struct buf stream_take_peeked(struct stream *stream);
/* Reads to the end, keeping nothing. */
void stream_drain(struct stream *stream);
/* The bytes that it has produced so far, those only peeked at included. */
int64_t stream_produced_bytes(const struct stream *stream);
/* Ends the stream. The first reason is kept. */
PRINTF_LIKE(2, 3) void stream_fail(struct stream *stream, const char *format, ...);
void stream_close(struct stream *stream);

/* The `destroy` of a stream that is one block of the heap. */
void stream_free(struct stream *stream);

/* Borrows an open file or pipe. `size_bytes` is that of a regular file at its start, or else -1. */
struct stream *stream_from_descriptor(int descriptor, int64_t size_bytes);
/* Borrows `bytes`, and hands them on at most `block_bytes` at a time. */
struct stream *stream_from_memory(struct str bytes, size_t block_bytes);

#endif
