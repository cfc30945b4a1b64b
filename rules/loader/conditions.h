/* The three things that rules do with facts.
 *
 * A condition is terms that must all hold:   phase=forward|backward !lora stack!=hf cached
 * A curve runs from 0 to 1 along a number:   others_share=0.05..0.5
 * A template quotes facts:                   only ${cached} is cached */
#ifndef WHYOOM_RULES_LOADER_CONDITIONS_H
#define WHYOOM_RULES_LOADER_CONDITIONS_H

#include "rules/loader/facts.h"
#include "rules/loader/model.h"

struct term {
    struct str name;
    struct str values; /* "a|b"; empty: any but "false" */
    bool negated;
};

/* These remove the next term, or the text up to the next quoted fact. False if there is none. */
bool condition_next(struct str *rest, struct term *term);
bool template_next(struct str *rest, struct str *before, struct str *name);

/* A NULL or empty condition holds. */
bool facts_satisfy(const struct facts *facts, const char *condition);
/* False unless the text is two different numbers above 0, as in "0.05..0.5". */
bool curve_ends(struct str text, double *from, double *to);
/* 0 at `from`, 1 at `to`, and straight in the logarithm between them. 0 for NaN. */
double curve_at(double value, double from, double to);
/* The product of the curves; 1 if there are none. */
double facts_strength(const struct facts *facts, const char *curves);
/* NULL if the template quotes a fact that is not known; the template itself if it quotes none. */
const char *facts_fill(const struct facts *facts, const char *template);
/* The first choice that holds and can be filled, filled; its text is NULL if there is none. */
struct choice facts_choose(const struct facts *facts, struct choices choices);

#endif
