/* The history of one device in a snapshot. It may have lost its oldest entries, so its levels are
 * worked out backwards from the state at its end. */
#ifndef WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_HISTORY_H
#define WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_HISTORY_H

#include "parser/trace/torch/snapshot_data.h"

struct totals {
    int64_t allocated_bytes;
    int64_t reserved_bytes;
};

struct history {
    struct pickle_items entries;
    pickle_value free_action;   /* the one of a free's two entries that counts */
    struct totals final;        /* at the dump; the caller adds it up, after the survey */
    struct totals net;          /* what all entries add up to */
    int64_t reserve_rise_bytes; /* from its start to its peak */
    size_t allocation_count;
    struct table live; /* the addresses that it allocates and does not free */
    bool has_frames;
    bool has_oom;
    bool ends_at_oom;              /* nothing changed after the last one */
    int64_t start_time;            /* 0: the entries have no times */
    const struct failure *failure; /* the fatal one, or else the first; NULL until it is played */
    pickle_value failed_entry;     /* of that failure */
};

void totals_add(struct totals *totals, struct totals more);
void history_survey(struct history *history, struct snapshot *snapshot, pickle_value entries);
int64_t history_peak_reserved_bytes(const struct history *history);
/* Adds the changes that lead to its final state. That of a failure has its entry for an address. */
void history_record(const struct history *history, struct snapshot *snapshot, size_t pool);

#endif
