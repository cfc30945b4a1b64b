/* A whole report, as JSON. */
#ifndef WHYOOM_REPORT_JSON_DOCUMENT_H
#define WHYOOM_REPORT_JSON_DOCUMENT_H

#include "base/pool.h"
#include "report/fleet/overview.h"

/* It is the one format that can outgrow the report, so all but its end goes to the outlet, if any.
 */
void render_json(struct overview *overview, struct pool *pool, struct outlet *outlet,
                 struct buf *out);

#endif
