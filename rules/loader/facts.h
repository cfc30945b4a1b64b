/* The facts about a job, as typed members for the analyzers and by name for the rules. */
#ifndef WHYOOM_RULES_LOADER_FACTS_H
#define WHYOOM_RULES_LOADER_FACTS_H

#include "base/list.h"
#include "base/size.h"

/* Who states a fact. The higher wins, and any of them wins over what the analyzers work out. Among
 * frames the outermost wins, as an application does over its library; among files, the first. */
enum witness { WITNESS_FRAME, WITNESS_OTHER_FILE, WITNESS_OWN_LOG, WITNESS_MESSAGE };

/* A fact in the input's words. It may be one of a site's own, which has no member. */
struct statement {
    const char *name;
    const char *value;
    uint32_t name_bytes;
    enum witness witness;
};

/* Zeroed but for the arena, it knows nothing. */
struct facts { /* NOLINT(clang-analyzer-optin.performance.Padding): ordered for the reader */
    struct arena *arena;
    LIST(struct statement) statements;
#define TOPIC(title)
#define FLAG(name, meaning) bool name;
#define NAMED_FLAG(member, name, meaning) bool member;
#define COUNT(name, meaning) int64_t name;
#define RATIO(name, meaning) double name;
#define SIZE(name, meaning) struct figure name;
#define TEXT(name, meaning) const char *name;
#define WORD(name, words, meaning) const char *name;
#include "rules/loader/facts.def"
};

enum fact_type { FACT_TOPIC, FACT_FLAG, FACT_COUNT, FACT_RATIO, FACT_SIZE, FACT_TEXT, FACT_WORD };

struct fact {
    const char *name; /* of a topic: its title */
    enum fact_type type;
    size_t offset;
    const char *words; /* "a|b", of a FACT_WORD */
    const char *meaning;
};

/* Ends with a NULL name. */
extern const struct fact fact_table[];
/* NULL if none is declared. */
const struct fact *fact_find(struct str name);

/* Whether it is a setting, which one attempt may have and the next lack. */
bool fact_is_per_attempt(const char *name);

/* Sets the member too, if the fact has one. The texts are borrowed. */
void facts_state(struct facts *facts, enum witness witness, const char *name, const char *value);
/* From words such as "stack=hf checkpointing". */
void facts_state_words(struct facts *facts, enum witness witness, const char *words);

/* As a rule sees it: "true", "8", "1.50 GiB". NULL if it is not known. */
const char *facts_text(const struct facts *facts, struct str name);
/* Whether it has a text, other than "false". */
bool facts_hold(const struct facts *facts, struct str name);

/* A ratio, a count, or the bytes of a size. NaN if it is not known. */
double facts_number(const struct facts *facts, struct str name);

/* Whether a word, which may be NULL, is one of "a|b". */
bool word_is(const char *word, const char *alternatives);

#endif
