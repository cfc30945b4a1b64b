#include "parser/monitor/sample/track.h"

enum { FULLEST_WITHIN_PERCENT = 2 };

const struct tenant *roster_find(const tenant_list *roster, int64_t pid)
{
    for (size_t i = 0; pid >= 0 && i < roster->count; i++)
        if (roster->items[i].process.pid == pid)
            return &roster->items[i];
    return NULL;
}

NOT_INLINE static struct figure roster_total(const tenant_list *roster)
{
    struct figure total = {0};
    for (size_t i = 0; i < roster->count; i++) {
        struct figure used = roster->items[i].process.used;
        if (known(used))
            total = known(total) ? figure_sum(total, used) : used;
    }
    return total;
}

static bool a_job_carries_on(const struct track *track)
{
    for (size_t i = 0; i < track->present.count; i++) {
        const struct process *process = &track->present.items[i].process;
        if (!process->graphics && roster_find(&track->earlier, process->pid))
            return true;
    }
    return false;
}

/* A newcomer is small when first seen, so it is followed for as long as it stays. */
NOT_INLINE static void follow_newcomers(struct track *track, struct device *device)
{
    bool occupied = a_job_carries_on(track);
    for (size_t i = 0; i < track->present.count; i++) {
        struct tenant *tenant = &track->present.items[i];
        const struct tenant *before = roster_find(&track->earlier, tenant->process.pid);
        if (before)
            tenant->joined_line = before->joined_line;
        else if (occupied && !tenant->process.graphics && tenant->process.pid >= 0)
            tenant->joined_line = tenant->line;
        if (tenant->joined_line &&
            (!device->newcomer_line || tenant->process.used.bytes > device->newcomer.used.bytes)) {
            device->newcomer = tenant->process;
            device->newcomer_line = tenant->joined_line;
        }
    }
}

NOT_INLINE static void copy_processes(struct device_sample *sample, const struct track *track,
                                      struct arena *arena)
{
    for (size_t i = 0; i < track->present.count; i++)
        LIST_PUSH(arena, sample->processes, track->present.items[i].process);
}

static inline void fill_sample(struct device_sample *sample, const struct track *track,
                               struct arena *arena)
{
    /* A bare list of processes adds to the figures that another tool gave. */
    if (known(track->reading.used) || !known(sample->used)) {
        sample->line = track->reading.line;
        sample->used = track->reading.used;
        sample->free = track->reading.free;
    }
    sample->processes.count = 0;
    if (track->present.count)
        copy_processes(sample, track, arena);
}

NOT_INLINE static void copy_instances(struct device *device, const struct track *track,
                                      struct arena *arena)
{
    device->instances.count = 0;
    for (size_t i = 0; i < track->instances.count; i++)
        LIST_PUSH(arena, device->instances, track->instances.items[i]);
}

static void describe_device(struct device *device, const struct track *track, struct arena *arena)
{
    const struct reading *reading = &track->reading;
    if (reading->name && !(device->name && str_ends(str_of(reading->name), "...")))
        device->name = reading->name;
    if (known(reading->capacity))
        device->capacity = reading->capacity;
    if (known(reading->driver_reserved))
        device->driver_reserved = reading->driver_reserved;
    device->unified |= reading->unified;
    if (track->instances.count)
        copy_instances(device, track, arena);
}

/* total = driver_reserved + used + free */
NOT_INLINE static void derive_figures(struct reading *reading, const struct device *device)
{
    reading->capacity = device->capacity;
    struct figure usable =
        figure_or(figure_difference(device->capacity, device->driver_reserved), device->capacity);
    reading->used = figure_or(reading->used, figure_difference(usable, reading->free));
    if (!known(reading->used) && reading->has_percent)
        reading->used =
            figure_of(BASIS_DERIVED, (double)device->capacity.bytes * reading->percent / 100);
    reading->free = figure_or(reading->free, figure_difference(usable, reading->used));
}

static void tally_percent(struct track *track)
{
    double percent = track->reading.percent;
    if (track->percent.count++ == 0)
        track->percent.first = percent;
    track->percent.peak = MAX(track->percent.peak, percent);
    track->percent.last = percent;
    track->percent.last_line = track->reading.line;
}

/* Where the device's own figure is missing, its processes together are the best there is. */
static inline struct figure level_of(const struct track *track)
{
    return known(track->reading.used) ? track->reading.used : roster_total(&track->present);
}

static bool is_fullest(struct track *track, const struct device *device)
{
    struct figure level = level_of(track);
    track->highest_bytes = MAX(track->highest_bytes, MAX(level.bytes, device->fullest.used.bytes));
    return level.bytes * 100 >= track->highest_bytes * (100 - FULLEST_WITHIN_PERCENT);
}

static void settle_device(struct track *track, struct device *device, struct evidence *evidence)
{
    struct reading *reading = &track->reading;
    describe_device(device, track, &evidence->arena);
    if (known(device->capacity))
        derive_figures(reading, device);
    if (reading->has_percent && !known(reading->used))
        tally_percent(track);
    /* A sample that was cut short before its figures must not hide the one before. */
    bool empty = !known(reading->used) && !known(reading->free) && !track->present.count;
    if (empty && device->last.line)
        return;
    if (track->present.count)
        follow_newcomers(track, device);
    /* Tools settle in no set order, so the line tells which spoke last. */
    if (reading->line >= device->last.line || (known(reading->used) && !known(device->last.used)))
        fill_sample(&device->last, track, &evidence->arena);
    if (is_fullest(track, device))
        fill_sample(&device->fullest, track, &evidence->arena);
}

NOT_INLINE static void settle_unplaced(const struct track *track, struct evidence *evidence)
{
    evidence->unplaced_processes.count = 0;
    for (size_t i = 0; i < track->present.count; i++)
        LIST_PUSH(&evidence->arena, evidence->unplaced_processes, track->present.items[i].process);
}

void track_settle(struct track *track, const struct tool *tool, struct evidence *evidence)
{
    if (!track->open)
        return;
    if (!track->device && track->index != NO_DEVICE)
        track->device = evidence_device(evidence, track->index);
    struct device *device = track->device;
    if (track->index == NO_DEVICE)
        settle_unplaced(track, evidence);
    else if (device)
        settle_device(track, device, evidence);
    struct figure level = level_of(track);
    if (known(level)) {
        if (!track->curve.series)
            curve_open(&track->curve, evidence, MEMORY_GPU, track->index, tool->label);
        curve_add(&track->curve, evidence, track->reading.line, track->reading.time_ms, level.bytes,
                  track->reading.capacity);
    }
    if (device && !device->series)
        device->series = track->curve.series;
    if (track->present.count || track->earlier.count) {
        tenant_list spare = track->earlier;
        track->earlier = track->present;
        track->present = spare;
        track->present.count = 0;
    }
    track->instances.count = 0;
    track->open = false;
}
