/* The pickle of torch.cuda.memory._dump_snapshot: the allocator's segments at the time of the dump,
 * and perhaps the history that led there. */
#include "parser/trace/codec/pickle.h"
#include "parser/trace/replay/replay.h"
#include "parser/trace/torch/snapshot_workload.h"
#include "parser/trace/torch/torch_formats.h"

/* Cache is worth a note from a quarter of the reserve, and from this size. */
#define NOTABLE_CACHE_BYTES (256 * SIZE_MIB)

struct device_state {
    struct history history;
    int64_t stranded_bytes; /* free, in segments that are partly in use */
    int64_t largest_free_bytes;
};

struct reader {
    struct snapshot snapshot;
    struct device_state devices[TRACE_MAX_POOLS]; /* by pool */
};

/* Any small pickle is claimed, so that it is refused by name and not read as a log. A large one
 * without a snapshot's keys is a checkpoint or a data set, and no business of ours. */
static enum bid bid(struct str head)
{
    if (head.len < 3 || head.ptr[0] != '\x80' || head.ptr[1] < 2 || head.ptr[1] > 5)
        return BID_NONE;
    if (str_has(head, "device_traces") || str_has(head, "external_annotations") ||
        (str_has(head, "total_size") && str_has(head, "allocated_size")))
        return BID_CERTAIN;
    return head.len < FORMAT_HEAD_BYTES ? BID_LIKELY : BID_NONE;
}

static bool find_pool(struct reader *reader, int64_t device, size_t *index)
{
    return recording_pool(reader->snapshot.recording,
                          &(struct pool){
                              .key = device,
                              .label = "memory snapshot",
                              .memory = MEMORY_GPU,
                              .device = device >= 0 && device <= INT16_MAX ? (int)device : -1,
                              .derived = true,
                          },
                          index);
}

static void set_expandable(struct snapshot *snapshot)
{
    evidence_set(snapshot->recording->evidence, "expandable_segments", str_of("true"), 0);
}

/* A live block that the history does not allocate. In PyTorch 2.0 its frames are in the first item
 * of its "history". */
static void add_older_block(struct snapshot *snapshot, pickle_value block, struct change change)
{
    struct pickle_items uses = snapshot_list(snapshot, block, WORD_HISTORY);
    change.kind = CHANGE_HOLDING;
    change.maker = snapshot_maker(snapshot, uses.count ? uses.values[0] : block);
    if (change.maker.name)
        recording_add_change(snapshot->recording, &change);
}

/* {"device": 0, "address": ..., "total_size": 2097152, "allocated_size": 512,
 *  "blocks": [{"size": 512, "state": "active_allocated", "frames": [...]}, ...]} */
static void read_segment(struct reader *reader, pickle_value segment)
{
    struct snapshot *snapshot = &reader->snapshot;
    int64_t total_bytes = snapshot_bytes(snapshot, segment, WORD_TOTAL_SIZE);
    size_t pool = 0;
    if (!total_bytes || !find_pool(reader, snapshot_integer(snapshot, segment, WORD_DEVICE), &pool))
        return;
    struct device_state *device = &reader->devices[pool];
    int64_t allocated_bytes = snapshot_bytes(snapshot, segment, WORD_ALLOCATED_SIZE);
    totals_add(&device->history.final, (struct totals){allocated_bytes, total_bytes});
    if (snapshot_integer(snapshot, segment, WORD_IS_EXPANDABLE))
        set_expandable(snapshot);
    else if (allocated_bytes)
        device->stranded_bytes = add_bytes(device->stranded_bytes, total_bytes - allocated_bytes);

    uint64_t address = (uint64_t)snapshot_integer(snapshot, segment, WORD_ADDRESS);
    struct pickle_items blocks =
        snapshot_visit(snapshot, snapshot_get(snapshot, segment, WORD_BLOCKS));
    for (size_t i = 0; i < blocks.count; i++) {
        pickle_value block = blocks.values[i];
        pickle_value state = snapshot_get(snapshot, block, WORD_STATE);
        int64_t bytes = snapshot_bytes(snapshot, block, WORD_SIZE);
        uint64_t stated = (uint64_t)snapshot_integer(snapshot, block, WORD_ADDRESS);
        address = stated ? stated : address;
        if (state == snapshot->words[WORD_INACTIVE])
            device->largest_free_bytes = MAX(device->largest_free_bytes, bytes);
        if (state == snapshot->words[WORD_ACTIVE_ALLOCATED] &&
            !table_find(&device->history.live, address))
            add_older_block(
                snapshot, block,
                (struct change){.pool = pool, .bytes = bytes, .address = (int64_t)address});
        address += (uint64_t)bytes;
    }
}

static void survey_histories(struct reader *reader, pickle_value root)
{
    struct snapshot *snapshot = &reader->snapshot;
    struct pickle_items lists =
        snapshot_visit(snapshot, snapshot_get(snapshot, root, WORD_DEVICE_TRACES));
    size_t pool = 0;
    for (size_t i = 0; i < lists.count; i++)
        if (pickle_list(&snapshot->pickle, lists.values[i]).count &&
            find_pool(reader, (int64_t)i, &pool))
            history_survey(&reader->devices[pool].history, snapshot, lists.values[i]);
}

/* {"name": "Optimizer.step#AdamW.step", "stage": "END", "time_us": 1756998431440298} */
static void read_annotations(struct reader *reader, pickle_value root)
{
    struct snapshot *snapshot = &reader->snapshot;
    int64_t start_time = INT64_MAX;
    for (size_t i = 0; i < snapshot->recording->pool_count; i++) {
        const struct history *history = &reader->devices[i].history;
        if (history->start_time && history->entries.count > 1)
            start_time = MIN(start_time, history->start_time);
    }
    if (start_time == INT64_MAX)
        return;
    snapshot->recording->complete_from = start_time;
    struct pickle_items all =
        snapshot_visit(snapshot, snapshot_get(snapshot, root, WORD_EXTERNAL_ANNOTATIONS));
    for (size_t i = 0; i < all.count; i++) {
        int64_t time = snapshot_integer(snapshot, all.values[i], WORD_TIME_US);
        bool ends = snapshot_get(snapshot, all.values[i], WORD_STAGE) == snapshot->words[WORD_END];
        struct str name =
            pickle_string(&snapshot->pickle, snapshot_get(snapshot, all.values[i], WORD_NAME));
        recording_add_annotation(snapshot->recording, str_slice(name, 0, 256), ends ? -1 : time,
                                 ends ? time : -1);
    }
}

static void describe_failure(void *context, const struct change *change, struct failure *failure)
{
    struct reader *reader = context;
    struct snapshot *snapshot = &reader->snapshot;
    struct device_state *device = &reader->devices[change->pool];
    pickle_value entry = (pickle_value)change->address;
    int64_t free_bytes =
        pickle_integer(&snapshot->pickle, snapshot_get(snapshot, entry, WORD_DEVICE_FREE), -1);
    failure->amounts[AMOUNT_FREE] = figure_of(BASIS_STATED, (double)free_bytes);
    if (device->history.ends_at_oom && failure->after.sequel == SEQUEL_NONE)
        failure->amounts[AMOUNT_LARGEST_FREE] =
            figure_of(BASIS_DERIVED, (double)device->largest_free_bytes);
    snapshot_add_frames(snapshot, entry, failure);
    if (!device->history.failure || failure->after.sequel == SEQUEL_NONE) {
        device->history.failure = failure;
        device->history.failed_entry = entry;
    }
}

/* After a failure the exception may have freed everything, and the final state would mislead. */
static void note_cache(struct evidence *evidence, const struct device_state *device, int index)
{
    struct totals final = device->history.final;
    int64_t cached_bytes = final.reserved_bytes - final.allocated_bytes;
    if ((device->history.has_oom && !device->history.ends_at_oom) ||
        cached_bytes < NOTABLE_CACHE_BYTES || cached_bytes * 4 < final.reserved_bytes)
        return;
    evidence_note(evidence, 0,
                  "at the dump, %s of the %s reserved on GPU %d was idle cache; %s of it was "
                  "fragments between live blocks, which empty_cache() cannot release",
                  size_format(cached_bytes).text, size_format(final.reserved_bytes).text, index,
                  size_format(device->stranded_bytes).text);
}

/* 2 for a fatal failure, 1 for one that was survived. */
static int gravity_of(const struct history *history)
{
    return history->failure ? 1 + (history->failure->after.sequel == SEQUEL_NONE) : 0;
}

static bool tells_more(const struct history *history, const struct history *other)
{
    if (gravity_of(history) != gravity_of(other))
        return gravity_of(history) > gravity_of(other);
    return history_peak_reserved_bytes(history) > history_peak_reserved_bytes(other);
}

/* On the device that failed, or else on the one that reserved most. */
static void try_allocators(struct reader *reader, pickle_value root)
{
    const struct recording *recording = reader->snapshot.recording;
    const struct device_state *best = NULL;
    for (size_t i = 0; i < recording->pool_count; i++) {
        const struct device_state *device = &reader->devices[i];
        if (device->history.allocation_count > 1 &&
            (!best || tells_more(&device->history, &best->history)))
            best = device;
    }
    if (best && reader->snapshot.visits_left >= 0)
        snapshot_try_allocators(&reader->snapshot, root,
                                recording->pools[best - reader->devices].key, &best->history);
}

static void read_snapshot(struct reader *reader, pickle_value root, bool whole)
{
    struct snapshot *snapshot = &reader->snapshot;
    struct recording *recording = snapshot->recording;
    if (whole)
        survey_histories(reader, root);
    /* torch.cuda.memory_snapshot() gives the bare list. */
    bool bare = pickle_type(&snapshot->pickle, root) == PICKLE_LIST;
    struct pickle_items segments =
        snapshot_visit(snapshot, bare ? root : snapshot_get(snapshot, root, WORD_SEGMENTS));
    for (size_t i = 0; i < segments.count; i++)
        read_segment(reader, segments.values[i]);
    read_annotations(reader, root);
    if (snapshot_integer(snapshot, snapshot_get(snapshot, root, WORD_ALLOCATOR_SETTINGS),
                         WORD_EXPANDABLE_SEGMENTS))
        set_expandable(snapshot);

    bool has_history = false;
    bool has_oom = false;
    recording->from_start = true;
    for (size_t i = 0; i < recording->pool_count; i++) {
        struct history *history = &reader->devices[i].history;
        history_record(history, snapshot, i);
        table_free(&history->live);
        has_history |= history->entries.count > 1;
        has_oom |= history->has_oom;
        recording->from_start &= history->net.reserved_bytes == history->final.reserved_bytes;
    }
    for (size_t i = 0; i < recording->pool_count; i++)
        if (!has_oom || reader->devices[i].history.has_oom)
            note_cache(recording->evidence, &reader->devices[i], recording->pools[i].device);
    if (whole && !has_history)
        evidence_note(recording->evidence, 0,
                      "the snapshot has no history, so it can show neither growth nor a failure: "
                      "call torch.cuda.memory._record_memory_history() before the work starts");
    replay(recording);
    try_allocators(reader, root);
}

static bool is_snapshot(const struct snapshot *snapshot, pickle_value root)
{
    struct pickle_items bare = pickle_list(&snapshot->pickle, root);
    return bare.count ? snapshot_get(snapshot, bare.values[0], WORD_TOTAL_SIZE)
                      : snapshot_get(snapshot, root, WORD_SEGMENTS);
}

static void parse(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    (void)rules;
    struct reader reader = {0};
    struct snapshot *snapshot = &reader.snapshot;
    snapshot_init(snapshot, evidence);
    snapshot->recording->failure_kind = "pytorch-snapshot-oom";
    snapshot->recording->describe = describe_failure;
    snapshot->recording->reader = &reader;
    struct pickle_result result = pickle_load(&snapshot->pickle, stream);
    snapshot->visits_left = result.read_bytes * SNAPSHOT_MAX_VISITS_PER_BYTE;
    if (result.outcome == PICKLE_WHOLE && is_snapshot(snapshot, result.root)) {
        read_snapshot(&reader, result.root, true);
    } else if (result.outcome == PICKLE_WHOLE) {
        evidence_problem(evidence, "the pickle is not a memory snapshot: it has no segments");
    } else if (result.outcome == PICKLE_CUT_OFF && is_snapshot(snapshot, result.root)) {
        evidence_problem(evidence, "%s: the segments that were read are reported, without history",
                         result.reason);
        read_snapshot(&reader, result.root, false);
    } else {
        evidence_problem(evidence, "%s", result.reason);
    }
    snapshot_free(snapshot);
}

const struct format torch_snapshot_format = {"PyTorch memory snapshot", SOURCE_TRACE, bid, parse};
