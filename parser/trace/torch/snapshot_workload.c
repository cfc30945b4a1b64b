#include "parser/trace/torch/snapshot_workload.h"

#include "parser/trace/allocator/trials.h"

struct reader {
    const struct snapshot *snapshot;
    struct workload workload;
    struct allocator_replay *replay;
    size_t item_count; /* segments, blocks and entries */
};

/* {"1": 0, "2": 0, "4": 0, ...}: divisions by size. One division is no rounding. */
static bool has_divisions(const struct snapshot *snapshot, pickle_value divisions)
{
    struct pickle_items items = pickle_dict(&snapshot->pickle, divisions);
    for (size_t i = 1; i < items.count; i += 2)
        if (pickle_integer(&snapshot->pickle, items.values[i], 0) > 1)
            return true;
    return false;
}

static enum replay_obstacle obstacle_in_settings(const struct snapshot *snapshot,
                                                 pickle_value settings)
{
    struct str variable =
        pickle_string(&snapshot->pickle, snapshot_get(snapshot, settings, WORD_ALLOC_CONF));
    if (str_has(variable, "cudaMallocAsync"))
        return OBSTACLE_ASYNC_BACKEND;
    if (snapshot_integer(snapshot, settings, WORD_MAX_SPLIT_SIZE) > 0)
        return OBSTACLE_MAX_SPLIT_SIZE;
    if (snapshot_get(snapshot, settings, WORD_COLLECTION_THRESHOLD) == PICKLE_NONZERO_FLOAT)
        return OBSTACLE_GARBAGE_COLLECTION;
    if (has_divisions(snapshot, snapshot_get(snapshot, settings, WORD_ROUNDUP_DIVISIONS)))
        return OBSTACLE_ROUNDING;
    return OBSTACLE_NONE;
}

/* Counts one more item. False once there is an obstacle. */
static bool may_go_on(struct reader *reader)
{
    const struct workload *workload = &reader->workload;
    if (reader->replay->obstacle)
        return false;
    if (++reader->item_count > MODEL_MAX_ITEMS)
        reader->replay->obstacle = OBSTACLE_ITEM_LIMIT;
    else if (workload->blocks.open.count + workload->segments.open.count > MODEL_MAX_BLOCKS)
        reader->replay->obstacle = OBSTACLE_BLOCK_LIMIT;
    return !reader->replay->obstacle;
}

/* The common pool is (0, 0). */
static void check_pool(struct reader *reader, pickle_value owner, enum word key)
{
    struct pickle_items id = snapshot_list(reader->snapshot, owner, key);
    for (size_t i = 0; i < MIN(id.count, 2); i++)
        if (pickle_integer(&reader->snapshot->pickle, id.values[i], 0))
            reader->replay->obstacle = OBSTACLE_PRIVATE_POOL;
}

static struct lifetime lifetime_of(const struct snapshot *snapshot, pickle_value owner,
                                   enum word address_key, enum word size_key)
{
    int64_t bytes = snapshot_bytes(snapshot, owner, size_key);
    return (struct lifetime){
        .address = (uint64_t)snapshot_integer(snapshot, owner, address_key),
        .request = {.stream = (uint64_t)snapshot_integer(snapshot, owner, WORD_STREAM),
                    .bytes = bytes},
        .held_bytes = bytes,
    };
}

static void read_segment(struct reader *reader, pickle_value segment)
{
    const struct snapshot *snapshot = reader->snapshot;
    struct lifetime part = lifetime_of(snapshot, segment, WORD_ADDRESS, WORD_TOTAL_SIZE);
    lifetimes_open(&reader->workload.segments, part);
    check_pool(reader, segment, WORD_SEGMENT_POOL_ID);
    reader->replay->was_expandable |= snapshot_integer(snapshot, segment, WORD_IS_EXPANDABLE) != 0;
    struct pickle_items blocks = snapshot_list(snapshot, segment, WORD_BLOCKS);
    for (size_t i = 0; i < blocks.count && may_go_on(reader); i++) {
        int64_t requested_bytes = snapshot_bytes(snapshot, blocks.values[i], WORD_REQUESTED_SIZE);
        part.held_bytes = snapshot_bytes(snapshot, blocks.values[i], WORD_SIZE);
        part.request.bytes = requested_bytes ? requested_bytes : part.held_bytes;
        if (snapshot_get(snapshot, blocks.values[i], WORD_STATE) != snapshot->words[WORD_INACTIVE])
            lifetimes_open(&reader->workload.blocks, part);
        part.address += (uint64_t)part.held_bytes;
    }
}

/* A block can be used again at free_completed; at free_requested another stream may still need it.
 * What the allocator gave back shows only that it emptied its cache: were the model to copy the
 * recorded segments, its agreeing with them would prove nothing. */
static void undo_entry(struct reader *reader, pickle_value entry, bool is_tried_failure)
{
    const pickle_value *words = reader->snapshot->words;
    struct workload *workload = &reader->workload;
    pickle_value action = snapshot_get(reader->snapshot, entry, WORD_ACTION);
    if (action == words[WORD_FREE_REQUESTED])
        return;
    struct lifetime subject = lifetime_of(reader->snapshot, entry, WORD_ADDR, WORD_SIZE);
    check_pool(reader, entry, WORD_POOL_ID);
    if (action == words[WORD_ALLOC])
        workload_undo_allocation(workload, subject);
    else if (action == words[WORD_FREE_COMPLETED])
        workload_undo_release(workload, subject);
    else if (action == words[WORD_SEGMENT_ALLOC])
        workload_undo_new_segment(workload, subject.address);
    else if (action == words[WORD_SEGMENT_MAP])
        reader->replay->was_expandable = true;
    else if (action == words[WORD_SEGMENT_FREE] || action == words[WORD_SEGMENT_UNMAP] ||
             action == words[WORD_OOM])
        workload_undo_emptying(workload);
    if (action == words[WORD_SEGMENT_FREE])
        lifetimes_open(&workload->segments, subject);
    if (is_tried_failure)
        workload_undo_failure(workload, subject.request);
}

static void read_workload(struct reader *reader, pickle_value root, int64_t device,
                          const struct history *history)
{
    struct pickle_items segments = snapshot_list(reader->snapshot, root, WORD_SEGMENTS);
    for (size_t i = 0; i < segments.count && may_go_on(reader); i++)
        if (snapshot_integer(reader->snapshot, segments.values[i], WORD_DEVICE) == device)
            read_segment(reader, segments.values[i]);
    for (size_t i = history->entries.count; i-- > 0 && may_go_on(reader);) {
        pickle_value entry = history->entries.values[i];
        undo_entry(reader, entry, history->failure && entry == history->failed_entry);
    }
    workload_finish(&reader->workload);
    if (!reader->replay->obstacle && reader->workload.lost_count && !reader->workload.release_count)
        reader->replay->obstacle = OBSTACLE_SKIPPED_ACTIONS;
}

/* All that the allocator could have had when it failed. */
static struct figure ceiling_at(const struct failure *failure)
{
    return failure ? figure_sum(failure->amounts[AMOUNT_RESERVED], failure->amounts[AMOUNT_FREE])
                   : (struct figure){0};
}

void snapshot_try_allocators(struct snapshot *snapshot, pickle_value root, int64_t device,
                             const struct history *history)
{
    struct evidence *evidence = snapshot->recording->evidence;
    struct allocator_replay *replay = arena_alloc(&evidence->arena, 1, sizeof *replay);
    *replay = (struct allocator_replay){
        .obstacle =
            obstacle_in_settings(snapshot, snapshot_get(snapshot, root, WORD_ALLOCATOR_SETTINGS)),
        .device = device,
        .recorded = figure_of(BASIS_DERIVED, (double)history_peak_reserved_bytes(history)),
        .failure = history->failure,
    };
    struct reader reader = {.snapshot = snapshot, .replay = replay};
    read_workload(&reader, root, device, history);
    if (!replay->obstacle)
        trials_run(&reader.workload, ceiling_at(history->failure), replay);
    workload_free(&reader.workload);
    evidence->allocator_replay = replay;
}
