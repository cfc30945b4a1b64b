#include "parser/log/container/decoder.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_BYTES = 64 * 1024 };

static bool decode_batch(struct decoder *decoder)
{
    struct str input = stream_peek(decoder->file, BATCH_BYTES + DECODER_PIECE_BYTES);
    size_t used = 0;
    buf_resize(&decoder->text, 0);
    decoder->text_used = 0;
    while (used < MIN(input.len, BATCH_BYTES))
        used += decoder->decode(decoder, str_from(input, used), &decoder->text);
    stream_skip(decoder->file, MIN(used, input.len));
    return input.len > 0;
}

static size_t fill(struct stream *stream, char *out, size_t capacity)
{
    struct decoder *decoder = (struct decoder *)stream;
    while (decoder->text_used == decoder->text.len) {
        if (decode_batch(decoder))
            continue;
        const char *fault = decoder->check_end ? decoder->check_end(decoder) : NULL;
        if (fault)
            stream_fail(stream, "%s", fault);
        return 0;
    }
    size_t len = MIN(capacity, decoder->text.len - decoder->text_used);
    memcpy(out, decoder->text.ptr + decoder->text_used, len);
    decoder->text_used += len;
    return len;
}

static void destroy(struct stream *stream)
{
    buf_free(&((struct decoder *)stream)->text);
    free(stream);
}

struct stream *decoder_new(struct stream *file, size_t state_bytes,
                           size_t (*decode)(struct decoder *, struct str, struct buf *))
{
    struct decoder *decoder = xcalloc(1, state_bytes);
    decoder->stream =
        (struct stream){.fill = fill, .destroy = destroy, .spare_threads = file->spare_threads};
    decoder->file = file;
    decoder->decode = decode;
    return &decoder->stream;
}
