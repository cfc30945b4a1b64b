/* What the files that build a run's JSON share. */
#ifndef WHYOOM_REPORT_JSON_RUN_PARTS_H
#define WHYOOM_REPORT_JSON_RUN_PARTS_H

#include "analyzers/job/diagnosis.h"
#include "base/json.h"

/* "source" and "line" */
void json_add_origin(cJSON *object, struct origin at);
/* [x, low, high] */
void json_append_point(cJSON *points, double x, struct point point);

void json_add_job(cJSON *run, const struct diagnosis *diagnosis);
/* The probabilities of the causes, and the sum behind them. */
void json_add_weighing(cJSON *diagnosis, const struct weighing *weighing);
/* Devices, series, growth and holders. */
void run_json_add_measurements(cJSON *root, const struct diagnosis *run);
/* Adds "replay" to a run, and its text to the run's "notes", which must be there. */
void json_add_replay(cJSON *run, const struct replay_result *replay);

#endif
