#include "parser/log/container/dial_values.h"

#include "parser/log/text/prefix.h"
#include "parser/log/text/template.h"
#include "rules/loader/dials.h"

enum { MOST_GROUPS = 12, MOST_KEY_BYTES = 56, MOST_VALUE_BYTES = 160, MOST_VALUES_OF_ONE = 16 };

struct group {
    struct str name;
    int column; /* of a key in YAML; -1 for a brace */
};

struct reader {
    const struct rules *rules;
    struct evidence *evidence;
    int64_t line_number;
    struct str line;
    struct group groups[MOST_GROUPS];
    int depth;
    struct str opener; /* the key whose value is the next brace */
    struct dial_memory *memory;
    bool has_set_opener; /* this line has */
    bool may_tell;       /* this line does, or might with other digits or below other lines */
};

static bool is_in_key(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static struct str group_in_hand(const struct reader *reader, int above)
{
    int depth = reader->depth - above;
    return depth > 0 && depth <= MOST_GROUPS ? reader->groups[depth - 1].name : str_of("");
}

static void open_group(struct reader *reader, struct str name, int column)
{
    name = str_choice(name, "args|arguments|json|config|Config|kwargs|parameters|params") < 0
               ? name
               : str_of("");
    if (reader->depth++ < MOST_GROUPS)
        reader->groups[reader->depth - 1] = (struct group){name, column};
}

static void close_groups_from(struct reader *reader, int column)
{
    while (reader->depth > 0 && reader->depth <= MOST_GROUPS &&
           reader->groups[reader->depth - 1].column >= column)
        reader->depth--;
}

static bool is_plain(struct str value)
{
    size_t digits = 0;
    while (digits < value.len && (is_digit(value.ptr[digits]) || value.ptr[digits] == '.'))
        digits++;
    bool is_version = digits < value.len && str_count(value, '.') >= 2;
    return (digits && is_digit(value.ptr[0]) && (digits == value.len || is_version)) ||
           str_choice(value, "True|true|False|false|None|null") >= 0;
}

/* A model's config gives the type and the version with which its file was saved. */
static bool describes_file(const struct reader *reader, struct str key)
{
    return key.ptr > reader->line.ptr && key.ptr[-1] == '"' &&
           str_choice(key, "torch_dtype|dtype|transformers_version") >= 0;
}

static void record(struct reader *reader, const struct dial *dial, const char *name,
                   struct str value)
{
    struct evidence *evidence = reader->evidence;
    const char *latest = NULL;
    int count = 0;
    for (size_t i = 0; i < evidence->dials.count; i++) {
        if (evidence->dials.items[i].dial == dial &&
            strcmp(evidence->dials.items[i].name, name) == 0) {
            latest = evidence->dials.items[i].value;
            count++;
        }
    }
    bool is_flag = value.ptr == NULL;
    value = is_flag ? str_of("true") : value;
    if (count < MOST_VALUES_OF_ONE && evidence->dials.count < DIALS_MAX_VALUES &&
        !(latest && str_is(value, latest)))
        LIST_PUSH(&evidence->arena, evidence->dials,
                  (struct dial_value){dial,
                                      arena_copy(&evidence->arena, str_of(name)),
                                      arena_copy(&evidence->arena, value),
                                      {evidence->source, reader->line_number},
                                      is_flag});
}

/* A value with no pointer is a bare flag's. */
static void offer(struct reader *reader, struct str key, struct str value)
{
    struct str group = group_in_hand(reader, 0);
    /* A tracker wraps each one: "batch_size: {value: 8}". */
    if (str_is(key, "value")) {
        key = group;
        group = group_in_hand(reader, 1);
    }
    while (str_has(key, "."))
        group = str_cut(&key, '.');
    const struct dial *dial = key.len > MOST_KEY_BYTES ? NULL : dial_of(reader->rules, group, key);
    reader->may_tell |= dial || str_has_digit(group) || str_has_digit(key);
    if (!dial || (value.ptr && !(dial->is_text ? value.len > 0 : is_plain(value))) ||
        describes_file(reader, key))
        return;
    char name[2 * MOST_KEY_BYTES + 2];
    size_t group_bytes = MIN(group.len, MOST_KEY_BYTES);
    memcpy(name, group.ptr, group_bytes);
    name[group_bytes] = '.';
    char *own = name + group_bytes + (group_bytes > 0);
    memcpy(own, key.ptr, key.len);
    own[key.len] = '\0';
    record(reader, dial, name, value);
}

static struct str value_at(struct str rest)
{
    rest = str_trim(str_slice(rest, 0, MOST_VALUE_BYTES));
    if (str_starts(rest, "[]"))
        return str_of("None");
    rest = str_from(rest, str_starts(rest, "["));
    rest = str_from(rest, str_starts(rest, "<"));
    if (rest.len && is_quote(rest.ptr[0])) {
        char quote = rest.ptr[0];
        rest = str_from(rest, 1);
        return rest.len && rest.ptr[0] == quote ? str_of("None") : str_cut(&rest, quote);
    }
    size_t len = 0;
    while (len < rest.len && !is_space(rest.ptr[len]) && !strchr(",;(){}[]\"'", rest.ptr[len]))
        len++;
    bool is_call = len < rest.len && rest.ptr[len] == '(';
    return str_slice(rest, 0, is_call ? 0 : len - (len && rest.ptr[len - 1] == ':'));
}

/* "[INFO] Batch Size (device):" has a key of several words. Empty if the words begin mid-sentence.
 */
static struct str phrase_before(struct str line, size_t end)
{
    size_t start = end;
    while (start > 0 && end - start < MOST_KEY_BYTES &&
           (is_letter(line.ptr[start - 1]) || strchr(" ()", line.ptr[start - 1])))
        start--;
    bool begins = start == 0 || (strchr("]>-|*", line.ptr[start - 1]) && line.ptr[start] == ' ');
    if (!begins) {
        size_t prefix_bytes = line.len - prefix_peel(line).text.len;
        start = prefix_bytes >= start ? prefix_bytes : end;
    }
    struct str phrase = str_trim(str_slice(line, start, end));
    return str_has(phrase, " ") && str_count(phrase, ' ') < 5 &&
                   str_count(phrase, '(') == str_count(phrase, ')')
               ? phrase
               : str_of("");
}

static void read_pair(struct reader *reader, size_t sign_at, size_t value_from)
{
    struct str line = reader->line;
    size_t end = sign_at;
    while (end > 0 && (line.ptr[end - 1] == ' ' || is_quote(line.ptr[end - 1])))
        end--;
    size_t start = end;
    while (start > 0 && end - start <= 2 * (size_t)MOST_KEY_BYTES && is_in_key(line.ptr[start - 1]))
        start--;
    struct str key = str_slice(line, start, end);
    struct str rest = str_trim(str_from(line, value_from));
    if (key.len && is_digit(key.ptr[0]))
        return;
    while (str_starts(key, "-"))
        key = str_from(key, 1);
    bool leads = start < MOST_VALUE_BYTES && str_trim(str_slice(line, 0, start)).len == 0 &&
                 line.ptr[sign_at] == ':';
    if (leads)
        close_groups_from(reader, (int)start);
    if (leads && rest.len == 0)
        open_group(reader, key, (int)start);
    reader->opener = key;
    reader->has_set_opener = true;
    struct str phrase =
        line.ptr[value_from - 1] == ' ' || str_starts(str_from(line, value_from), " ")
            ? phrase_before(line, end)
            : str_of("");
    if (rest.len && rest.ptr[0] != '{')
        offer(reader, phrase.len ? phrase : key, value_at(rest));
}

/* --batch-size 8, or --fp16 alone. The form with = is a pair. */
static void read_flag(struct reader *reader, size_t at)
{
    struct str rest = str_from(reader->line, at + strlen("--"));
    size_t len = 0;
    while (len < rest.len && len <= MOST_KEY_BYTES && is_in_key(rest.ptr[len]))
        len++;
    struct str key = str_slice(rest, 0, len);
    rest = str_from(rest, len);
    if (len == 0 || !is_letter(key.ptr[0]) || str_starts(rest, "="))
        return;
    while (rest.len && (is_quote(rest.ptr[0]) || rest.ptr[0] == ',' || rest.ptr[0] == ' '))
        rest = str_from(rest, 1);
    bool is_bare = rest.len == 0 || strchr("-\\]", rest.ptr[0]);
    offer(reader, key, is_bare ? (struct str){NULL, 0} : value_at(rest));
}

static size_t read_sign(struct reader *reader, size_t at)
{
    struct str rest = str_from(reader->line, at);
    size_t len = 1;
    if (rest.ptr[0] == '{') {
        bool is_named =
            at > 1 && strchr(":=", str_trim(str_slice(reader->line, at - 2, at)).ptr[0]);
        reader->may_tell |= is_named && !reader->has_set_opener;
        open_group(reader, is_named ? reader->opener : str_of(""), -1);
    } else if (rest.ptr[0] == '}') {
        close_groups_from(reader, 0);
        reader->depth -= reader->depth > 0;
    } else if (str_starts(rest, "--") && (at == 0 || !is_in_key(rest.ptr[-1]))) {
        read_flag(reader, at);
    } else if (rest.ptr[0] == ':' || rest.ptr[0] == '=' || str_starts(rest, "...")) {
        while (len < rest.len && rest.ptr[len] == rest.ptr[0])
            len++;
        read_pair(reader, at, at + len);
    }
    return len;
}

/* Code, a printed tensor and advice all have the form of settings, and are none. */
static bool states_nothing(struct str line)
{
    return str_has(line, "rror") || str_has(line, "out of memory") || str_has(line, "ensor(") ||
           str_has(line, "array(") || str_has(line, "shape=") || str_has(line, "Warning") ||
           str_has(line, "WARN");
}

/* Returns whether it names a frame, whose code is on the next line. */
NOT_INLINE static bool read_line(struct reader *reader, bool is_code)
{
    static const bool is_sign[256] = {
        ['{'] = true, ['}'] = true, ['-'] = true, [':'] = true, ['='] = true, ['.'] = true};
    struct str line = reader->line;
    bool is_dump = line.len > 2 * (size_t)MOST_VALUE_BYTES && str_count(line, ',') > MOST_GROUPS &&
                   !str_has(line, "out of memory");
    if (is_dump || !(is_code || states_nothing(line))) {
        if (line.len && !is_space(line.ptr[0]))
            close_groups_from(reader, 0);
        for (size_t at = 0; at < line.len;)
            at += is_sign[(unsigned char)line.ptr[at]] ? read_sign(reader, at) : 1;
    }
    return str_has(line, "File \"");
}

/* The same for a line in no group, which is most often progress of a template that tells nothing.
 */
static bool read_line_unless_idle(struct reader *reader, uint64_t hash)
{
    struct str line = reader->line;
    struct idle_line *idle = &reader->memory->idle_lines[template_index(hash, DIALS_IDLE_BITS)];
    if (idle->template_hash == hash) {
        if (idle->sets_opener)
            reader->opener = str_slice(str_from(line, idle->opener.at), 0, idle->opener.len);
        return false;
    }
    reader->may_tell = reader->has_set_opener = false;
    bool names_frame = read_line(reader, false);
    bool sets_opener = reader->has_set_opener;
    if (!names_frame && !reader->may_tell && reader->depth == 0)
        *idle = (struct idle_line){hash, sets_opener,
                                   line_part_of(line.ptr, sets_opener ? reader->opener : line)};
    return names_frame;
}

/* Takes the next line, and gives its template. The filter has found most already. */
static inline uint64_t take_line(struct reader *reader, const struct log_block *head,
                                 const struct known_line **next, size_t start)
{
    const struct known_line *end = LIST_END(head->found.lines);
    while (*next < end && (*next)->offset < start)
        ++*next;
    if (*next < end && (*next)->offset == start) {
        reader->line = (struct str){head->text + start, (*next)->len};
        return (*next)++->template_hash;
    }
    struct str text = {head->text, head->len};
    reader->line = str_slice(text, start, line_end(text, start));
    return template_hash_of(reader->line);
}

void dial_values_read(const struct rules *rules, const struct log_block *head,
                      struct dial_memory *memory, struct evidence *evidence)
{
    struct reader reader = {.rules = rules,
                            .evidence = evidence,
                            .memory = memory,
                            .line_number = evidence->lines + 1,
                            .opener = str_of("")};
    const struct known_line *known = head->found.lines.items;
    bool is_code = false;
    for (size_t at = 0; at < head->len;) {
        if (is_line_break(head->text[at])) {
            reader.line_number += head->text[at++] == '\n';
            continue;
        }
        uint64_t hash = take_line(&reader, head, &known, at);
        at += reader.line.len;
        if (at < head->len || head->is_last)
            is_code = is_code || reader.depth > 0 || reader.line.len > TEMPLATE_LONGEST_BYTES
                          ? read_line(&reader, is_code)
                          : read_line_unless_idle(&reader, hash);
    }
    evidence->dials_end_line = head->is_last ? INT64_MAX : reader.line_number;
}
