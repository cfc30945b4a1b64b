/* The report's `summary` and `gate`, each after a comma. */
#ifndef WHYOOM_REPORT_JSON_SUMMARY_JSON_H
#define WHYOOM_REPORT_JSON_SUMMARY_JSON_H

#include "report/fleet/overview.h"

void summary_json(struct overview *overview, struct buf *out);

#endif
