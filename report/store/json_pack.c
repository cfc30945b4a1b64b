/* An item is a byte of its kind and flags, its key if it has one, and its value. */
#include "report/store/json_pack.h"

#include <math.h>
#include <string.h>

enum { KIND_MASK = 0x0F, IS_PLAIN = 0x10, KEY_AS_TEXT = 0x20, KEY_AS_DISTANCE = 0x40 };
enum { MORE_BITS = 0x80, LONGEST_INTEGER_BYTES = 10 };

struct packer {
    struct buf *out;
    uintptr_t last_key;
};

/* Seven bits to a byte, with the sign in the lowest bit. */
static inline char *put_integer(char *at, int64_t value)
{
    uint64_t bits = value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
    for (; bits >= MORE_BITS; bits >>= 7)
        *at++ = (char)(bits | MORE_BITS);
    *at++ = (char)bits;
    return at;
}

static int64_t take_integer(struct packed_cursor *from)
{
    uint64_t bits = 0;
    for (unsigned shift = 0, byte = MORE_BITS; byte & MORE_BITS; shift += 7) {
        byte = (uint8_t)*from->next++;
        bits |= (uint64_t)(byte % MORE_BITS) << shift;
    }
    return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

static char *put_bytes(char *at, const void *bytes, size_t size)
{
    return size ? (char *)memcpy(at, bytes, size) + size : at;
}

static const char *take_text(struct packed_cursor *from)
{
    const char *text = from->next;
    from->next += strlen(text) + 1;
    return text;
}

static inline enum packed_kind kind_of_number(double number)
{
    if (fabs(number) <= (double)SIZE_LARGEST_BYTES && number == (double)(int64_t)number)
        return PACKED_INTEGER;
    return isfinite(number) ? PACKED_REAL : PACKED_NULL;
}

static bool is_plain(const cJSON *container)
{
    if (container->type & JSON_HOLDS_ROWS)
        return true;
    for (const cJSON *item = container->child; item; item = item->next)
        if (item->type & cJSON_Object || (item->child && container->type & cJSON_Object))
            return false;
    return true;
}

/* All but a container's items and its end. */
__attribute__((always_inline)) static inline void
pack_head(struct packer *packer, const cJSON *value, enum packed_kind kind, const char *key)
{
    bool key_lasts = key && value->type & cJSON_StringIsConst;
    size_t key_bytes = key && !key_lasts ? strlen(key) + 1 : 0;
    size_t text_bytes = kind == PACKED_STRING ? json_text_of(value).len + 1 : 0;
    struct buf *out = packer->out;
    char *at = buf_reserve(out, 1 + (size_t)2 * LONGEST_INTEGER_BYTES + key_bytes + text_bytes);
    *at++ = (char)((int)kind | (kind >= PACKED_ARRAY && is_plain(value) ? IS_PLAIN : 0) |
                   (key_bytes ? KEY_AS_TEXT : 0) | (key_lasts ? KEY_AS_DISTANCE : 0));
    at = put_bytes(at, key, key_bytes);
    if (key_lasts) { /* constants lie close together */
        at = put_integer(at, (intptr_t)((uintptr_t)key - packer->last_key));
        packer->last_key = (uintptr_t)key;
    }
    at = kind == PACKED_INTEGER ? put_integer(at, (int64_t)value->valuedouble)
         : kind == PACKED_REAL  ? put_bytes(at, &value->valuedouble, sizeof(double))
                                : put_bytes(at, value->valuestring, text_bytes);
    out->len = (size_t)(at - out->ptr);
}

static inline char *put_number(char *at, const cJSON *number)
{
    enum packed_kind kind = kind_of_number(number->valuedouble);
    *at++ = (char)kind;
    if (kind == PACKED_INTEGER)
        return put_integer(at, (int64_t)number->valuedouble);
    return put_bytes(at, &number->valuedouble, kind == PACKED_REAL ? sizeof(double) : 0);
}

NOT_INLINE static void pack_rows(struct buf *out, const cJSON *rows)
{
    for (const cJSON *row = rows->child; row; row = row->next) {
        char *at = buf_reserve(out, 2 + (size_t)JSON_ROW_CELLS * (1 + LONGEST_INTEGER_BYTES));
        *at++ = PACKED_ARRAY | IS_PLAIN;
        for (const cJSON *cell = row->child; cell; cell = cell->next)
            at = put_number(at, cell);
        *at++ = PACKED_END;
        out->len = (size_t)(at - out->ptr);
    }
}

static void pack_container(struct packer *packer, const cJSON *container, const char *key);

/* A call for each kind, which the compiler then cuts down to what that needs. */
static inline void pack_item(struct packer *packer, const cJSON *item, const char *key)
{
    if (item->type & (cJSON_Array | cJSON_Object))
        pack_container(packer, item, key);
    else if (item->type & cJSON_String)
        pack_head(packer, item, PACKED_STRING, key);
    else if (item->type & cJSON_Number)
        pack_head(packer, item, kind_of_number(item->valuedouble), key);
    else if (item->type & (cJSON_True | cJSON_False))
        pack_head(packer, item, item->type & cJSON_True ? PACKED_TRUE : PACKED_FALSE, key);
    else
        pack_head(packer, item, PACKED_NULL, key);
}

static void pack_container(struct packer *packer, const cJSON *container, const char *key)
{
    bool has_keys = container->type & cJSON_Object;
    pack_head(packer, container, has_keys ? PACKED_OBJECT : PACKED_ARRAY, key);
    if (container->type & JSON_HOLDS_ROWS)
        pack_rows(packer->out, container);
    else
        for (const cJSON *item = container->child; item; item = item->next)
            pack_item(packer, item, has_keys ? item->string : NULL);
    *buf_reserve(packer->out, 1) = PACKED_END;
    packer->out->len++;
}

void json_pack(struct buf *out, const cJSON *value)
{
    pack_item(&(struct packer){.out = out}, value ? value : &(cJSON){0}, NULL);
    buf_resize(out, out->len);
}

struct packed_item json_unpack_next(struct packed_cursor *from)
{
    int head = (uint8_t)*from->next++;
    struct packed_item item = {.kind = (enum packed_kind)(head & KIND_MASK),
                               .is_plain = head & IS_PLAIN};
    if (head & KEY_AS_TEXT)
        item.key = take_text(from);
    if (head & KEY_AS_DISTANCE) {
        from->last_key += (uintptr_t)take_integer(from);
        item.key = (const char *)from->last_key; /* NOLINT(performance-no-int-to-ptr) */
    }
    if (item.kind == PACKED_INTEGER)
        item.integer = take_integer(from);
    if (item.kind == PACKED_STRING)
        item.text = take_text(from);
    if (item.kind == PACKED_REAL) {
        memcpy(&item.real, from->next, sizeof item.real);
        from->next += sizeof item.real;
    }
    return item;
}

static void unpack_members(cJSON *container, struct packed_cursor *from)
{
    for (struct packed_item item; (item = json_unpack_next(from)).kind != PACKED_END;) {
        if (item.kind == PACKED_OBJECT)
            unpack_members(json_add_object_if(container, item.key, true), from);
        else if (item.kind == PACKED_ARRAY)
            unpack_members(json_add_array(container, item.key), from);
        else if (item.kind == PACKED_INTEGER)
            json_add_int(container, item.key, item.integer);
        else if (item.kind == PACKED_REAL)
            json_add_number(container, item.key, item.real);
        else if (item.kind == PACKED_TRUE || item.kind == PACKED_FALSE)
            json_add_bool(container, item.key, item.kind == PACKED_TRUE);
        else
            json_add_string(container, item.key, item.text);
    }
}

cJSON *json_unpack_object(struct arena *arena, const char *packed)
{
    struct packed_cursor from = {.next = packed};
    cJSON *object = json_new_object(arena);
    json_unpack_next(&from);
    unpack_members(object, &from);
    return object;
}
