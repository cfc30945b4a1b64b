#include "base/text.h"

#include "base/lanes.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The length of the well-formed character that opens `text`, or 0. */
static size_t decode(struct str text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned lead = (unsigned char)text.ptr[0];
    size_t len = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (len == 0 || len > text.len || lead > 0xF4)
        return 0;
    uint32_t value = len == 1 ? lead : lead & (0x7FU >> len);
    for (size_t i = 1; i < len; i++) {
        if (!is_continuation(text.ptr[i]))
            return 0;
        value = value << 6 | ((unsigned char)text.ptr[i] & 0x3FU);
    }
    *code_point = value;
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value < smallest[len] || value > 0x10FFFF || surrogate ? 0 : len;
}

static bool steers_display(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

void text_add_printable(struct buf *out, struct str text, bool keep_newlines)
{
    size_t clean_from = 0;
    for (size_t at = 0; at < text.len;) {
        if (text.ptr[at] >= ' ' && text.ptr[at] <= '~') {
            at++;
            continue;
        }
        uint32_t c = 0;
        size_t len = decode(str_from(text, at), &c);
        if (len && (!steers_display(c) || (c == '\n' && keep_newlines))) {
            at += len;
            continue;
        }
        buf_add(out, str_slice(text, clean_from, at));
        buf_puts(out, is_space(text.ptr[at]) ? " " : "\xEF\xBF\xBD");
        at += MAX(len, 1);
        clean_from = at;
    }
    buf_add(out, str_from(text, clean_from));
}

size_t text_length(struct str text)
{
    size_t count = text.len;
    size_t i = 0;
    for (; i + sizeof(lanes) <= text.len; i += sizeof(lanes)) {
        lanes continuations = (lanes)((lanes_load(text.ptr + i) & 0xC0) == 0x80);
        if (lanes_any(continuations))
            count -= lanes_sum(continuations & 1);
    }
    for (; i < text.len; i++)
        count -= is_continuation(text.ptr[i]);
    return count;
}

struct str text_clip(struct str text, size_t limit_bytes)
{
    while (limit_bytes > 0 && limit_bytes < text.len && is_continuation(text.ptr[limit_bytes]))
        limit_bytes--;
    return str_slice(text, 0, limit_bytes);
}

size_t text_encode(uint32_t code_point, char *out)
{
    static const unsigned leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t len = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    out[0] = (char)(leads[len] | code_point);
    return len;
}
