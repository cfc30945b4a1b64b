#include "report/redact/sanitize.h"

#include <string.h>

#include "base/json.h"
#include "base/lanes.h"
#include "base/text.h"
#include "report/redact/mask.h"

struct sanitizer {
    struct buf text;
    struct identities learned;
    struct str harmless[16]; /* the latest of some lengths */
    bool redact;
};

/* Where a log's own line stands, possibly cut short. */
static const char *const quote_keys[] = {"text", "message", "code", "mark"};
/* Where the words are ours, so that a user who is called "leak" or "adam" does not change them. */
static const char *const vocabulary_keys[] = {
    "status",   "signature", "format", "certainty", "framework", "memory",           "role",
    "kind",     "derived",   "onset",  "cause",     "phase",     "onset_confidence", "id",
    "basis",    "quantity",  "axis",   "trend",     "at",        "cause_confidence", "remedies",
    "ruled_out"};

static bool is_plain_ascii(struct str text)
{
    size_t at = 0;
    while (at + sizeof(lanes) <= text.len &&
           !lanes_any((lanes)((lanes)(lanes_load(text.ptr + at) - ' ') > '~' - ' ')))
        at += sizeof(lanes);
    while (at < text.len && text.ptr[at] >= ' ' && text.ptr[at] <= '~')
        at++;
    return at == text.len;
}

/* A run names its files again and again. */
static bool is_plainly_harmless(struct sanitizer *sanitizer, struct str text)
{
    struct str *latest = &sanitizer->harmless[text.len % COUNT_OF(sanitizer->harmless)];
    if (sanitizer->redact || str_equal(text, *latest))
        return !sanitizer->redact;
    if (!is_plain_ascii(text) || may_hold_secret(text))
        return false;
    *latest = text;
    return true;
}

/* NULL if it stays as it is. */
NOT_INLINE static const char *sanitized(struct sanitizer *sanitizer, const char *string,
                                        const char *key_name)
{
    struct str key = str_of(key_name);
    buf_resize(&sanitizer->text, 0);
    bool has_lines = str_choice(key, "snippet|mended|diff") >= 0;
    struct str rest = str_of(string);
    /* A diff keeps its script's line ends. */
    for (size_t at; has_lines && (at = str_find(rest, "\r\n")) != STR_NOT_FOUND;
         rest = str_from(rest, at + 1))
        text_add_printable(&sanitizer->text, str_slice(rest, 0, at), true);
    text_add_printable(&sanitizer->text, rest, has_lines);
    mask_secrets(&sanitizer->text, str_index(key, quote_keys, COUNT_OF(quote_keys)) >= 0);
    if (sanitizer->redact) {
        mask_paths(&sanitizer->text, str_choice(key, "name|source|file|program") >= 0,
                   &sanitizer->learned);
        mask_identities(&sanitizer->text, &sanitizer->learned);
    }
    return str_is(buf_str(&sanitizer->text), string) ? NULL : buf_str(&sanitizer->text).ptr;
}

static void sanitize_tree(struct sanitizer *sanitizer, cJSON *value)
{
    const char *text = NULL;
    if (value->string && !(value->type & cJSON_StringIsConst) &&
        !is_plainly_harmless(sanitizer, str_of(value->string)) &&
        (text = sanitized(sanitizer, value->string, ""))) {
        cJSON_free(value->string);
        value->string = memcpy(cJSON_malloc(strlen(text) + 1), text, strlen(text) + 1);
    }
    if (value->valuestring && !is_plainly_harmless(sanitizer, json_text_of(value)) &&
        (text = sanitized(sanitizer, value->valuestring, value->string)))
        json_set_string(value, text);
    for (cJSON *item = value->type & JSON_HOLDS_ROWS ? NULL : value->child; item; item = item->next)
        if (item->valuestring || item->child || !(item->type & cJSON_StringIsConst))
            sanitize_tree(sanitizer, item);
}

static void mask_learned_in_tree(struct sanitizer *sanitizer, cJSON *value)
{
    /* A remedy that has a place holds the user's own path and code. */
    for (cJSON *remedy = str_is(str_of(value->string), "remedies") ? value->child : NULL; remedy;
         remedy = remedy->next) {
        cJSON *at = json_get(remedy, "at");
        for (cJSON *part = at ? at->child : NULL; part; part = part->next)
            mask_learned_in_tree(sanitizer, part);
        if (at && json_get(remedy, "snippet"))
            mask_learned_in_tree(sanitizer, json_get(remedy, "snippet"));
    }
    if (str_index(str_of(value->string), vocabulary_keys, COUNT_OF(vocabulary_keys)) >= 0)
        return;
    if (cJSON_IsString(value)) {
        buf_resize(&sanitizer->text, 0);
        buf_puts(&sanitizer->text, value->valuestring);
        mask_learned(&sanitizer->text, &sanitizer->learned,
                     str_choice(str_of(value->string), "name|source|text|message") >= 0);
        json_set_string(value, sanitizer->text.ptr);
    }
    for (cJSON *item = value->child; item; item = item->next)
        mask_learned_in_tree(sanitizer, item);
}

void sanitize_json(cJSON *value, bool redact)
{
    struct sanitizer sanitizer = {.redact = redact};
    if (redact) {
        mask_fields(json_get(value, "job"),
                    &sanitizer.learned); /* first: only so many are followed */
        mask_fields(value, &sanitizer.learned);
    }
    sanitize_tree(&sanitizer, value);
    if (sanitizer.learned.names.count)
        mask_learned_in_tree(&sanitizer, value);
    buf_free(&sanitizer.text);
    arena_free(&sanitizer.learned.arena);
}

static bool has_diff_with(const cJSON *value, uint64_t letters)
{
    if (cJSON_IsString(value) && str_is(str_of(value->string), "diff"))
        return str_hash_letters(STR_HASH_START, str_of(value->valuestring)) == letters;
    for (const cJSON *item = value ? value->child : NULL; item; item = item->next)
        if (has_diff_with(item, letters))
            return true;
    return false;
}

/* Making a text printable changes none of its letters. Masking does. */
bool sanitize_spared_patch(const cJSON *run, const char *patch)
{
    struct str diff = str_from(str_of(patch), str_find(str_of(patch), "--- a/"));
    return has_diff_with(run, str_hash_letters(STR_HASH_START, diff));
}
