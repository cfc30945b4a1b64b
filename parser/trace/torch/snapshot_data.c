#include "parser/trace/torch/snapshot_data.h"

#include "base/text.h"
#include "parser/trace/replay/frame_parts.h"

enum { CACHED_STACKS = 1 << 17, FRAME_TEXT_BYTES = 512 };

static const char *const spellings[WORD_COUNT] = {
#define SPELT(word, spelling) spelling,
#include "parser/trace/torch/snapshot_words.def"
#undef SPELT
};

void snapshot_init(struct snapshot *snapshot, struct evidence *evidence)
{
    *snapshot = (struct snapshot){.recording = recording_new(evidence, FRAMEWORK_PYTORCH)};
    pickle_init(&snapshot->pickle);
    for (size_t i = 0; i < WORD_COUNT; i++)
        snapshot->words[i] = pickle_new_string(&snapshot->pickle, str_of(spellings[i]));
}

void snapshot_free(struct snapshot *snapshot)
{
    pickle_free(&snapshot->pickle);
    recording_free(snapshot->recording);
    table_free(&snapshot->frame_facts);
    table_free(&snapshot->site_names);
    table_free(&snapshot->makers);
}

int64_t snapshot_integer(const struct snapshot *snapshot, pickle_value dict, enum word key)
{
    return pickle_integer(&snapshot->pickle, snapshot_get(snapshot, dict, key), 0);
}

int64_t snapshot_bytes(const struct snapshot *snapshot, pickle_value dict, enum word key)
{
    int64_t bytes = snapshot_integer(snapshot, dict, key);
    if (bytes >= 0 && bytes <= SIZE_LARGEST_BYTES)
        return bytes;
    evidence_problem(snapshot->recording->evidence, "sizes below 0 or above %s are left out",
                     size_format(SIZE_LARGEST_BYTES).text);
    return 0;
}

struct pickle_items snapshot_visit(struct snapshot *snapshot, pickle_value list)
{
    struct pickle_items items = pickle_list(&snapshot->pickle, list);
    if (snapshot->visits_left < 0)
        return (struct pickle_items){0};
    snapshot->visits_left -= (int64_t)items.count;
    if (snapshot->visits_left < 0)
        evidence_problem(snapshot->recording->evidence,
                         "the snapshot repeats its lists to more than %d items for each of its "
                         "bytes: the rest is left out",
                         SNAPSHOT_MAX_VISITS_PER_BYTE);
    return items;
}

static struct str text_at(const struct snapshot *snapshot, pickle_value dict, enum word key)
{
    struct str text = pickle_string(&snapshot->pickle, snapshot_get(snapshot, dict, key));
    return text_clip(text, FRAME_TEXT_BYTES);
}

struct frame_facts {
    enum author author;
    enum part part;
};

/* {"filename": "/app/train.py", "line": 88, "name": "step"} */
static struct frame_facts facts_of(struct snapshot *snapshot, pickle_value frame)
{
    uint64_t key = (uint64_t)snapshot_get(snapshot, frame, WORD_FILENAME) << 32 |
                   snapshot_get(snapshot, frame, WORD_NAME);
    struct entry *entry = table_find(&snapshot->frame_facts, key);
    if (!entry) {
        struct str file = text_at(snapshot, frame, WORD_FILENAME);
        entry = table_put(&snapshot->frame_facts, key);
        entry->id = frame_author(file);
        entry->amount = frame_part(file, text_at(snapshot, frame, WORD_NAME));
    }
    return (struct frame_facts){entry->id, (enum part)entry->amount};
}

static uint64_t mix_frame(const struct snapshot *snapshot, uint64_t key, pickle_value frame)
{
    key = table_mix(key, snapshot_get(snapshot, frame, WORD_FILENAME));
    key = table_mix(key, snapshot_get(snapshot, frame, WORD_NAME));
    return table_mix(key, (uint64_t)snapshot_integer(snapshot, frame, WORD_LINE));
}

static void add_name(const struct snapshot *snapshot, pickle_value frame, struct buf *out)
{
    frame_add_name(out, text_at(snapshot, frame, WORD_FILENAME),
                   snapshot_integer(snapshot, frame, WORD_LINE),
                   text_at(snapshot, frame, WORD_NAME));
}

/* "train.py:50 in main (modeling_llama.py:210 in forward)": a script that only calls a trainer
 * would otherwise be one line that holds everything. */
static uint32_t site_name(struct snapshot *snapshot, pickle_value frame, pickle_value within)
{
    uint64_t key = mix_frame(snapshot, mix_frame(snapshot, 0, frame), within);
    const struct entry *entry = table_find(&snapshot->site_names, key);
    if (entry)
        return entry->id;
    struct buf name = {0};
    add_name(snapshot, frame, &name);
    if (within) {
        buf_puts(&name, " (");
        add_name(snapshot, within, &name);
        buf_putc(&name, ')');
    }
    uint32_t id = names_add(&snapshot->recording->names, buf_str(&name));
    buf_free(&name);
    return table_put(&snapshot->site_names, key)->id = id;
}

struct maker snapshot_backward_maker(struct snapshot *snapshot)
{
    return (struct maker){names_add(&snapshot->recording->names, str_of("the backward pass")),
                          PART_GRADIENTS, PLACE_OUTSIDE_MODEL};
}

/* Frames come innermost first, Python's among those of C++. */
static struct maker read_stack(struct snapshot *snapshot, struct pickle_items frames)
{
    pickle_value innermost[AUTHOR_USER + 1] = {PICKLE_NONE};
    enum part part = PART_OTHER;
    for (size_t i = 0; i < frames.count; i++) {
        struct frame_facts facts = facts_of(snapshot, frames.values[i]);
        part = MAX(part, facts.part);
        if (!innermost[facts.author] && !innermost[AUTHOR_USER])
            innermost[facts.author] = frames.values[i];
    }
    enum author author = AUTHOR_USER;
    while (author > AUTHOR_NATIVE && !innermost[author])
        author--;
    if (author == AUTHOR_NATIVE)
        return part == PART_GRADIENTS ? snapshot_backward_maker(snapshot) : (struct maker){0};
    pickle_value within = author == AUTHOR_USER ? innermost[AUTHOR_LIBRARY] : PICKLE_NONE;
    return (struct maker){site_name(snapshot, innermost[author], within), part,
                          part == PART_ACTIVATIONS ? PLACE_IN_MODEL : PLACE_OUTSIDE_MODEL};
}

struct maker snapshot_maker(struct snapshot *snapshot, pickle_value owner)
{
    pickle_value list = snapshot_get(snapshot, owner, WORD_FRAMES);
    struct pickle_items frames = pickle_list(&snapshot->pickle, list);
    if (!frames.count)
        return (struct maker){0};
    uint64_t key = (uintptr_t)frames.values;
    struct entry *entry = table_find(&snapshot->makers, key);
    if (entry)
        return (struct maker){entry->id, (enum part)(entry->amount % PART_COUNT),
                              (enum place)(entry->amount / PART_COUNT)};
    struct maker maker = read_stack(snapshot, snapshot_visit(snapshot, list));
    if (snapshot->makers.count < CACHED_STACKS) {
        entry = table_put(&snapshot->makers, key);
        entry->id = maker.name;
        entry->amount = maker.place * PART_COUNT + maker.part;
    }
    return maker;
}

void snapshot_add_frames(struct snapshot *snapshot, pickle_value entry, struct failure *failure)
{
    struct arena *arena = &snapshot->recording->evidence->arena;
    struct pickle_items frames =
        snapshot_visit(snapshot, snapshot_get(snapshot, entry, WORD_FRAMES));
    size_t reach = 0; /* the innermost are kept */
    for (size_t kept = 0; reach < frames.count && kept < TRACE_MAX_FRAMES; reach++)
        kept += facts_of(snapshot, frames.values[reach]).author != AUTHOR_NATIVE;
    while (reach--) {
        pickle_value frame = frames.values[reach];
        if (facts_of(snapshot, frame).author == AUTHOR_NATIVE)
            continue;
        LIST_PUSH(arena, failure->frames,
                  (struct frame){arena_copy(arena, text_at(snapshot, frame, WORD_FILENAME)),
                                 arena_copy(arena, text_at(snapshot, frame, WORD_NAME)), "",
                                 MAX(snapshot_integer(snapshot, frame, WORD_LINE), 0)});
    }
}
