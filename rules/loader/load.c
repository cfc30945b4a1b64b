/* Rule files into the model. A rule with a known id changes only the keys that it gives. */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "rules/loader/stack_keys.h"
#include "rules/loader/value.h"

/* Far above any hand-written file; they bound the time that a stray one can take. */
enum { RULE_FILE_MAX_BYTES = 4 * 1024 * 1024, SECTION_MAX_RULES = 2000 };

static atomic_size_t editions;

/* Its place in the section; NULL if there is none. */
static struct rule **find_rule(const struct rules *rules, enum section section, const char *id)
{
    for (size_t i = 0; i < rules_count(rules, section); i++)
        if (same_name(rules->sections[section].items[i]->id, id))
            return &rules->sections[section].items[i];
    return NULL;
}

const void *rules_find(const struct rules *rules, enum section section, const char *id)
{
    struct rule **found = find_rule(rules, section, id);
    return found ? *found : NULL;
}

bool layout_may_fit(const struct layout *layout, struct str path)
{
    for (size_t i = 0; i < layout->literals.count; i++)
        if (str_has(path, layout->literals.items[i]))
            return true;
    return layout->literals.count == 0;
}

int64_t rule_unit_bytes(const char *unit)
{
    return !unit ? 1 : strcmp(unit, "1e9") == 0 ? 1000000000 : size_unit(str_of(unit));
}

/* These return the key at fault, with the reason in the reader, or NULL. */
static const char *read_keys(struct value_reader *reader, const struct key *keys, const cJSON *json,
                             struct rule *rule)
{
    reader->rule = rule;
    for (const cJSON *value = json->child; value; value = value->next) {
        const struct key *key = schema_find_key(keys, value->string);
        key = key ? key : schema_find_key(common_keys, value->string);
        if (!key)
            buf_puts(&reader->reason, "is not a key of this section");
        if (!key || !value_read(reader, key, value, rule))
            return value->string;
    }
    if (reader->site_file && (json_get(json, "match") || json_get(json, "no_match")))
        rule->examples_file = reader->site_file;
    return NULL;
}

static const char *read_rule(struct value_reader *reader, enum section section, const cJSON *json)
{
    struct rules *rules = reader->rules;
    const struct section_schema *schema = &section_schemas[section];
    const char *id = json_string(json, "id");
    if (!id || !id[0] || rules_count(rules, section) == SECTION_MAX_RULES) {
        buf_puts(&reader->reason,
                 id && id[0] ? "is past the limit of 2000 rules a section" : "is missing");
        return "id";
    }
    reader->facts.rule_id = id;
    struct rule **known = find_rule(rules, section, id);
    if (section == SECTION_SETTINGS && (json_get(json, "name") || !known))
        fact_check_text(&reader->facts, FACTS_DEFINED,
                        json_get(json, "name") ? json_string(json, "name") : id);
    struct rule *rule = arena_alloc(&rules->arena, 1, schema->rule_bytes);
    if (known) {
        *known = memcpy(rule, *known, schema->rule_bytes); /* a built-in one is a constant */
        if (section == SECTION_LAYOUTS && json_get(json, "path"))
            ((struct layout *)rule)->literals.count = 0; /* they were those of the old path */

        return read_keys(reader, schema->keys, json, rule);
    }
    const char *bad_key = read_keys(reader, schema->keys, json, rule);
    for (const struct key *key = schema->keys; key->name && !bad_key; key++) {
        if (key->required && !json_get(json, key->name)) {
            buf_puts(&reader->reason, "is missing");
            bad_key = key->name;
        }
    }
    if (!bad_key)
        LIST_PUSH(&rules->arena, rules->sections[section], rule);
    return bad_key;
}

static bool read_section(struct value_reader *reader, const cJSON *list, struct buf *error)
{
    int section = 0;
    while (section < SECTION_COUNT && strcmp(section_schemas[section].name, list->string) != 0)
        section++;
    if (section == SECTION_COUNT || !cJSON_IsArray(list)) {
        buf_printf(error, "\"%s\": must be a list, named one of:", list->string);
        for (section = 0; section < SECTION_COUNT; section++)
            buf_printf(error, " %s", section_schemas[section].name);
        return false;
    }
    size_t index = 0;
    for (const cJSON *json = list->child; json; json = json->next, index++) {
        const char *bad_key = read_rule(reader, (enum section)section, json);
        if (bad_key) {
            const char *id = json_string(json, "id");
            buf_printf(error, "%s[%zu] (%s), \"%s\": %s", list->string, index, id ? id : "no id",
                       bad_key, reader->reason.ptr);
            return false;
        }
    }
    return true;
}

static bool read_document(struct value_reader *reader, const cJSON *root, struct buf *error)
{
    int64_t version = json_int(root, "format", json_get(root, "format") ? 0 : RULE_FORMAT_VERSION);
    if (!cJSON_IsObject(root) || version != RULE_FORMAT_VERSION) {
        buf_printf(error, "top level: must be an object with \"format\": %d", RULE_FORMAT_VERSION);
        return false;
    }
    for (const cJSON *list = root->child; list; list = list->next)
        if (strcmp(list->string, "format") != 0 && !read_section(reader, list, error))
            return false;
    return true;
}

static bool add_document(struct value_reader *reader, const char *name, const cJSON *root,
                         struct buf *error)
{
    struct buf fault = {0};
    reader->rules->edition = ++editions;
    reader->facts = (struct fact_check){.rules = reader->rules, .site_file = reader->site_file};
    bool ok = read_document(reader, root, &fault);
    if (ok && json_get(root, "stacks"))
        stack_keys_make(reader->rules);
    if (ok)
        fact_check_finish(&reader->facts, name, &reader->rules->warnings);
    else
        buf_printf(error, "%s: %s", name, fault.ptr);
    buf_free(&fault);
    buf_free(&reader->reason);
    return ok;
}

bool rules_add_text(struct rules *rules, const char *name, struct str json, struct buf *error)
{
    struct value_reader reader = {
        .rules = rules,
        .site_file = rules->is_sites ? arena_copy(&rules->arena, str_of(name)) : NULL};
    size_t parsed = 0;
    cJSON *root = json_parse(json, &parsed);
    bool ok = root && str_trim(str_from(json, parsed)).len == 0;
    if (!ok)
        buf_printf(error, "%s: line %zu: not valid JSON", name,
                   str_count(str_slice(json, 0, parsed), '\n') + 1);
    ok = ok && add_document(&reader, name, root, error);
    cJSON_Delete(root);
    return ok;
}

static bool add_file(struct rules *rules, const char *path, struct buf *error)
{
    struct buf json = {0};
    bool ok = buf_read_file(&json, path, RULE_FILE_MAX_BYTES);
    if (!ok)
        buf_printf(error, "%s: %s", path,
                   errno == EFBIG    ? "over the limit of 4 MiB"
                   : errno == EISDIR ? "the folder holds no .json file"
                                     : strerror(errno));
    ok = ok && rules_add_text(rules, path, buf_str(&json), error);
    buf_free(&json);
    return ok;
}

bool rules_add_path(struct rules *rules, const char *path, struct buf *error)
{
    struct buf pattern = {0};
    for (const char *c = path; *c; c++)
        buf_printf(&pattern, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
    buf_puts(&pattern, "/*.json");
    glob_t found = {0};
    bool ok = glob(pattern.ptr, 0, NULL, &found) == 0 || add_file(rules, path, error);
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = add_file(rules, found.gl_pathv[i], error);
    globfree(&found);
    buf_free(&pattern);
    return ok;
}

struct rules *rules_new(const struct rules *base)
{
    struct rules *rules = xcalloc(1, sizeof *rules);
    rules->is_sites = base != NULL;
    rules->edition = ++editions;
    rules->known_dials = arena_alloc(&rules->arena, RULES_KNOWN_DIALS, sizeof *rules->known_dials);
    for (enum section section = 0; base && section < SECTION_COUNT; section++)
        for (size_t i = 0; i < rules_count(base, section); i++)
            LIST_PUSH(&rules->arena, rules->sections[section], base->sections[section].items[i]);
    if (base)
        rules->stack_keys = base->stack_keys;
    return rules;
}

struct str rules_warnings(const struct rules *rules)
{
    return buf_str(&rules->warnings);
}

void rules_free(struct rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->patterns.count; i++)
        regex_free(rules->patterns.items[i]);
    buf_free(&rules->warnings);
    arena_free(&rules->arena);
    free(rules);
}
