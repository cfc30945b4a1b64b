/* Forgiving reads and exact writes over cJSON. Keys match by case, and any object may be NULL. */
#ifndef WHYOOM_BASE_JSON_H
#define WHYOOM_BASE_JSON_H

#include <cJSON.h>

#include "base/arena.h"
#include "base/size.h"

/* The value that opens the text; NULL if there is none. `used_bytes`, which may be NULL, gets its
 * length or the place of the fault. */
cJSON *json_parse(struct str text, size_t *used_bytes);

/* NULL if the key is missing or its value is null. */
cJSON *json_get(const cJSON *object, const char *key);
/* NULL unless the value is a string. */
const char *json_string(const cJSON *object, const char *key);
/* Of a string value. One that was built need not be measured. */
struct str json_text_of(const cJSON *string);
/* `fallback` unless the value is a number that fits. */
int64_t json_int(const cJSON *object, const char *key, int64_t fallback);
/* A byte count given as a number or as a string of digits. */
struct figure json_figure(const cJSON *object, const char *key);

/* What is built from here lies in the arena, since a batch builds millions of values. It is never
 * given to cJSON_Delete, and nothing is added to a parsed value. */
cJSON *json_new_object(struct arena *arena);

/* In all, `key` must outlive the object, and is NULL in an array. NULL text, NAN and unknown
 * figures are written as null. */
cJSON *json_add_array(cJSON *object, const char *key);
void json_add_string(cJSON *object, const char *key, const char *text);
void json_add_bool(cJSON *object, const char *key, bool value);
void json_add_number(cJSON *object, const char *key, double value);
void json_add_int(cJSON *object, const char *key, int64_t value);
void json_add_figure(cJSON *object, const char *key, struct figure figure);
/* A count or index, where a negative one means unknown. */
void json_add_index(cJSON *object, const char *key, int64_t index);
/* A line number, where 0 means unknown. */
void json_add_line(cJSON *object, const char *key, int64_t line);
/* Adds an empty object and returns it or, if it is not `present`, adds null and returns NULL. */
cJSON *json_add_object_if(cJSON *object, const char *key, bool present);
/* Appends an empty object to an array and returns it. */
cJSON *json_append_object(cJSON *array);
/* Most of a run is its series. An array of such rows has this bit in its type, and holds nothing
 * else. */
enum { JSON_ROW_CELLS = 3, JSON_HOLDS_ROWS = cJSON_StringIsConst << 1 };
void json_append_row(cJSON *array, const double numbers[JSON_ROW_CELLS]);

/* Changes a string, whether it was built or parsed. */
void json_set_string(cJSON *value, const char *text);

#endif
