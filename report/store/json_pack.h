/* JSON in a third of the room of its text, for the very many runs that a batch keeps. It holds the
 * addresses of constant keys, so it means nothing outside this process. */
#ifndef WHYOOM_REPORT_STORE_JSON_PACK_H
#define WHYOOM_REPORT_STORE_JSON_PACK_H

#include "base/buf.h"
#include "base/json.h"

enum packed_kind {
    PACKED_NULL,
    PACKED_FALSE,
    PACKED_TRUE,
    PACKED_INTEGER,
    PACKED_REAL,
    PACKED_STRING,
    PACKED_ARRAY, /* its items follow, and then an end */
    PACKED_OBJECT,
    PACKED_END
};

struct packed_item {
    enum packed_kind kind;
    bool is_plain;   /* a record of plain values, or an array without objects */
    const char *key; /* NULL outside an object */
    const char *text;
    int64_t integer;
    double real;
};

/* It starts with only `next` set. */
struct packed_cursor {
    const char *next;
    uintptr_t last_key;
};

void json_pack(struct buf *out, const cJSON *value);
struct packed_item json_unpack_next(struct packed_cursor *from);
/* Of a packed object, which must outlive it. */
cJSON *json_unpack_object(struct arena *arena, const char *packed);

#endif
