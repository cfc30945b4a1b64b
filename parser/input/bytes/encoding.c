#include "parser/input/bytes/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* No byte of any encoding becomes more than this many bytes of UTF-8. */
enum { BLOCK_BYTES = 16 * 1024, MOST_GROWTH = 12 };

struct decoding_stream {
    struct stream stream;
    struct stream *source;
    iconv_t converter;
    size_t unit_bytes;
    size_t raw_bytes; /* the start of a character that the last block cut in two */
    struct str ready;
    char raw[BLOCK_BYTES];
    char decoded[BLOCK_BYTES * MOST_GROWTH];
};

static bool is_open(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

/* Found by decoding NULs, since musl decodes more encodings than it encodes. */
size_t encoding_unit_bytes(const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if (!is_open(converter))
        return 0;
    char nuls[4] = {0};
    char decoded[sizeof nuls * MOST_GROWTH];
    char *in = nuls;
    char *out = decoded;
    iconv(converter, &in, &(size_t){sizeof nuls}, &out, &(size_t){sizeof decoded});
    iconv_close(converter);
    return out == decoded ? 1 : MAX(sizeof nuls / (size_t)(out - decoded), 1);
}

bool encoding_looks_wide(struct str head)
{
    enum { SAMPLE_BYTES = 256, FEWEST_BYTES = 8 };
    if (str_starts(head, "\xff\xfe") || str_starts(head, "\xfe\xff"))
        return true;
    if (!memchr(head.ptr, 0, MIN(head.len, SAMPLE_BYTES)))
        return false;
    /* Without a byte order mark: nine characters in ten are ASCII beside a NUL. */
    size_t pairs = MIN(head.len, SAMPLE_BYTES) / 2;
    size_t ascii = 0;
    for (size_t i = 0; i < pairs; i++) {
        char first = head.ptr[2 * i];
        char second = head.ptr[2 * i + 1];
        char c = (char)(first | second);
        ascii += (!first || !second) && (is_space(c) || c == '\033' || (c >= ' ' && c <= '~'));
    }
    return head.len >= FEWEST_BYTES && ascii * 10 >= pairs * 9;
}

static bool decode_block(struct decoding_stream *text)
{
    size_t got = stream_pull(&text->stream, text->source, text->raw + text->raw_bytes,
                             BLOCK_BYTES - text->raw_bytes);
    char *in = text->raw;
    char *out = text->decoded;
    size_t in_left = text->raw_bytes + got;
    size_t out_left = sizeof text->decoded;
    while (iconv(text->converter, &in, &in_left, &out, &out_left) == (size_t)-1 &&
           errno == EILSEQ && in_left >= text->unit_bytes && out_left > 0) {
        in += text->unit_bytes;
        in_left -= text->unit_bytes;
        *out++ = '?';
        out_left--;
    }
    memmove(text->raw, in, in_left);
    text->raw_bytes = in_left;
    text->ready = (struct str){text->decoded, (size_t)(out - text->decoded)};
    return got > 0;
}

static size_t fill_decoded(struct stream *stream, char *out, size_t capacity)
{
    struct decoding_stream *text = (struct decoding_stream *)stream;
    while (text->ready.len == 0)
        if (!decode_block(text))
            return 0;
    struct str part = str_slice(text->ready, 0, capacity);
    memcpy(out, part.ptr, part.len);
    text->ready = str_from(text->ready, part.len);
    return part.len;
}

static void destroy_decoding(struct stream *stream)
{
    struct decoding_stream *text = (struct decoding_stream *)stream;
    if (is_open(text->converter))
        iconv_close(text->converter);
    free(text);
}

/* Without a byte order mark, glibc would take the machine's order and musl the big-endian one. */
static const char *with_byte_order(const char *name, struct stream *source)
{
    if (strcmp(name, "UTF-16") != 0)
        return name;
    struct str head = stream_peek(source, BLOCK_BYTES);
    const char *nul = memchr(head.ptr, '\0', head.len);
    if (!nul || str_starts(head, "\xff\xfe") || str_starts(head, "\xfe\xff"))
        return name;
    return (nul - head.ptr) % 2 ? "UTF-16LE" : "UTF-16BE";
}

struct stream *encoding_open(struct stream *source, const char *name)
{
    struct decoding_stream *text = xcalloc(1, sizeof *text);
    text->stream = (struct stream){.fill = fill_decoded, .destroy = destroy_decoding};
    text->source = source;
    text->unit_bytes = encoding_unit_bytes(name);
    text->converter = iconv_open("UTF-8", with_byte_order(name, source));
    if (!is_open(text->converter) || text->unit_bytes == 0)
        stream_fail(&text->stream, "cannot convert from %s", name);
    return &text->stream;
}
