/* From the evidence of one run to what its report says. */
#ifndef WHYOOM_ANALYZERS_DIAGNOSE_H
#define WHYOOM_ANALYZERS_DIAGNOSE_H

#include "analyzers/fit/profile.h"
#include "parser/evidence/evidence.h"
#include "parser/source/checkout.h"
#include "rules/loader/rules.h"

/* What else is known of the run's job. */
struct surroundings {
    const struct source_options *code; /* NULL: no script is opened */
    struct peers peers;
    struct arena_room *room; /* for the diagnosis to start in; may be NULL */
};

/* Borrows the name and the evidence. `around` may be NULL. Many threads may
 * diagnose at once. */
struct diagnosis *diagnose(const struct rules *rules, const struct surroundings *around,
                           const char *run_name, struct evidence *const *sources,
                           size_t source_count);
void diagnosis_free(struct diagnosis *diagnosis);

#endif
