/* Hands one device of a snapshot to the allocator's model, unless the snapshot shows something that
 * the model lacks. */
#ifndef WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_WORKLOAD_H
#define WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_WORKLOAD_H

#include "parser/trace/torch/snapshot_history.h"

/* Fills in the evidence's allocator_replay. `device` is the history's place in "device_traces". */
void snapshot_try_allocators(struct snapshot *snapshot, pickle_value root, int64_t device,
                             const struct history *history);

#endif
