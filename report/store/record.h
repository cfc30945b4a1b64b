/* One sanitized run: its JSON, and the little that sorting, grouping and a table row need. */
#ifndef WHYOOM_REPORT_STORE_RECORD_H
#define WHYOOM_REPORT_STORE_RECORD_H

#include "report/store/report.h"

/* In the order in which they deserve attention. */
enum status {
    STATUS_OOM,
    STATUS_POSSIBLE_OOM,
    STATUS_GROWING,
    STATUS_SURVIVED,
    STATUS_UNREADABLE,
    STATUS_NO_OOM,
    STATUS_COUNT
};

extern const char *const status_ids[STATUS_COUNT];    /* "possible-oom" */
extern const char *const status_labels[STATUS_COUNT]; /* "possible OOM" */

/* The indentation level of a run or a problem in the JSON report. */
enum { RECORD_DEPTH = 2 };

/* Those of the GPU, the most exact first, and then the host's. */
enum peak { PEAK_ALLOCATED, PEAK_RESERVED, PEAK_USED, PEAK_HOST, PEAK_COUNT };

/* How near a run came to the size of its device, or to its limit of RAM. */
struct fill {
    int64_t peak_bytes;
    int64_t limit_bytes; /* 0: it cannot be told */
    bool is_host;
};

/* One block. Its strings are never NULL: what is unknown is empty. */
struct record {
    enum status status;
    int certainty; /* of the cause: higher is surer */
    int shard;     /* the stored report that it came from, from 1; 0 for a fresh run */
    bool failed;   /* for another reason than memory */
    bool has_curve;
    int64_t gpu_seconds;             /* -1: unknown */
    int64_t peaks_bytes[PEAK_COUNT]; /* 0: not measured */
    struct fill fill;
    const char *name;
    const char *signature;
    const char *group; /* the signature, in a run that 0.1.0 stored */
    const char *headline;
    const char *onset;
    const char *cause;
    const char *file; /* of the user's own innermost frame, without its folders */
    const char *function;
    const char *program; /* with one folder */
    const char *fix;     /* the first remedy's title */
    const char *job_id;
    const char *job_name;
    const char *node;
    const char *neighbour;
    const char *error;
    const char *packed_json;
    char *patch;              /* on the heap; may be NULL */
    const char *why_no_patch; /* NULL for a stored run */
    char storage[];
};

void record_free(struct record *record);
void record_print(struct buf *out, const struct record *record);
cJSON *record_json(struct arena *arena, const struct record *record);
/* By name, and then by all that they say. */
int record_compare(const struct record *a, const struct record *b);

/* As status_ids and status_labels have it, but a job that failed for another reason is not shown as
 * healthy. */
const char *result_id(const struct record *run);
const char *result_label(const struct record *run);
bool shows_as_failed(const struct record *run);

/* From 0 up; 0 if it cannot be told. */
double fill_share(struct fill fill);

/* -1 if the run has no status that we know. */
int status_of(const cJSON *run);

#endif
