/* The rules as loaded. schema.c ties each member to its JSON key and says what it means. */
#ifndef WHYOOM_RULES_LOADER_MODEL_H
#define WHYOOM_RULES_LOADER_MODEL_H

#include "base/buf.h"
#include "base/list.h"
#include "base/search/regex.h"
#include "rules/loader/rules.h"
#include "rules/loader/vocabulary.h"

struct strings {
    const char **items;
    size_t count;
};

struct patterns {
    struct regex **items;
    size_t count;
};

/* A text that applies under a condition: see conditions.h. */
struct choice {
    const char *when;
    const char *text;
    const char *language;
    int points;
};

struct choices {
    struct choice *items;
    size_t count;
};

/* Opens every kind of rule. */
struct rule {
    const char *id;
    const char *about;
    struct strings match;
    struct strings no_match;
    bool minds_digits;         /* some pattern of it tells one digit from another */
    const char *examples_file; /* the site's file that last gave it examples; NULL if none did */
};

enum effect {
    EFFECT_FAILURE,
    EFFECT_LOGGED,
    EFFECT_CAUGHT,
    EFFECT_DETAIL,
    EFFECT_RETRY,
    EFFECT_FINISHED,
    EFFECT_BOUNDARY,
    EFFECT_PRESSURE,
    EFFECT_LOOKALIKE,
    EFFECT_HARMLESS,
    EFFECT_COUNT
};

struct wording {
    struct rule rule;
    struct strings literals;
    struct regex *pattern;
    struct regex *line_pattern;
    struct patterns fields;
    enum effect effect;
    enum framework framework;
    enum memory memory;
    enum phase phase;
    bool possible;
    const char *unit;
    const char *runtime;
    const char *facts;
    double causes[CAUSE_COUNT];
};

struct frame_rule {
    struct rule rule;
    struct strings files;
    struct strings functions;
    struct strings code;
    enum phase phase;
    bool weak;
    const char *operation;
    const char *tensor;
    const char *facts;
};

struct gauge {
    struct rule rule;
    struct strings literals;
    struct regex *pattern;
    const char *label;
    const char *unit;
    enum memory memory;
    enum quantity quantity;
    enum window window;
    bool counts_down;
    bool in_rows;
    bool ignore;
};

struct setting_rule {
    struct rule rule;
    struct strings literals;
    struct regex *pattern;
    const char *name;
    const char *value;
    bool at_start;
    const char *key; /* of a stack's setting, which has no pattern: as stack_keys.h has it */
};

struct card {
    struct rule rule;
    struct regex *pattern;
    int from_mib;
    int to_mib;
    bool bf16;
};

/* A kind of setting that bears on memory, however a script spells its key. */
enum worse { WORSE_ANY, WORSE_UP, WORSE_DOWN };

struct dial {
    struct rule rule;
    struct strings keys;
    enum worse worse;
    int points;
    bool is_text;
    const char *fact;
    const char *remedy;
    const char *blames;
};

struct model_shape {
    struct rule rule;
    int layers;
    int hidden;
    int intermediate;
    int heads;
    int kv_heads;
    int head_size;
    int vocabulary;
    int mlp_matrices;
    int experts;
    int encoder_layers;
    int vision_millions;
    bool tied;
};

struct gpu_rule {
    struct rule rule;
    int mib;
};

enum layout_role {
    LAYOUT_LOG,
    LAYOUT_ASIDE,
    LAYOUT_CODE,
    LAYOUT_COPY,
    LAYOUT_QUOTES,
    LAYOUT_ROLE_COUNT
};

struct layout {
    struct rule rule;
    struct regex *path;
    struct strings literals;
    enum layout_role role;
    bool owns_folder;
};

struct cause_rule {
    struct rule rule;
    const char *story;
    struct choices settle;
};

enum cited { CITED_MESSAGE, CITED_PROGRESS, CITED_TREND, CITED_OTHERS, CITED_COUNT };

struct evidence_rule {
    struct rule rule;
    const char *when;
    const char *curves;
    double odds[CAUSE_COUNT];
    enum cause cause; /* that the reason speaks for */
    bool proves;
    struct choices reason;
    enum cited cites;
};

/* The setting with which a stack carries out a remedy. */
struct lever {
    const char *remedy;
    const char *setting;
    const char *when;
    struct strings functions;
    const char *with;
    const char *to;
    const char *usual;
    const char *fact;
    const char *partner;
    const char *also;
    const char *note;
};

struct levers {
    struct lever *items;
    size_t count;
};

struct stack_rule {
    struct rule rule;
    struct strings files;
    struct strings literals;
    const char *when;
    const char *facts;
    const char *joins;
    const char *language;
    struct levers levers;
};

struct remedy {
    struct rule rule;
    const char *name;
    const char *story;
    const char *link;
    const char *needs;
    double helps[CAUSE_COUNT];
    struct choices title;
    struct choices boosts;
    struct choices aims;
    struct choices doubts;
    const char *frees_at_most;
    const char *frees_about;
    struct choices never;
    struct choices why;
    struct choices frees;
    struct choices cost;
    struct choices snippets;
};

enum section {
    SECTION_WORDINGS,
    SECTION_FRAMES,
    SECTION_GAUGES,
    SECTION_SETTINGS,
    SECTION_CARDS,
    SECTION_CAUSES,
    SECTION_REMEDIES,
    SECTION_EVIDENCE,
    SECTION_STACKS,
    SECTION_DIALS,
    SECTION_MODELS,
    SECTION_GPUS,
    SECTION_LAYOUTS,
    SECTION_COUNT
};

enum { RULES_KNOWN_DIALS = 1024 };

struct rules {
    struct arena arena;
    bool is_sites;  /* the files that are added are a site's */
    size_t edition; /* no other rules of this process have it, nor did these before a change */
    LIST(struct rule *) sections[SECTION_COUNT];
    LIST(struct setting_rule) stack_keys; /* made from the stacks */
    LIST(struct regex *) patterns;        /* of the files that were added, to be freed */
    LIST(const char *) site_facts;        /* the names that sites' files define */
    struct buf warnings;
    atomic_uint_least64_t *known_dials; /* what dial_of has found */
};

static inline size_t rules_count(const struct rules *rules, enum section section)
{
    return rules->sections[section].count;
}

/* A rule of the section's own type. */
static inline const void *rules_at(const struct rules *rules, enum section section, size_t index)
{
    return rules->sections[section].items[index];
}

/* The section's own, then the stacks' keys. NULL past the last. */
static inline const struct setting_rule *rules_setting(const struct rules *rules, size_t index)
{
    size_t own = rules_count(rules, SECTION_SETTINGS);
    if (index < own)
        return rules_at(rules, SECTION_SETTINGS, index);
    return index - own < rules->stack_keys.count ? &rules->stack_keys.items[index - own] : NULL;
}

/* NULL if there is none. */
const void *rules_find(const struct rules *rules, enum section section, const char *id);

/* By its literals alone. */
bool layout_may_fit(const struct layout *layout, struct str path);

/* Bytes in a rule's "unit": a size word, or "1e9" for a tool that counts decimal gigabytes. */
int64_t rule_unit_bytes(const char *unit);

#endif
