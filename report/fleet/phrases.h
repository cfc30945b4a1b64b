/* An overview in the words that every format shows. */
#ifndef WHYOOM_REPORT_FLEET_PHRASES_H
#define WHYOOM_REPORT_FLEET_PHRASES_H

#include "report/fleet/overview.h"

/* "7 of 120 jobs died out of memory, in 3 different ways" */
const char *overview_headline(struct overview *overview);
/* "7 out of memory, 1 growing, 112 no OOM" */
const char *overview_tally(struct overview *overview);
/* "Lost with them: 212 GPU-hours"; empty if that is unknown. */
const char *overview_cost(struct overview *overview);
/* "212", "0.4", "<0.1"; empty if unknown. */
const char *gpu_hours(struct arena *arena, int64_t gpu_seconds);
/* "4711_3 sft on node02"; empty if nothing is known of the job. */
const char *job_label(struct arena *arena, const struct record *run);
/* The run's name, after its job's id and name if it has those. */
const char *run_label(struct arena *arena, const struct record *run);
/* "97% of the GPU: 77.10 GiB of 79.15 GiB" */
const char *fill_text(struct arena *arena, struct fill fill);
/* "Against the baseline: 1 new, 2 known, 1 gone"; empty without one. */
const char *overview_changes(struct overview *overview);
/* "Passed over 3 files (1.20 GiB) ..."; empty if none was. */
const char *overview_passed_over(struct overview *overview);
/* "leak", or "leak (5 of 8)" if the group's other runs have other causes. */
const char *overview_cause(struct overview *overview, const struct group *group);
/* What tells a group from the others: its headline, and where in the user's code. */
const char *overview_describe(struct overview *overview, const struct group *group);
/* "a.log, b.log and 5 more" */
const char *overview_members(struct overview *overview, const struct group *group, size_t most);

/* Both, with the separator between them unless one is empty. */
const char *joined(struct arena *arena, const char *first, const char *separator,
                   const char *second);
/* "1 run", "2 runs" */
const char *count_of(struct arena *arena, int64_t count, const char *noun);

#endif
