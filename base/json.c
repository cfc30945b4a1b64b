#include "base/json.h"

#include <errno.h>
#include <math.h>

/* Its type has the bit cJSON_IsReference, which no parsed value has. */
struct built_value {
    cJSON value;
    struct arena *arena;
    size_t text_bytes; /* of a string */
};

cJSON *json_parse(struct str text, size_t *used_bytes)
{
    const char *end = text.ptr;
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(text.ptr, text.len, &end, false);
    if (!value && errno == ENOMEM)
        alloc_fail();
    if (used_bytes)
        *used_bytes = (size_t)(end - text.ptr);
    return value;
}

/* As cJSON's own, but most keys differ in their first byte, and a batch looks up millions. */
cJSON *json_get(const cJSON *object, const char *key)
{
    cJSON *value = object && key && object->type & cJSON_Object ? object->child : NULL;
    while (value && value->string != key &&
           (value->string[0] != key[0] || !same_name(value->string, key)))
        value = value->next;
    return value && value->type & cJSON_NULL ? NULL : value;
}

const char *json_string(const cJSON *object, const char *key)
{
    const cJSON *value = json_get(object, key);
    return value && value->type & cJSON_String ? value->valuestring : NULL;
}

struct str json_text_of(const cJSON *string)
{
    return string->type & cJSON_IsReference
               ? (struct str){string->valuestring, ((const struct built_value *)string)->text_bytes}
               : str_of(string->valuestring);
}

int64_t json_int(const cJSON *object, const char *key, int64_t fallback)
{
    double value = cJSON_GetNumberValue(json_get(object, key));
    return fabs(value) <= (double)SIZE_LARGEST_BYTES ? (int64_t)value : fallback;
}

struct figure json_figure(const cJSON *object, const char *key)
{
    const cJSON *value = json_get(object, key);
    if (cJSON_IsString(value))
        return size_parse(str_of(value->valuestring), 1);
    return figure_of(BASIS_STATED, cJSON_GetNumberValue(value));
}

static struct arena *arena_of(const cJSON *value)
{
    return ((const struct built_value *)value)->arena;
}

static inline cJSON *new_value(struct arena *arena, int type, const char *key)
{
    struct built_value *built = arena_take(arena, 1, sizeof *built);
    built->value =
        (cJSON){.type = type | cJSON_IsReference | cJSON_StringIsConst, .string = (char *)key};
    built->arena = arena;
    return &built->value;
}

/* As cJSON_AddItemToArray, which keeps the last item before the first. */
static inline cJSON *add(cJSON *container, const char *key, int type)
{
    cJSON *value = new_value(arena_of(container), type, key);
    if (container->child)
        (value->prev = container->child->prev)->next = value;
    else
        container->child = value;
    return container->child->prev = value;
}

cJSON *json_new_object(struct arena *arena)
{
    return new_value(arena, cJSON_Object, NULL);
}

cJSON *json_add_array(cJSON *object, const char *key)
{
    return add(object, key, cJSON_Array);
}

cJSON *json_add_object_if(cJSON *object, const char *key, bool present)
{
    cJSON *value = add(object, key, present ? cJSON_Object : cJSON_NULL);
    return present ? value : NULL;
}

cJSON *json_append_object(cJSON *array)
{
    return add(array, NULL, cJSON_Object);
}

static inline void set_built_text(cJSON *value, struct str text)
{
    value->valuestring = arena_copy(arena_of(value), text);
    ((struct built_value *)value)->text_bytes = text.len;
}

void json_add_string(cJSON *object, const char *key, const char *text)
{
    cJSON *value = add(object, key, text ? cJSON_String : cJSON_NULL);
    if (text)
        set_built_text(value, str_of(text));
}

void json_add_bool(cJSON *object, const char *key, bool value)
{
    add(object, key, value ? cJSON_True : cJSON_False);
}

void json_add_number(cJSON *object, const char *key, double value)
{
    add(object, key, isnan(value) ? cJSON_NULL : cJSON_Number)->valuedouble = value;
}

void json_add_int(cJSON *object, const char *key, int64_t value)
{
    json_add_number(object, key, (double)value);
}

void json_add_figure(cJSON *object, const char *key, struct figure figure)
{
    json_add_index(object, key, known(figure) ? figure.bytes : -1);
}

void json_add_index(cJSON *object, const char *key, int64_t index)
{
    json_add_number(object, key, index < 0 ? NAN : (double)index);
}

void json_add_line(cJSON *object, const char *key, int64_t line)
{
    json_add_index(object, key, line > 0 ? line : -1);
}

void json_append_row(cJSON *array, const double numbers[JSON_ROW_CELLS])
{
    cJSON *cells = arena_take(arena_of(array), JSON_ROW_CELLS, sizeof *cells);
    cells[0] = (cJSON){
        .next = &cells[1], .prev = &cells[2], .type = cJSON_Number, .valuedouble = numbers[0]};
    cells[1] = (cJSON){
        .next = &cells[2], .prev = &cells[0], .type = cJSON_Number, .valuedouble = numbers[1]};
    cells[2] = (cJSON){.prev = &cells[1], .type = cJSON_Number, .valuedouble = numbers[2]};
    add(array, NULL, cJSON_Array)->child = cells;
    array->type |= JSON_HOLDS_ROWS;
}

void json_set_string(cJSON *value, const char *text)
{
    if (value->type & cJSON_IsReference)
        set_built_text(value, str_of(text));
    else if (!cJSON_SetValuestring(value, text))
        alloc_fail();
}
