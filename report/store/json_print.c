#include "report/store/json_print.h"

#include <stdlib.h>
#include <string.h>

#include "report/store/json_pack.h"

/* Deeper values stay on one line, so that indentation cannot outgrow the content. */
enum { DEEPEST_INDENT = 6 };

/* A fleet's report has hundreds of millions of bytes, a few at a time. So these leave the text
 * unterminated, and the callers of this file's functions get it terminated. */
static inline void put(struct buf *out, const char *bytes, size_t size)
{
    memcpy(buf_reserve(out, size), bytes, size);
    out->len += size;
}

static inline void put_text(struct buf *out, const char *text)
{
    put(out, text, strlen(text));
}

NOT_INLINE static void put_escaped(struct buf *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '#' && text[1] == '#') /* "##[" is a workflow command anywhere in a line */
            put_text(out, "\\u0023");
        else if (*text == '\n')
            put_text(out, "\\n");
        else if (*text == '"' || *text == '\\')
            put(out, (char[]){'\\', *text}, 2);
        else
            put(out, text, 1);
    }
}

static inline void put_string(struct buf *out, const char *text)
{
    size_t plain = strcspn(text, "\"\\\n#");
    put_text(out, "\"");
    put(out, text, plain);
    if (text[plain])
        put_escaped(out, text + plain);
    put_text(out, "\"");
}

void json_print_string(struct buf *out, const char *text)
{
    if (text)
        put_string(out, text);
    else
        put_text(out, "null");
    buf_resize(out, out->len);
}

/* Two digits to a division. */
static void put_integer(struct buf *out, int64_t value)
{
    enum { MOST_DIGITS = 19 };
    uint64_t rest = (uint64_t)llabs(value);
    size_t count = 1;
    for (uint64_t power = 10; rest >= power; power *= 10)
        count++;
    char *first = buf_reserve(out, 1 + MOST_DIGITS);
    *first = '-';
    first += value < 0;
    out->len += count + (value < 0);
    for (; count >= 2; count -= 2, rest /= 100) {
        first[count - 2] = (char)('0' + (unsigned)(rest % 100) / 10);
        first[count - 1] = (char)('0' + (unsigned)(rest % 100) % 10);
    }
    if (count)
        *first = (char)('0' + rest);
}

static inline void new_line(struct buf *out, int depth)
{
    char *at = buf_reserve(out, 1 + (size_t)2 * DEEPEST_INDENT);
    *at = '\n';
    memset(at + 1, ' ', (size_t)2 * DEEPEST_INDENT);
    out->len += 1 + 2 * (size_t)depth;
}

static inline void print_item(struct buf *out, const struct packed_item *item,
                              struct packed_cursor *from, int depth);

static void print_container(struct buf *out, const struct packed_item *container,
                            struct packed_cursor *from, int depth)
{
    bool is_object = container->kind == PACKED_OBJECT;
    bool one_line = depth >= DEEPEST_INDENT || container->is_plain;
    put(out, is_object ? "{" : "[", 1);
    for (bool is_first = true;; is_first = false) {
        struct packed_item item = json_unpack_next(from);
        if (item.kind == PACKED_END)
            break;
        if (!is_first)
            put_text(out, ",");
        if (!one_line)
            new_line(out, depth + 1);
        else if (!is_first)
            put_text(out, " ");
        if (is_object) {
            put_string(out, item.key);
            put_text(out, ": ");
        }
        print_item(out, &item, from, one_line ? DEEPEST_INDENT : depth + 1);
    }
    if (!one_line)
        new_line(out, depth);
    put(out, is_object ? "}" : "]", 1);
}

static inline void print_item(struct buf *out, const struct packed_item *item,
                              struct packed_cursor *from, int depth)
{
    if (item->kind == PACKED_NULL)
        put_text(out, "null");
    else if (item->kind == PACKED_INTEGER)
        put_integer(out, item->integer);
    else if (item->kind == PACKED_STRING)
        put_string(out, item->text);
    else if (item->kind == PACKED_REAL)
        buf_printf(out, "%.15g", item->real);
    else if (item->kind <= PACKED_TRUE)
        put_text(out, item->kind == PACKED_TRUE ? "true" : "false");
    else
        print_container(out, item, from, depth);
}

void json_print_packed(struct buf *out, const char *packed, int depth)
{
    struct packed_cursor from = {.next = packed};
    struct packed_item item = json_unpack_next(&from);
    print_item(out, &item, &from, depth);
    buf_resize(out, out->len);
}

void json_print(struct buf *out, const cJSON *value, int depth)
{
    struct buf packed = {0};
    json_pack(&packed, value);
    json_print_packed(out, packed.ptr, depth);
    buf_free(&packed);
}
