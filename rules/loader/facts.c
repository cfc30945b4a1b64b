#include "rules/loader/facts.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>

#define CAUSE_WORDS                                                                                \
    "batch-too-large|model-too-large|oversized-request|input-spike|eval-with-grad|leak|"           \
    "fragmentation|other-process|outside-allocator|memory-limit|kv-cache|host-memory"

#define SETTINGS_TOPIC "The settings"

#define AT(member) offsetof(struct facts, member)
const struct fact fact_table[] = {
#define TOPIC(title) {title, FACT_TOPIC, 0, NULL, NULL},
#define FLAG(name, meaning) {#name, FACT_FLAG, AT(name), NULL, meaning},
#define NAMED_FLAG(member, name, meaning) {name, FACT_FLAG, AT(member), NULL, meaning},
#define COUNT(name, meaning) {#name, FACT_COUNT, AT(name), NULL, meaning},
#define RATIO(name, meaning) {#name, FACT_RATIO, AT(name), NULL, meaning},
#define SIZE(name, meaning) {#name, FACT_SIZE, AT(name), NULL, meaning},
#define TEXT(name, meaning) {#name, FACT_TEXT, AT(name), NULL, meaning},
#define WORD(name, words, meaning) {#name, FACT_WORD, AT(name), words, meaning},
#include "rules/loader/facts.def"
    {0},
};

/* The same facts, hashed: every start and every diagnosis looks up about a thousand names. */
enum { NAME_BITS = 11 };
static const struct fact *by_name[1 << NAME_BITS];
_Static_assert(4 * COUNT_OF(fact_table) <= COUNT_OF(by_name), "the table is too full");

static const struct fact **slot_for(struct str name)
{
    const uint8_t *bytes = (const uint8_t *)name.ptr;
    uint32_t sample = name.len ? (uint32_t)name.len << 24 | (uint32_t)bytes[0] << 16 |
                                     (uint32_t)bytes[name.len / 2] << 8 | bytes[name.len - 1]
                               : 0;
    size_t at = sample * 0x9E3779B1U >> (32 - NAME_BITS);
    while (by_name[at] && !str_is_name(name, by_name[at]->name))
        at = (at + 1) % COUNT_OF(by_name);
    return &by_name[at];
}

static void hash_names(void)
{
    for (const struct fact *fact = fact_table; fact->name; fact++)
        if (fact->type != FACT_TOPIC)
            *slot_for(str_of(fact->name)) = fact;
}

const struct fact *fact_find(struct str name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_names);
    return *slot_for(name);
}

bool fact_is_per_attempt(const char *name)
{
    const struct fact *fact = fact_find(str_of(name));
    while (fact && fact->type != FACT_TOPIC)
        fact--;
    return fact && strcmp(fact->name, SETTINGS_TOPIC) == 0;
}

static struct statement *find_statement(const struct facts *facts, struct str name)
{
    for (struct statement *statement = facts->statements.items, *end = LIST_END(facts->statements);
         statement < end; statement++)
        if (statement->name_bytes == name.len && str_is_name(name, statement->name))
            return statement;
    return NULL;
}

static void set_member(struct facts *facts, const struct fact *fact, const char *value)
{
    void *member = (char *)facts + fact->offset;
    int64_t count = 0;
    if (fact->type == FACT_FLAG)
        *(bool *)member = !str_is(str_of(value), "false");
    else if (fact->type == FACT_COUNT)
        *(int64_t *)member = str_to_int(str_of(value), &count) ? MIN(count, SIZE_LARGEST_BYTES) : 0;
    else if (fact->type == FACT_RATIO)
        str_to_double(str_of(value), member);
    else if (fact->type == FACT_SIZE)
        *(struct figure *)member = size_parse(str_of(value), 0);
    else
        *(const char **)member = value;
}

void facts_state(struct facts *facts, enum witness witness, const char *name, const char *value)
{
    struct statement statement = {name, value, (uint32_t)strlen(name), witness};
    struct statement *earlier = find_statement(facts, str_of(name));
    if (earlier && earlier->witness >= witness)
        return;
    if (earlier)
        *earlier = statement;
    else
        LIST_PUSH(facts->arena, facts->statements, statement);
    const struct fact *fact = fact_find(str_of(name));
    if (fact)
        set_member(facts, fact, value);
}

void facts_state_words(struct facts *facts, enum witness witness, const char *words)
{
    struct str rest = str_of(words);
    for (struct str word = str_word(&rest); word.len; word = str_word(&rest)) {
        const char *name = arena_copy(facts->arena, str_cut(&word, '='));
        facts_state(facts, witness, name, word.len ? arena_copy(facts->arena, word) : "true");
    }
}

static const char *member_text(const struct facts *facts, const struct fact *fact)
{
    const void *member = (const char *)facts + fact->offset;
    const int64_t *count = member;
    const double *ratio = member;
    const struct figure *size = member;
    switch (fact->type) {
    case FACT_FLAG:
        return *(const bool *)member ? "true" : NULL;
    case FACT_COUNT:
        return *count > 0 ? arena_printf(facts->arena, "%" PRId64, *count) : NULL;
    case FACT_RATIO:
        return *ratio > 0 ? arena_printf(facts->arena, "%.0f%%", *ratio * 100) : NULL;
    case FACT_SIZE:
        return known(*size) ? arena_printf(facts->arena, "%s", size_format(size->bytes).text)
                            : NULL;
    default:
        return *(const char *const *)member;
    }
}

const char *facts_text(const struct facts *facts, struct str name)
{
    const struct statement *statement = find_statement(facts, name);
    if (statement)
        return statement->value;
    const struct fact *fact = fact_find(name);
    return fact ? member_text(facts, fact) : NULL;
}

bool facts_hold(const struct facts *facts, struct str name)
{
    const struct statement *statement = find_statement(facts, name);
    const struct fact *fact = statement ? NULL : fact_find(name);
    const void *member = (const char *)facts + (fact ? fact->offset : 0);
    if (fact && fact->type == FACT_COUNT)
        return *(const int64_t *)member > 0;
    if (fact && (fact->type == FACT_RATIO || fact->type == FACT_SIZE))
        return !isnan(facts_number(facts, name));
    const char *text = statement ? statement->value : fact ? member_text(facts, fact) : NULL;
    return text && strcmp(text, "false") != 0;
}

double facts_number(const struct facts *facts, struct str name)
{
    const struct fact *fact = fact_find(name);
    const void *member = (const char *)facts + (fact ? fact->offset : 0);
    const struct figure *size = member;
    const double *ratio = member;
    double number = 0;
    if (fact && fact->type == FACT_SIZE)
        return known(*size) ? (double)size->bytes : NAN;
    if (fact && fact->type == FACT_RATIO)
        return *ratio > 0 ? *ratio : NAN;
    return str_to_double(str_of(facts_text(facts, name)), &number) ? number : NAN;
}

bool word_is(const char *word, const char *alternatives)
{
    return word && str_choice(str_of(word), alternatives) >= 0;
}
