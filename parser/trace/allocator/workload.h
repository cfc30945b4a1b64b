/* What a job asked of one device's allocator, and the state in which it found it. A history may
 * begin in mid-run, so a workload is built from the final state by undoing entries, last first.
 * A zeroed one is empty. */
#ifndef WHYOOM_PARSER_TRACE_ALLOCATOR_WORKLOAD_H
#define WHYOOM_PARSER_TRACE_ALLOCATOR_WORKLOAD_H

#include "parser/trace/allocator/allocator.h"
#include "parser/trace/codec/hash_table.h"

/* A block or a segment, from its allocation to its release. */
struct lifetime {
    uint64_t address;
    struct allocator_request request;
    int64_t held_bytes; /* what it took, if the final state shows it; else what was asked */
};

struct lifetimes {
    LIST(struct lifetime) all;
    struct table open;    /* by address: those that exist at the point undone to */
    LIST(uint32_t) first; /* once finished: those that exist at the start, by address */
};

enum operation_kind { OPERATION_ALLOCATE, OPERATION_RELEASE, OPERATION_EMPTY_CACHE };

struct operation {
    enum operation_kind kind;
    uint32_t block; /* among the lifetimes */
};

struct workload {
    struct lifetimes blocks;
    struct lifetimes segments;
    LIST(struct operation) operations; /* last first */
    size_t allocation_count;
    size_t release_count;
    size_t lost_count;            /* blocks that are neither released nor in the final state */
    uint32_t earliest_allocation; /* of those undone so far */
    struct allocator_request failed_request;
    size_t operations_after_failure;
};

void workload_free(struct workload *workload);

/* For the final state, and to undo the release of a segment. Gives its index. */
uint32_t lifetimes_open(struct lifetimes *lifetimes, struct lifetime lifetime);

void workload_undo_allocation(struct workload *workload, struct lifetime block);
void workload_undo_release(struct workload *workload, struct lifetime block);
void workload_undo_new_segment(struct workload *workload, uint64_t address);
void workload_undo_emptying(struct workload *workload);
/* Marks this point as that of the failure to be tried again. */
void workload_undo_failure(struct workload *workload, struct allocator_request request);

/* After the first entry has been undone. */
void workload_finish(struct workload *workload);

#endif
