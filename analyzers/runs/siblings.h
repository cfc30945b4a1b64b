/* Finds, among the runs of a batch, those of one job: the points of a sweep, or last night's. */
#ifndef WHYOOM_ANALYZERS_RUNS_SIBLINGS_H
#define WHYOOM_ANALYZERS_RUNS_SIBLINGS_H

#include "analyzers/fit/profile.h"
#include "analyzers/runs/runs.h"

/* One for each run, in the arena. Only a run that died has any. They borrow from the evidence of
 * the runs that have none. */
struct peers *siblings_find(struct arena *arena, const struct rules *rules, struct pool *pool,
                            const struct runs *runs);

#endif
