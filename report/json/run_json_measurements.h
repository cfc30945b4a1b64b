/* The part of a run's JSON that holds what was measured: devices, series, growth and holders. */
#ifndef WHYOOM_REPORT_JSON_RUN_JSON_MEASUREMENTS_H
#define WHYOOM_REPORT_JSON_RUN_JSON_MEASUREMENTS_H

#include "analyzers/job/diagnosis.h"
#include "base/json.h"

void run_json_add_measurements(cJSON *root, const struct diagnosis *run);

/* [x, low, high] */
void json_append_point(cJSON *points, double x, struct point point);

#endif
