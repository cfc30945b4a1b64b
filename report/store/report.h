/* The report of one invocation: runs, their groups, and what could not be read.
 * Every format is drawn from the runs' JSON, so a stored report renders as a fresh one does. */
#ifndef WHYOOM_REPORT_STORE_REPORT_H
#define WHYOOM_REPORT_STORE_REPORT_H

#include "base/buf.h"
#include "base/json.h"

struct report;
struct record;

/* Makes the text of a run's JSON printable, masks secrets, and stores a compact copy.
 * Many threads may sanitize at once; the report itself belongs to one thread. */
struct record *record_new(cJSON *run, bool redact);

struct patch {
    const char *text;     /* byte for byte as it must apply, and so never in the JSON; or empty */
    const char *why_none; /* a constant */
};

void record_keep_patch(struct record *record, struct patch patch);

/* What --fail-on asks for. */
struct gate {
    bool on_oom;
    bool on_new;
    bool on_growth;
    bool on_peak;
    bool on_headroom;
    double peak_percent;
    double headroom_percent;
};

struct report *report_new(bool redact);
void report_free(struct report *report);

/* Takes over the record. The order of additions does not show in any format. */
void report_add_run(struct report *report, struct record *record);
void report_add_problem(struct report *report, const char *source, const char *message);
void report_add_passed_over(struct report *report, int64_t files, int64_t size_bytes);

/* Whether a file that opens with `head` is a stored JSON report. */
bool report_is_stored(struct str head);
/* These take a stored JSON report. False, with the reason appended to `error`, if it is unfit. */
bool report_merge(struct report *report, struct str json, struct buf *error);
bool report_set_baseline(struct report *report, struct str json, struct buf *error);

void report_set_gate(struct report *report, struct gate gate);

/* In the report's order. The JSON lasts for the call. */
void report_visit_runs(struct report *report, void (*visit)(void *context, const cJSON *run),
                       void *context);
void report_take_problems(struct report *report, const struct report *other);

/* Whether a run has a failure that is fatal and proven. */
bool report_has_oom(const struct report *report);
size_t report_problem_count(const struct report *report);

#endif
