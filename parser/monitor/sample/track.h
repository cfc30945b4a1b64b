/* One device through the samples of one tool. The recorder's private part: readers never see it. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_TRACK_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_TRACK_H

#include "parser/monitor/sample/curve.h"
#include "parser/monitor/sample/recorder.h"

struct tenant {
    struct process process;
    int64_t line;
    int64_t joined_line; /* where it first appeared beside a running job; 0: it did not */
};

typedef LIST(struct tenant) tenant_list;

struct track {
    int index;
    struct device *device; /* NULL until it is settled, and for NO_DEVICE */
    bool open;
    struct reading reading;
    tenant_list present; /* of the open reading */
    tenant_list earlier; /* of the one before */
    LIST(struct instance) instances;
    struct curve curve;
    int64_t highest_bytes;
    struct {
        int64_t count;
        int64_t last_line;
        double first, peak, last;
    } percent; /* readings that could not be turned into bytes */
};

/* NULL if the process is not listed. */
const struct tenant *roster_find(const tenant_list *roster, int64_t pid);

/* Writes the open reading into the evidence, and closes it. */
void track_settle(struct track *track, const struct tool *tool, struct evidence *evidence);
/* Gives the unnamed rows that were held back to their tracks. */
void interleave_release(struct recorder *recorder);

#endif
