/* Decides which inputs make one run. Inputs join only where names or ids leave no doubt: a wrong
 * join blames one job for another's memory, while a missed one only costs evidence. */
#ifndef WHYOOM_ANALYZERS_RUNS_RUNS_H
#define WHYOOM_ANALYZERS_RUNS_RUNS_H

#include "base/pool.h"
#include "parser/evidence/evidence.h"
#include "rules/loader/rules.h"

enum grouping { GROUP_AUTO, GROUP_FILE, GROUP_DIR, GROUP_ALL };

struct run_input {
    struct evidence *evidence;
    bool named; /* by the user, not found in a folder or an archive */
    size_t
        root_bytes; /* of its source: the folder or archive that the user named, with its slash */
};

struct run {
    const char *name;
    struct evidence **sources; /* logs by rank, then monitors, then traces in time order */
    size_t source_count;
};

struct runs {
    struct arena arena;
    LIST(struct run) list;
    /* In no run: copies, docs, and source or settings files that belong to none. */
    LIST(struct evidence *) left_out;
};

/* A fleet's metrics hold the series of many jobs. This moves each job's series and devices to a row
 * of their own. The unlabelled ones stay. */
void metrics_split_by_job(struct evidence *metrics);

/* -1 if the name gives none. */
int rank_in_name(const char *source);

/* `inputs` must be sorted by source, and their evidence is borrowed. Evidence that has no rank gets
 * the one that its name gives, and likewise the ids of its job. */
struct runs runs_assemble(const struct rules *rules, struct pool *pool,
                          const struct run_input *inputs, size_t count, enum grouping grouping);
void runs_free(struct runs *runs);

#endif
