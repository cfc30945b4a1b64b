/* What the files that build a view share. */
#ifndef WHYOOM_REPORT_VIEW_VIEW_PARTS_H
#define WHYOOM_REPORT_VIEW_VIEW_PARTS_H

#include "report/view/run_view.h"

/* The first item of an array member; NULL if there is none, or no array. */
const cJSON *view_first(const cJSON *object, const char *key);
/* A copy of a string member, or "". */
const char *view_text(struct view *view, const cJSON *object, const char *key);
/* From the members "source", "line" and "end_line". */
const char *view_cite(struct view *view, const cJSON *object);
/* joined(), in the view's arena. */
const char *view_join(struct view *view, const char *first, const char *separator,
                      const char *second);
/* "of 40.00 GiB", or empty if the size is unknown. */
const char *view_size(struct view *view, const char *before, struct figure size, const char *after);

void view_add_breakdowns(struct view *view, const cJSON *run);
void view_add_code(struct view *view, const cJSON *diagnosis);
/* "src/train.py:88", from "root", "file" and "line". */
const char *view_place(struct view *view, const cJSON *place);
/* After the breakdowns: a plot may borrow the ledger's capacity. */
void view_add_plots(struct view *view, const cJSON *run);

#endif
