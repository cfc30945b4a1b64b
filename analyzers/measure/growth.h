/* Which of a run's series decides whether its memory grows. */
#ifndef WHYOOM_ANALYZERS_MEASURE_GROWTH_H
#define WHYOOM_ANALYZERS_MEASURE_GROWTH_H

#include "analyzers/job/job.h"

/* Fills the diagnosis's series, growth and ranks. `job` is NULL if nothing failed; otherwise its
 * growth is set if the deciding series measures the memory that ran out. */
void growth_assess(struct diagnosis *run, struct job *job);

/* "allocated memory", "the peak of reserved memory" */
const char *series_subject(struct arena *arena, const struct series *series);

#endif
