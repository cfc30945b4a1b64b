/* Every literal that makes a line worth a closer look, and who wants to see it. */
#ifndef WHYOOM_PARSER_LOG_SCAN_TRIGGERS_H
#define WHYOOM_PARSER_LOG_SCAN_TRIGGERS_H

#include "base/search/literals.h"
#include "parser/evidence/dialect.h"
#include "rules/loader/model.h"

/* The first five can be read by template: see line_filter.h. */
enum trigger_kind {
    TRIGGER_COUNTER,     /* the line may hold a step counter */
    TRIGGER_MEMORY_WORD, /* may label someone's own print of a figure */
    TRIGGER_GAUGE,
    TRIGGER_SETTING,
    TRIGGER_DIALECT,
    TRIGGER_TRACEBACK,
    TRIGGER_WORDING,
    TRIGGER_FAILURE /* a wording that reports one */
};

struct trigger {
    enum trigger_kind kind;
    size_t owner;     /* the index of the rule or dialect */
    struct str whole; /* if the trigger is half of a literal */
    size_t offset_in_whole;
    uint8_t text_hash; /* many wordings may share a literal */
    bool has_digits;   /* so what holds for one line need not for its template */
};

struct triggers {
    LIST(struct trigger) list; /* by a hit's id */
    LIST(const char *) texts;
    LIST(const struct dialect *) dialects;
};

/* Some hits in the window, in order. */
struct hit_range {
    const struct hit *items;
    size_t count;
};

void triggers_build(struct triggers *triggers, struct arena *arena, const struct rules *rules);
/* Appends the hits in [from, to) of a text, which is whole lines. `spare` is for scratch. */
void triggers_search(const struct triggers *triggers, const struct literals *literals,
                     struct str text, size_t from, size_t to, hit_list *spare, hit_list *hits);
/* `dialects` ends with NULL. */
void triggers_add_dialects(struct triggers *triggers, struct arena *arena,
                           const struct dialect *const *dialects);

#endif
