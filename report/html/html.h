/* What the files that write the HTML page share. */
#ifndef WHYOOM_REPORT_HTML_HTML_H
#define WHYOOM_REPORT_HTML_HTML_H

#include "report/fleet/briefing.h"
#include "report/view/run_view.h"

/* Each %s takes a text and escapes it, for an element's content or a quoted attribute. There is no
 * other conversion. */
PRINTF_LIKE(2, 3) void html_fill(struct buf *out, const char *markup, ...);
/* `tag` may hold attributes: "p class=note". An empty text writes nothing. */
void html_element(struct buf *out, const char *tag, const char *text);

/* The cards of one run, below the caller's heading. */
void html_run(struct buf *out, const struct record *record);
void html_chart(struct buf *out, const struct plot *plot);
/* The same at a glance: no axes, but the capacity and the failure. */
void html_thumbnail(struct buf *out, const struct plot *plot);
void html_ledger_bar(struct buf *out, const struct view *view);

/* The first screen of a batch, and parts of it. */
void html_summary(struct buf *out, struct overview *overview);
void html_groups(struct buf *out, struct overview *overview);
void html_briefing(struct buf *out, struct overview *overview, enum topic topic);
void html_novelty(struct buf *out, const struct group *group);

#endif
