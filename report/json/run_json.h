/* A diagnosis as one element of the JSON report's "runs", which every other format is drawn from.
 */
#ifndef WHYOOM_REPORT_JSON_RUN_JSON_H
#define WHYOOM_REPORT_JSON_RUN_JSON_H

#include "analyzers/diagnose.h"
#include "base/json.h"

/* Its strings are still raw: see record_new. */
cJSON *run_json(struct arena *arena, const struct diagnosis *diagnosis);

#endif
