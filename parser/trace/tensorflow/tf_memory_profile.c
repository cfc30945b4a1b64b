/* The memory_profile.json of the TensorFlow profiler. Its 64-bit numbers are strings, and a long
 * profile is thinned to about a thousand events, so the peak comes from its summary. */
#include "parser/trace/codec/json_scan.h"
#include "parser/trace/replay/replay.h"
#include "parser/trace/tensorflow/tensorflow_formats.h"
#include "parser/trace/tensorflow/tf_allocator.h"

#define ROOT_KEY "memoryProfilePerAllocator"

enum { MOST_HELD_EVENTS = 100000 };

struct reader {
    struct recording *recording;
    struct stream_window window;
    size_t pool;
    int64_t step;      /* the highest so far; -1: none */
    int64_t last_time; /* of an event in it */
    /* The first list, held until the allocator has shown whether a timeline follows. */
    struct arena arena;
    LIST(struct tf_event) listed;
    bool has_timeline;
};

static enum bid bid(struct str head)
{
    struct cursor json = scan_document(head);
    return scan_take(&json, '{') && scan_peek(&json) == '"' &&
                   str_has(str_slice(head, 0, 1024), "\"" ROOT_KEY "\"")
               ? BID_CERTAIN
               : BID_NONE;
}

static struct cursor *in_view(struct reader *reader)
{
    stream_window_need(&reader->window, TRACE_MAX_ITEM_BYTES);
    return &reader->window.rest;
}

static void end_step(struct reader *reader)
{
    if (reader->step >= 0)
        recording_add_mark(reader->recording,
                           (struct mark){reader->last_time, MARK_NUMBERED, reader->step});
}

/* {"timeOffsetPs": "624296887000",
 *  "aggregationStats": {"heapAllocatedBytes": "1272576", "freeMemoryBytes": "267162880", ...},
 *  "activityMetadata": {"memoryActivity": "ALLOCATION", "allocationBytes": "256", "stepId": "0"}}
 */
static struct tf_event event_of(struct str json)
{
    return (struct tf_event){
        .time = scan_find_int(json, "timeOffsetPs", 0),
        .frees = str_is(scan_find(json, "memoryActivity"), "DEALLOCATION"),
        .bytes = scan_find_int(json, "allocationBytes", 0),
        .address = scan_find_int(json, "address", 0),
        .allocated_bytes = scan_find_int(json, "heapAllocatedBytes", 0),
        .stack_bytes = scan_find_int(json, "stackReservedBytes", 0),
        .available_bytes = scan_find_int(json, "freeMemoryBytes", 0),
        .operation = scan_find(json, "tfOpName"),
        .shape = scan_find(json, "tensorShape"),
        .step = scan_find_int(json, "stepId", 0),
    };
}

static void add_event(struct reader *reader, struct tf_event event)
{
    tf_add_event(reader->recording, reader->pool, &event);
    if (event.step > reader->step && event.step <= INT32_MAX) {
        end_step(reader);
        reader->step = event.step;
    }
    if (event.step == reader->step)
        reader->last_time = MAX(reader->last_time, event.time);
}

/* Before version 1 the list is the timeline. Since then it is what was live at the peak. */
static void release_list(struct reader *reader)
{
    for (size_t i = 0; i < reader->listed.count; i++) {
        struct tf_event event = reader->listed.items[i];
        if (!reader->has_timeline)
            add_event(reader, event);
        else if (!event.frees && event.bytes > 0)
            recording_add_change(reader->recording,
                                 &(struct change){.time = event.time,
                                                  .kind = CHANGE_HOLDING,
                                                  .pool = reader->pool,
                                                  .bytes = event.bytes,
                                                  .address = event.address,
                                                  .maker = tf_maker(reader->recording,
                                                                    event.operation, event.shape)});
    }
    arena_free(&reader->arena);
    memset(&reader->listed, 0, sizeof reader->listed);
}

static void hold_event(struct reader *reader, struct str json)
{
    struct tf_event event = event_of(json);
    event.operation = str_of(arena_copy(&reader->arena, event.operation));
    event.shape = str_of(arena_copy(&reader->arena, event.shape));
    LIST_PUSH(&reader->arena, reader->listed, event);
    if (reader->listed.count == MOST_HELD_EVENTS)
        release_list(reader);
}

/* Its entries may be the maxima of windows, so its allocations and frees do not pair up. */
static void add_timeline_entry(struct reader *reader, struct str json)
{
    struct tf_event event = event_of(json);
    event.bytes = event.address = 0;
    reader->has_timeline = true;
    add_event(reader, event);
}

/* peakBytesUsageLifetime, beside these, is only the last that some thread saw. */
static void read_summary(struct reader *reader, struct str json)
{
    struct pool *pool = &reader->recording->pools[reader->pool];
    int64_t peak_bytes = scan_find_int(json, "heapAllocatedBytes", 0);
    int64_t capacity_bytes = scan_find_int(json, "memoryCapacity", 0);
    pool->stated_peak_bytes = is_byte_count(peak_bytes) ? peak_bytes : 0;
    if (capacity_bytes > 0)
        pool->capacity = figure_of(BASIS_STATED, (double)capacity_bytes);
}

static bool read_allocator(struct reader *reader)
{
    struct str key;
    struct str value;
    while (scan_key(in_view(reader), &key)) {
        bool is_list = scan_is(key, "memoryProfileSnapshots");
        bool is_timeline = scan_is(key, "sampledTimelineSnapshots");
        if (!scan_take(&reader->window.rest, '[')) {
            if (!scan_value(&reader->window.rest, &value))
                return false;
            if (scan_is(key, "profileSummary"))
                read_summary(reader, value);
            continue;
        }
        while (!scan_take(in_view(reader), ']')) {
            if (!scan_value(&reader->window.rest, &value) || !value.len)
                return false;
            if (is_list)
                hold_event(reader, value);
            else if (is_timeline)
                add_timeline_entry(reader, value);
        }
    }
    return scan_take(&reader->window.rest, '}');
}

/* {"memoryProfilePerAllocator": {"GPU_0_bfc": {"memoryProfileSnapshots": [...], ...}}} */
static bool read_allocators(struct reader *reader)
{
    struct cursor *json = in_view(reader);
    *json = scan_seek(cursor_text(*json), ROOT_KEY);
    if (!scan_take(json, '{'))
        return false;
    for (struct str name; scan_key(in_view(reader), &name);) {
        reader->has_timeline = false;
        bool whole = tf_pool(reader->recording, name, &reader->pool) && scan_take(json, '{') &&
                     read_allocator(reader);
        release_list(reader);
        if (!whole)
            return false;
    }
    end_step(reader);
    return scan_take(json, '}');
}

static void parse(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    (void)rules;
    struct reader reader = {
        .recording = recording_new(evidence, FRAMEWORK_TENSORFLOW),
        .window = stream_window_open(stream),
        .step = -1,
    };
    bool whole = read_allocators(&reader);
    if (!whole)
        evidence_problem(evidence, "the profile is cut off or damaged after %s",
                         size_format(stream_window_offset(&reader.window)).text);
    stream_window_close(&reader.window);
    if (!replay(reader.recording) && whole)
        tf_note_no_events(evidence);
    recording_free(reader.recording);
}

const struct format tf_memory_profile_format = {"TensorFlow memory profile", SOURCE_TRACE, bid,
                                                parse};
