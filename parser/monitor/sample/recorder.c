#include "parser/monitor/sample/recorder.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "parser/monitor/sample/track.h"

const char *recorder_name(struct recorder *recorder, struct str text)
{
    if (text.len == 0)
        return NULL;
    text = text_clip(str_trim(text), MONITOR_NAME_BYTES);
    /* Each sample lists its names in the same order. */
    for (size_t tries = 0; tries < recorder->names.count; tries++) {
        recorder->latest_name =
            recorder->latest_name + 1 < recorder->names.count ? recorder->latest_name + 1 : 0;
        if (str_is(text, recorder->names.items[recorder->latest_name]))
            return recorder->names.items[recorder->latest_name];
    }
    if (text.len == 0 || recorder->names.count == MONITOR_MAX_NAMES)
        return NULL;
    struct arena *arena = &recorder->evidence->arena;
    LIST_PUSH(arena, recorder->names, arena_copy(arena, text));
    return *LIST_LAST(recorder->names);
}

int recorder_index_of(struct recorder *recorder, struct str identity)
{
    uint64_t hash = str_hash(STR_HASH_START, identity);
    size_t index = 0;
    while (index < recorder->identities.count && recorder->identities.items[index] != hash)
        index++;
    if (index == recorder->identities.count && index < EVIDENCE_MAX_DEVICES)
        LIST_PUSH(&recorder->evidence->arena, recorder->identities, hash);
    return (int)index;
}

static struct track *find_track(const struct recorder *recorder, int index)
{
    for (size_t i = 0; i < recorder->tracks.count; i++)
        if (recorder->tracks.items[i]->index == index)
            return recorder->tracks.items[i];
    return NULL;
}

/* NULL past the limit. */
NOT_INLINE static struct track *add_track(struct recorder *recorder, int index)
{
    struct evidence *evidence = recorder->evidence;
    if (index >= EVIDENCE_MAX_DEVICES) {
        evidence_problem(evidence, "more than %d devices: the rest are left out",
                         EVIDENCE_MAX_DEVICES);
        return NULL;
    }
    struct track *track = arena_alloc(&evidence->arena, 1, sizeof *track);
    track->index = index;
    LIST_PUSH(&evidence->arena, recorder->tracks, track);
    return track;
}

static inline struct track *open_track(struct recorder *recorder, int index, int64_t line,
                                       int64_t time_ms)
{
    static const struct reading
        blank; /* gcc would zero one by a string instruction, slow to start */
    struct evidence *evidence = recorder->evidence;
    struct track *track = find_track(recorder, index);
    if (!track && !(track = add_track(recorder, index)))
        return NULL;
    track_settle(track, recorder->tool, evidence);
    track->open = true;
    track->reading = blank;
    track->reading.line = line;
    track->reading.time_ms = time_ms;
    evidence->format = recorder->tool->format;
    return track;
}

struct reading *recorder_begin(struct recorder *recorder, int index, int64_t line, int64_t time_ms)
{
    struct track *track = open_track(recorder, index, line, time_ms);
    return track ? &track->reading : &recorder->dropped;
}

struct reading *recorder_current(struct recorder *recorder, int index)
{
    struct track *track = find_track(recorder, index);
    return track && track->open ? &track->reading : NULL;
}

/* WSL lists its processes as "/python3.10" or "/Xwayland", and cannot tell their memory. */
static bool runs_under_wsl(struct process process)
{
    struct str name = str_of(process.name);
    return !known(process.used) && str_starts(name, "/") && str_count(name, '/') == 1;
}

void recorder_add_process(struct recorder *recorder, int index, int64_t line, int64_t time_ms,
                          struct process process)
{
    struct track *track = find_track(recorder, index);
    if (!track || !track->open)
        track = open_track(recorder, index, line, time_ms);
    if (!track)
        return;
    if (runs_under_wsl(process))
        recorder->os = "wsl";
    if (track->present.count == MONITOR_MAX_PROCESSES)
        evidence_problem(recorder->evidence,
                         "more than %d processes on one device: the rest are left out",
                         MONITOR_MAX_PROCESSES);
    else
        LIST_PUSH(&recorder->evidence->arena, track->present,
                  (struct tenant){.process = process, .line = line});
}

bool recorder_lists(const struct recorder *recorder, int index, int64_t pid)
{
    const struct track *track = find_track(recorder, index);
    return track && roster_find(&track->present, pid);
}

void recorder_add_instance(struct recorder *recorder, int index, struct instance instance)
{
    struct track *track = find_track(recorder, index);
    if (!track || !track->open || track->instances.count == MONITOR_MAX_INSTANCES)
        return;
    /* The compute instances of one GPU instance share its memory, and each repeats the figure. */
    if (track->instances.count == 0 || LIST_LAST(track->instances)->id != instance.id)
        LIST_PUSH(&recorder->evidence->arena, track->instances, instance);
}

void recorder_add_ended(struct recorder *recorder, int64_t line, int64_t pid, struct figure peak)
{
    recorder->evidence->format = recorder->tool->format;
    if (pid < 0 || peak.bytes <= recorder->largest_ended.used.bytes)
        return;
    recorder->largest_ended = (struct process){.pid = pid, .used = peak};
    recorder->largest_ended_line = line;
}

void recorder_note_no_memory(struct recorder *recorder, int64_t line)
{
    recorder->evidence->format = recorder->tool->format;
    if (recorder->has_noted_no_memory)
        return;
    recorder->has_noted_no_memory = true;
    evidence_note(recorder->evidence, line,
                  "This %s output does not say how much memory is in use. Record that with `%s`.",
                  recorder->tool->format, recorder->tool->advice);
}

void recorder_set_driver(struct recorder *recorder, struct str version, int64_t line)
{
    if (recorder->driver || version.len == 0)
        return;
    version = str_word(&version); /* 610.62 [Deprecated; will be removed in ...] */
    if (version.len == 0 || !is_digit(version.ptr[0]))
        return;
    recorder->driver = recorder_name(recorder, version);
    evidence_set(recorder->evidence, "driver_version", version, line);
}

void recorder_flush(struct recorder *recorder)
{
    for (size_t i = 0; i < recorder->tracks.count; i++)
        track_settle(recorder->tracks.items[i], recorder->tool, recorder->evidence);
}

static void note_percentages(const struct recorder *recorder, const struct track *track)
{
    char course[128] = "";
    if (track->percent.count > 1)
        snprintf(course, sizeof course,
                 " in the last of %" PRId64 " samples (%.0f%% in the first, %.0f%% at the peak)",
                 track->percent.count, track->percent.first, track->percent.peak);
    evidence_note(recorder->evidence, track->percent.last_line,
                  "%s shows GPU %d %.0f%% full%s, but no bytes. Record those with `%s`.",
                  recorder->tool->label, track->index, track->percent.last, course,
                  recorder->tool->advice);
}

/* The model is that of the busiest device. One that the table cut short replaces no other. */
static void set_hardware(const struct recorder *recorder)
{
    const struct track *busiest = NULL;
    int count = 0;
    for (size_t i = 0; i < recorder->tracks.count; i++) {
        const struct track *track = recorder->tracks.items[i];
        count += track->index != NO_DEVICE;
        if (!busiest || track->highest_bytes > busiest->highest_bytes)
            busiest = track;
    }
    if (count == 0)
        return;
    struct evidence *evidence = recorder->evidence;
    int64_t line = busiest->reading.line;
    struct str model = str_of(busiest->reading.name);
    if (model.len && !(str_ends(model, "...") && evidence_setting(evidence, "gpu_model")))
        evidence_set(evidence, "gpu_model", model, line);
    evidence_set(evidence, "gpu_count", str_of(arena_printf(&evidence->arena, "%d", count)), line);
    if (recorder->os)
        evidence_set(evidence, "os", str_of(recorder->os), line);
}

void recorder_finish(void *state, struct evidence *evidence)
{
    struct recorder *recorder = state;
    recorder->evidence = evidence;
    interleave_release(recorder);
    recorder_flush(recorder);
    set_hardware(recorder);
    if (known(recorder->largest_ended.used))
        evidence_note(evidence, recorder->largest_ended_line,
                      "In the driver's accounting, process %" PRId64 " had the highest peak: %s.",
                      recorder->largest_ended.pid,
                      size_format(recorder->largest_ended.used.bytes).text);
    for (size_t i = 0; i < recorder->tracks.count; i++)
        if (recorder->tracks.items[i]->percent.count)
            note_percentages(recorder, recorder->tracks.items[i]);
}
