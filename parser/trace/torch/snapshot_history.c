#include "parser/trace/torch/snapshot_history.h"

static pickle_value find_free_action(const struct snapshot *snapshot, struct pickle_items entries)
{
    const pickle_value *words = snapshot->words;
    for (size_t i = 0; i < entries.count; i++) {
        pickle_value action = snapshot_get(snapshot, entries.values[i], WORD_ACTION);
        if (action == words[WORD_FREE_REQUESTED] || action == words[WORD_FREE])
            return action;
    }
    return words[WORD_FREE_COMPLETED];
}

/* {"action": "alloc", "addr": 139926520725504, "size": 5242880, "time_us": ..., "frames": [...]} */
static struct totals effect_of(const struct history *history, const struct snapshot *snapshot,
                               pickle_value entry, pickle_value action)
{
    const pickle_value *words = snapshot->words;
    int64_t allocates = (action == words[WORD_ALLOC]) - (action == history->free_action);
    int64_t reserves = (action == words[WORD_SEGMENT_ALLOC] || action == words[WORD_SEGMENT_MAP]) -
                       (action == words[WORD_SEGMENT_FREE] || action == words[WORD_SEGMENT_UNMAP]);
    /* A recording of the state alone keeps one entry, with no past to undo it into. */
    if ((!allocates && !reserves) || history->entries.count == 1)
        return (struct totals){0};
    int64_t bytes = snapshot_bytes(snapshot, entry, WORD_SIZE);
    return (struct totals){allocates * bytes, reserves * bytes};
}

void totals_add(struct totals *totals, struct totals more)
{
    totals->allocated_bytes = add_bytes(totals->allocated_bytes, more.allocated_bytes);
    totals->reserved_bytes = add_bytes(totals->reserved_bytes, more.reserved_bytes);
}

static void follow_block(struct history *history, const struct snapshot *snapshot,
                         pickle_value entry, bool allocated)
{
    uint64_t address = (uint64_t)snapshot_integer(snapshot, entry, WORD_ADDR);
    struct entry *block = allocated ? NULL : table_find(&history->live, address);
    if (block)
        table_remove(&history->live, block);
    if (!allocated)
        return;
    table_put(&history->live, address);
    history->has_frames = history->has_frames || snapshot_list(snapshot, entry, WORD_FRAMES).count;
}

void history_survey(struct history *history, struct snapshot *snapshot, pickle_value entries)
{
    *history = (struct history){.entries = snapshot_visit(snapshot, entries)};
    history->free_action = find_free_action(snapshot, history->entries);
    for (size_t i = 0; i < history->entries.count; i++) {
        pickle_value entry = history->entries.values[i];
        pickle_value action = snapshot_get(snapshot, entry, WORD_ACTION);
        struct totals effect = effect_of(history, snapshot, entry, action);
        totals_add(&history->net, effect);
        history->reserve_rise_bytes = MAX(history->reserve_rise_bytes, history->net.reserved_bytes);
        history->allocation_count += effect.allocated_bytes > 0;
        if (effect.allocated_bytes)
            follow_block(history, snapshot, entry, effect.allocated_bytes > 0);
        if (effect.allocated_bytes || effect.reserved_bytes)
            history->ends_at_oom = false;
        if (action == snapshot->words[WORD_OOM])
            history->has_oom = history->ends_at_oom = true;
        if (i == 0)
            history->start_time = MAX(snapshot_integer(snapshot, entry, WORD_TIME_US), 0);
    }
}

int64_t history_peak_reserved_bytes(const struct history *history)
{
    return history->final.reserved_bytes - history->net.reserved_bytes +
           history->reserve_rise_bytes;
}

static struct maker maker_of(const struct history *history, struct snapshot *snapshot,
                             pickle_value entry)
{
    /* Where only Python's frames are recorded, those of the backward thread are none. */
    if (history->has_frames && !snapshot_list(snapshot, entry, WORD_FRAMES).count)
        return snapshot_backward_maker(snapshot);
    return snapshot_maker(snapshot, entry);
}

static void add_change(struct snapshot *snapshot, struct change *change, struct totals level)
{
    change->has_totals = true;
    change->allocated_bytes = MAX(level.allocated_bytes, 0);
    change->reserved_bytes = MAX(level.reserved_bytes, 0);
    recording_add_change(snapshot->recording, change);
}

void history_record(const struct history *history, struct snapshot *snapshot, size_t pool)
{
    struct totals level = history->final;
    totals_add(&level,
               (struct totals){-history->net.allocated_bytes, -history->net.reserved_bytes});
    int64_t time = history->start_time;
    add_change(snapshot, &(struct change){.time = time, .kind = CHANGE_TOTALS, .pool = pool},
               level);
    for (size_t i = 0; i < history->entries.count; i++) {
        pickle_value entry = history->entries.values[i];
        pickle_value action = snapshot_get(snapshot, entry, WORD_ACTION);
        struct totals effect = effect_of(history, snapshot, entry, action);
        bool failed = action == snapshot->words[WORD_OOM];
        if (!failed && !effect.allocated_bytes && !effect.reserved_bytes)
            continue;
        totals_add(&level, effect);
        int64_t entry_time = snapshot_integer(snapshot, entry, WORD_TIME_US);
        time = MAX(time, entry_time); /* the order of the list outranks the clock */
        struct change change = {
            .time = time,
            .kind = effect.allocated_bytes ? CHANGE_BLOCK : CHANGE_TOTALS,
            .pool = pool,
            .bytes = effect.allocated_bytes,
            .address = snapshot_integer(snapshot, entry, WORD_ADDR),
        };
        if (failed) {
            change.kind = CHANGE_FAILURE;
            change.bytes = snapshot_bytes(snapshot, entry, WORD_SIZE);
            change.address = entry;
        }
        if (change.bytes > 0)
            change.maker = maker_of(history, snapshot, entry);
        add_change(snapshot, &change, level);
    }
}
