#include "rules/loader/value.h"

#include <math.h>
#include <string.h>

#include "rules/loader/conditions.h"

enum { MOST_POINTS = 1000 };

static bool refuse(struct value_reader *reader, const char *reason)
{
    buf_puts(&reader->reason, reason);
    return false;
}

static bool refuse_word(struct value_reader *reader, const char *const *words, size_t count)
{
    buf_puts(&reader->reason, "must be one of:");
    for (size_t i = 0; i < count; i++)
        if (words[i])
            buf_printf(&reader->reason, " %s", words[i]);
    return false;
}

static size_t item_count(const cJSON *value)
{
    return cJSON_IsArray(value) ? (size_t)cJSON_GetArraySize(value) : 1;
}

/* A lone value stands for a list of one. */
static const cJSON *first_item(const cJSON *value)
{
    return cJSON_IsArray(value) ? value->child : value;
}

static bool read_strings(struct value_reader *reader, const cJSON *value, struct strings *out)
{
    struct arena *arena = &reader->rules->arena;
    *out =
        (struct strings){arena_alloc(arena, item_count(value), sizeof(char *)), item_count(value)};
    const cJSON *item = first_item(value);
    for (size_t i = 0; i < out->count; i++, item = item->next) {
        if (!cJSON_IsString(item))
            return refuse(reader, "must be a string or a list of strings");
        out->items[i] = arena_copy(arena, str_of(item->valuestring));
    }
    return true;
}

/* A list is the lines of one text. */
static bool read_text(struct value_reader *reader, const cJSON *value, const char **out)
{
    struct strings lines;
    if (!read_strings(reader, value, &lines))
        return false;
    struct buf text = {0};
    for (size_t i = 0; i < lines.count; i++) {
        buf_puts(&text, i ? "\n" : "");
        buf_puts(&text, lines.items[i]);
    }
    *out = arena_copy(&reader->rules->arena, buf_str(&text));
    buf_free(&text);
    return true;
}

static bool read_fact_text(struct value_reader *reader, const cJSON *value, enum fact_use use,
                           const char **out)
{
    if (!read_text(reader, value, out))
        return false;
    fact_check_text(&reader->facts, use, *out);
    return true;
}

static bool read_literals(struct value_reader *reader, const cJSON *value, struct strings *out)
{
    if (!read_strings(reader, value, out))
        return false;
    for (size_t i = 0; i < out->count; i++)
        if (strlen(out->items[i]) < SHORTEST_LITERAL_BYTES)
            return refuse(reader, "each must be at least 3 characters long");
    return out->count || refuse(reader, "must not be empty");
}

static bool read_int(struct value_reader *reader, const cJSON *value, int largest, int *out)
{
    double number = cJSON_GetNumberValue(value);
    if (!(number >= -largest && number <= largest)) {
        buf_printf(&reader->reason, "must be a number no further than %d from 0", largest);
        return false;
    }
    *out = (int)number;
    return true;
}

/* What {name} or {name:n} stands for, or NULL if these are the pattern's own braces. */
static const char *placeholder_pattern(struct str name, struct str form)
{
    if (str_index(name, amount_names, AMOUNT_COUNT) >= 0 || str_is(name, "process"))
        return str_is(form, "n") ? "\\d[\\d,]*+" : "\\d[\\d,]*+(?:\\.\\d*+)?(?:[KMGTP]i?B|bytes|B)";
    if (str_is(name, "value"))
        return "\\d++(?:\\.\\d++)?";
    return str_is(name, "device") || str_is(name, "pid") ? "\\d++" : NULL;
}

static void expand_placeholders(struct str source, struct buf *out)
{
    for (size_t at; (at = str_find(source, "{")) != STR_NOT_FOUND;) {
        buf_add(out, str_slice(source, 0, at));
        source = str_from(source, at + 1);
        struct str after = source;
        struct str form = str_cut(&after, '}');
        struct str name = str_cut(&form, ':');
        const char *pattern = placeholder_pattern(name, form);
        if (pattern) {
            buf_puts(out, "(?<");
            buf_add(out, name);
            buf_putc(out, '>');
            buf_puts(out, pattern);
            buf_putc(out, ')');
            source = after;
        } else {
            buf_putc(out, '{');
        }
    }
    buf_add(out, source);
}

static const char *keep_pattern(const struct value_reader *reader, const char *source)
{

    struct buf expanded = {0};
    expand_placeholders(str_of(source), &expanded);
    const char *pattern = arena_copy(&reader->rules->arena, buf_str(&expanded));
    buf_free(&expanded);
    return pattern;
}

/* The digits of a count, as in {1,8}, or of a byte past ASCII, as in \x94, are not the text's. */
static bool names_a_digit(const char *pattern)
{
    for (const char *c = pattern; (c = strpbrk(c, "{\\0123456789")) != NULL; c++) {
        c += *c == '{' ? strspn(c + 1, "0123456789,") : 0;
        if (c[0] == '\\' && c[1] == 'x' && c[2] >= '8' && c[3])
            c += 3;
        else if (is_digit(*c) && c[1] != '}')
            return true;
    }
    return false;
}

static bool read_pattern(struct value_reader *reader, const cJSON *value, unsigned options,
                         struct regex **out)
{
    struct rules *rules = reader->rules;
    if (!cJSON_IsString(value))
        return refuse(reader, "must be a string");
    reader->rule->minds_digits |= names_a_digit(value->valuestring);
    *out = arena_alloc(&rules->arena, 1, sizeof **out);
    (*out)->pattern = keep_pattern(reader, value->valuestring);
    (*out)->options = options;
    LIST_PUSH(&rules->arena, rules->patterns, *out);
    return regex_check(*out, &reader->reason);
}

static bool read_patterns(struct value_reader *reader, const cJSON *value, struct patterns *out)
{
    out->count = item_count(value);
    out->items = arena_alloc(&reader->rules->arena, out->count, sizeof(struct regex *));
    const cJSON *item = first_item(value);
    for (size_t i = 0; i < out->count; i++, item = item->next)
        if (!read_pattern(reader, item, REGEX_NOCASE | REGEX_SPACED, &out->items[i]))
            return false;
    return true;
}

static bool read_choice_key(struct value_reader *reader, const cJSON *value, struct choice *out)
{
    static const char *const keys[] = {"when", "text", "language", "points"};
    const char **texts[] = {&out->when, &out->text, &out->language};
    int index = str_index(str_of(value->string), keys, COUNT_OF(keys));
    if (index < 0) {
        buf_printf(&reader->reason, "the key \"%s\" ", value->string);
        return refuse_word(reader, keys, COUNT_OF(keys));
    }
    if ((size_t)index < COUNT_OF(texts))
        return read_fact_text(reader, value, index == 0 ? FACTS_TESTED : FACTS_QUOTED,
                              texts[index]);
    return read_int(reader, value, MOST_POINTS, &out->points);
}

static bool read_choices(struct value_reader *reader, const cJSON *value, struct choices *out)
{
    out->count = item_count(value);
    out->items = arena_alloc(&reader->rules->arena, out->count, sizeof *out->items);
    const cJSON *item = first_item(value);
    for (size_t i = 0; i < out->count; i++, item = item->next) {
        if (!cJSON_IsObject(item)) {
            if (!read_fact_text(reader, item, FACTS_QUOTED, &out->items[i].text))
                return false;
            continue;
        }
        for (const cJSON *part = item->child; part; part = part->next)
            if (!read_choice_key(reader, part, &out->items[i]))
                return false;
    }
    return true;
}

static bool read_by_cause(struct value_reader *reader, const cJSON *value, double *numbers)
{
    if (!cJSON_IsObject(value))
        return refuse(reader, "must be an object such as {\"leak\": 80}");
    memset(numbers, 0, CAUSE_COUNT * sizeof *numbers);
    for (const cJSON *item = value->child; item; item = item->next) {
        int cause = str_index(str_of(item->string), cause_names, CAUSE_COUNT);
        if (cause < 0) {
            buf_printf(&reader->reason, "the cause \"%s\" ", item->string);
            return refuse_word(reader, cause_names, CAUSE_COUNT);
        }
        numbers[cause] = cJSON_GetNumberValue(item);
        if (!(fabs(numbers[cause]) <= 100))
            return refuse(reader, "must be a number no further than 100 from 0");
    }
    return true;
}

static bool read_curves(struct value_reader *reader, const cJSON *value, const char **out)
{
    if (!read_fact_text(reader, value, FACTS_TESTED, out))
        return false;
    struct term term;
    for (struct str rest = str_of(*out); condition_next(&rest, &term);)
        if (!curve_ends(term.values, &(double){0}, &(double){0}))
            return refuse(reader, "each must be a fact and two numbers, as in free_share=0.1..0.5");
    return true;
}

static bool read_lever(struct value_reader *reader, const cJSON *json, struct lever *lever)
{
    for (const cJSON *value = cJSON_IsObject(json) ? json->child : NULL; value;
         value = value->next) {
        const struct key *key = schema_find_key(lever_keys, value->string);
        if (!key) {
            buf_printf(&reader->reason, "\"%s\" is not a key of a lever", value->string);
            return false;
        }
        if (!value_read(reader, key, value, lever))
            return false;
    }
    return (lever->remedy && lever->setting) || refuse(reader, "each needs a remedy and a setting");
}

static bool read_levers(struct value_reader *reader, const cJSON *value, struct levers *out)
{
    out->count = item_count(value);
    out->items = arena_alloc(&reader->rules->arena, out->count, sizeof *out->items);
    const cJSON *item = first_item(value);
    for (size_t i = 0; i < out->count; i++, item = item->next)
        if (!read_lever(reader, item, &out->items[i]))
            return false;
    return true;
}

static bool read_word(struct value_reader *reader, const struct key *key, const cJSON *value,
                      void *member)
{
    _Static_assert(sizeof(enum phase) == sizeof(int), "every enum member is stored as an int");
    int index = str_index(str_of(cJSON_GetStringValue(value)), key->words, key->word_count);
    if (index < 0)
        return refuse_word(reader, key->words, key->word_count);
    memcpy(member, &index, sizeof index);
    return true;
}

bool value_read(struct value_reader *reader, const struct key *key, const cJSON *value, void *owner)
{
    void *member = (char *)owner + key->offset;
    switch (key->type) {
    case KEY_TEXT:
        return read_text(reader, value, member);
    case KEY_CONDITION:
        return read_fact_text(reader, value, FACTS_TESTED, member);
    case KEY_FACTS:
        return read_fact_text(reader, value, FACTS_DEFINED, member);
    case KEY_UNIT:
        return read_text(reader, value, member) &&
               (rule_unit_bytes(*(const char **)member) ||
                refuse(reader, "must be a unit such as bytes, KiB, MiB, GiB or 1e9"));
    case KEY_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || refuse(reader, "must be true or false");
    case KEY_INT:
        return read_int(reader, value, INT32_MAX, member);
    case KEY_WORD:
        return read_word(reader, key, value, member);
    case KEY_STRINGS:
        return read_strings(reader, value, member);
    case KEY_LITERALS:
        return read_literals(reader, value, member);
    case KEY_PATTERN:
        return read_pattern(reader, value, 0, member);
    case KEY_SQUEEZED_PATTERN:
        return read_pattern(reader, value, REGEX_NOCASE | REGEX_SPACED, member);
    case KEY_SQUEEZED_PATTERNS:
        return read_patterns(reader, value, member);
    case KEY_CHOICES:
        return read_choices(reader, value, member);
    case KEY_CAUSE_POINTS:
    case KEY_CAUSE_ODDS:
        return read_by_cause(reader, value, member);
    case KEY_CURVES:
        return read_curves(reader, value, member);
    case KEY_LEVERS:
        return read_levers(reader, value, member);
    }
    return false;
}
