/* A report from above: its totals, and its runs gathered into groups that died the same way. */
#ifndef WHYOOM_REPORT_FLEET_OVERVIEW_H
#define WHYOOM_REPORT_FLEET_OVERVIEW_H

#include "report/store/contents.h"

enum novelty { NOVELTY_NO_BASELINE, NOVELTY_NEW, NOVELTY_KNOWN, NOVELTY_GONE, NOVELTY_COUNT };
extern const char *const novelty_names[NOVELTY_COUNT]; /* empty without a baseline */

struct group {
    size_t number;                /* from 1, in the report's order; 0 if it is gone */
    const struct record *example; /* shown for all: the surest run of the commonest cause */
    struct record *const *runs;   /* by name */
    size_t run_count;
    int64_t gpu_seconds;   /* of the runs for which that is known; -1: for none */
    size_t agreeing_count; /* runs with the cause of the example */
    enum novelty novelty;
    size_t baseline_run_count;
};

struct row {
    const struct record *run;
    const struct group *group; /* NULL unless it died */
    /* The gate's findings on the run, joined by semicolons; or NULL. */
    const char *breaches;
    const char *unchecked;
};

typedef LIST(struct group) group_list;
typedef LIST(struct row) row_list;

/* A node or a neighbour that keeps turning up. */
struct suspect {
    const char *kind;
    const char *name;
    size_t lost_count;
    const char *text;
};

struct gate_finding {
    const char *rule; /* "peak=10" */
    const struct record *run;
    const char *text;
};

struct gate_findings {
    LIST(struct gate_finding) list; /* in the order of the rows */
};

struct overview {
    struct arena arena;
    const struct report *report;
    size_t status_counts[STATUS_COUNT];
    size_t novelty_counts[NOVELTY_COUNT];
    size_t failed_count; /* for another reason */
    int64_t gpu_seconds; /* of all the groups; -1: unknown */
    LIST(struct suspect) suspects;
    LIST(const struct record *) closest; /* to their limit, of those that did not die */
    struct gate_findings breaches;
    struct gate_findings unchecked;
    group_list groups; /* by GPU time, then count */
    group_list gone;   /* likewise */
    row_list rows;     /* every run: by status, then group, then name */
};

/* Sorts the report, and borrows from it. Free the arena afterwards. */
void overview_build(struct overview *overview, struct report *report);

/* Whether the report is of one run, and so needs no totals or tables. */
bool overview_is_single(const struct overview *overview);
/* Each group's example; then the other runs that deserve more than their row, or all of them. */
row_list overview_detailed(struct overview *overview, bool all);

#endif
