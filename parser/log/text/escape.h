/* Backslash escapes, as JSON and Python's repr() write them. */
#ifndef WHYOOM_PARSER_LOG_TEXT_ESCAPE_H
#define WHYOOM_PARSER_LOG_TEXT_ESCAPE_H

#include "base/lanes.h"
#include "base/str.h"

struct unescaped {
    size_t used_bytes;
    size_t len; /* never more than used_bytes */
    char bytes[4];
};

/* For \u and \x. */
struct unescaped escape_decode_hex(struct str text, size_t digit_count);

/* Decodes the escape that opens `text`. A newline becomes CR, since it starts no new line of the
 * file. A backslash that opens no escape stands for itself. */
static inline struct unescaped escape_decode(struct str text)
{
    static const char meanings[UINT8_MAX + 1] = {
        ['n'] = '\r', ['r'] = '\r',  ['t'] = '\t', ['b'] = '\b', ['f'] = ' ',
        ['"'] = '"',  ['\''] = '\'', ['/'] = '/',  ['\\'] = '\\'};
    uint8_t letter = text.len > 1 ? (uint8_t)text.ptr[1] : 0;
    if (letter == 'u' && str_starts(text, "\\u001b")) /* it opens every colour code */
        return (struct unescaped){strlen("\\u001b"), 1, {'\033'}};
    if (letter == 'u' || letter == 'x')
        return escape_decode_hex(text, letter == 'u' ? 4 : 2);
    return meanings[letter] ? (struct unescaped){2, 1, {meanings[letter]}}
                            : (struct unescaped){1, 1, {'\\'}};
}

/* How many bytes precede the first quote or backslash. If it `copies`, they are written to
 * `copy`, and perhaps some that follow them. */
static inline size_t escape_free_bytes(struct str text, bool copies, char *copy)
{
    size_t at = 0;
    for (; at + sizeof(lanes) <= text.len; at += sizeof(lanes)) {
        lanes bytes = lanes_load(text.ptr + at);
        lanes stops = (lanes)((bytes == '"') | (bytes == '\\'));
        if (copies)
            memcpy(copy + at, &bytes, sizeof bytes);
        if (lanes_any(stops))
            return at + lanes_first(stops);
    }
    for (; at < text.len && text.ptr[at] != '"' && text.ptr[at] != '\\'; at++)
        if (copies)
            copy[at] = text.ptr[at];
    return at;
}

#endif
