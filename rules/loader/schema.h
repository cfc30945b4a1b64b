/* The rule file format as tables, from which rules are loaded, checked and documented. */
#ifndef WHYOOM_RULES_LOADER_SCHEMA_H
#define WHYOOM_RULES_LOADER_SCHEMA_H

#include "rules/loader/model.h"

enum { RULE_FORMAT_VERSION = 1, SHORTEST_LITERAL_BYTES = 3 };

enum key_type {
    KEY_TEXT,
    KEY_CONDITION,
    KEY_FACTS,
    KEY_UNIT,
    KEY_BOOL,
    KEY_INT,
    KEY_WORD,
    KEY_STRINGS,
    KEY_LITERALS,
    KEY_PATTERN,
    KEY_SQUEEZED_PATTERN,
    KEY_SQUEEZED_PATTERNS,
    KEY_CHOICES,
    KEY_CAUSE_POINTS,
    KEY_CAUSE_ODDS,
    KEY_CURVES,
    KEY_LEVERS
};

struct key {
    const char *name;
    enum key_type type;
    bool required;
    size_t offset;
    const char *member;
    const char *meaning;
    const char *const *words; /* for KEY_WORD */
    size_t word_count;
};

struct section_schema {
    const char *name;
    size_t rule_bytes;
    const char *rule_type;
    const struct key *keys; /* ended by a NULL name */
};

extern const struct key common_keys[];
extern const struct key lever_keys[];
extern const struct section_schema section_schemas[SECTION_COUNT];
extern const char *const effect_names[EFFECT_COUNT];

/* NULL if there is none. */
const struct key *schema_find_key(const struct key *keys, const char *name);

#endif
