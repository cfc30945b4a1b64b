/* Joins what shares a job's id. Two logs never do so on their word alone, since one may be a copy
 * or quote the other: a table, a tracker's file or a layout must vouch for the id. */
#include <stdlib.h>

#include "analyzers/runs/pieces.h"
#include "base/search/regex.h"
#include "rules/loader/facts.h"

enum { MOST_WITNESSES = 64, SHORTEST_GUESS_BYTES = 3 };

static const char *const id_facts[] = {"job_id",      "job_raw_id", "job_pod",
                                       "job_tracker", "job_launch", "job_label"};

struct register_of_ids {
    struct arena *arena;
    key_list vouched; /* under the label alone */
    key_list members; /* the same, with all who claim one of those */
    const char *witnesses[MOST_WITNESSES];
};

static struct str array_id_of(struct arena *arena, const struct piece *piece)
{
    struct str array = piece_fact(piece, "job_array");
    struct str task = piece_fact(piece, "job_task");
    return array.len && task.len ? str_of(arena_printf(arena, "%s_%s", array.ptr, task.ptr))
                                 : str_of("");
}

/* Of a log, only what its path gives is vouched for, and not Slurm's id, which two clusters share.
 */
static bool vouches(const struct piece *piece, const struct setting *id)
{
    bool is_slurms = word_is(id->name, "job_id|job_raw_id");
    if (piece->evidence->kind == SOURCE_CONFIG && is_slurms)
        return strlen(id->value) >= SHORTEST_GUESS_BYTES; /* Hydra's own ids count from 0 */
    return piece->evidence->kind != SOURCE_LOG || (id->at.line == 0 && !is_slurms);
}

/* A quiet log may yet prove to be a file of settings. */
bool piece_may_vouch(const struct piece *piece)
{
    const struct settings *settings = &piece->evidence->settings;
    for (const struct setting *id = settings->items; id < LIST_END(*settings); id++)
        if (id->at.line == 0 && vouches(piece, id))
            return true;
    return piece_is_recording(piece) || piece_is_quiet(piece);
}

static void add_label(struct register_of_ids *ids, key_list *keys, struct str label,
                      struct piece *piece)
{
    if (label.len)
        keys_add(ids->arena, keys, str_of(""), label, piece);
}

static void add_vouched(struct register_of_ids *ids, struct piece *piece)
{
    const struct settings *settings = &piece->evidence->settings;
    for (const struct setting *id = settings->items; id < LIST_END(*settings); id++)
        if (str_index(str_of(id->name), id_facts, COUNT_OF(id_facts)) >= 0 && vouches(piece, id))
            add_label(ids, &ids->vouched, str_of(id->value), piece);
    if (piece->evidence->kind != SOURCE_LOG)
        add_label(ids, &ids->vouched, array_id_of(ids->arena, piece), piece);
}

static bool claim(struct register_of_ids *ids, struct piece *piece, struct str label)
{
    bool is_known = label.len && keys_find(&ids->vouched, str_of(""), label).count;
    if (is_known)
        add_label(ids, &ids->members, label, piece);
    return is_known;
}

/* The whole name for a pod; else "4711_3" before "4711", and W&B's eight letters and digits. */
static bool guess_from_name(struct register_of_ids *ids, struct piece *piece, struct str name)
{
    static struct regex token = {.pattern = "(?<![a-z\\d])(?:[a-z\\d]{8}(?![a-z\\d])|(?<job>\\d{3,}"
                                            "+)(?:_\\d++)?)|(?<job2>\\d{3,}+)"};
    for (size_t len = name.len; len >= SHORTEST_GUESS_BYTES; len--)
        if ((len == name.len || strchr("._", name.ptr[len])) &&
            claim(ids, piece, str_slice(name, 0, len)))
            return true;
    for (struct match match = {0}; regex_find(&token, name, match.end, &match);)
        if (claim(ids, piece, match_group(&match, 0)) ||
            claim(ids, piece, match_named(&match, "job")))
            return true;
    return false;
}

static void add_claims(struct register_of_ids *ids, struct piece *piece)
{
    bool is_placed = claim(ids, piece, array_id_of(ids->arena, piece));
    bool has_own_id = false;
    for (size_t i = 0; i < COUNT_OF(id_facts); i++) {
        struct str id = piece_fact(piece, id_facts[i]);
        is_placed |= claim(ids, piece, id) && !word_is(id_facts[i], "job_label");
        has_own_id |= id.len && word_is(id_facts[i], "job_id|job_pod");
    }
    struct str folder = str_from(piece->path.folder, path_parent(piece->path.folder).len);
    if (claim(ids, piece, piece->hint) || is_placed || has_own_id ||
        piece->evidence->kind == SOURCE_JOB || piece->evidence->is_row)
        return;
    if (!guess_from_name(ids, piece, piece->path.file) && folder.len)
        guess_from_name(ids, piece, str_slice(folder, 0, folder.len - 1));
}

/* One bit for each kind of file that can speak of a job. */
static uint64_t witness_of(struct register_of_ids *ids, const struct piece *piece)
{
    const char *name = piece->layout                            ? piece->layout->rule.id
                       : piece->evidence->kind == SOURCE_CONFIG ? "config"
                                                                : piece->evidence->format;
    int at = 0;
    while (at + 1 < MOST_WITNESSES && ids->witnesses[at] && strcmp(ids->witnesses[at], name) != 0)
        at++;
    ids->witnesses[at] = name;
    return UINT64_C(1) << at;
}

/* Between a member and the one before it. */
struct gap {
    size_t after;
    size_t shared_bytes; /* of their folders; SIZE_MAX: they have one home */
};

/* Members side by side that are one job. Valid at its two ends. */
struct span {
    size_t first;
    size_t last;
    uint64_t witnesses;
};

static size_t shared_folder_bytes(struct str a, struct str b)
{
    size_t shared = 0;
    for (size_t i = 0; i < MIN(a.len, b.len) && a.ptr[i] == b.ptr[i]; i++)
        shared = a.ptr[i] == '/' ? i + 1 : shared;
    return str_equal(a, b) ? SIZE_MAX : shared;
}

static int compare_gaps(const void *left, const void *right)
{
    const struct gap *a = left;
    const struct gap *b = right;
    if (a->shared_bytes != b->shared_bytes)
        return a->shared_bytes > b->shared_bytes ? -1 : 1;
    return (a->after > b->after) - (a->after < b->after);
}

/* Ids come again: a pod's name each night, Slurm's on another cluster. So the nearest join first,
 * and two places that each have the same kind of file stay two jobs. */
static void join_nearest(struct register_of_ids *ids, struct key_range members)
{
    struct arena scratch = {0};
    struct gap *gaps = arena_alloc(&scratch, members.count, sizeof *gaps);
    struct span *spans = arena_alloc(&scratch, members.count, sizeof *spans);
    for (size_t i = 0; i < members.count; i++) {
        spans[i] = (struct span){i, i, witness_of(ids, members.items[i].piece)};
        if (i > 0)
            gaps[i - 1] = (struct gap){i, shared_folder_bytes(members.items[i - 1].piece->path.home,
                                                              members.items[i].piece->path.home)};
    }
    qsort(gaps, members.count - 1, sizeof *gaps, compare_gaps);
    for (const struct gap *gap = gaps; gap < gaps + members.count - 1; gap++) {
        struct span left = spans[gap->after - 1];
        struct span right = spans[gap->after];
        if (gap->shared_bytes != SIZE_MAX && (left.witnesses & right.witnesses))
            continue;
        spans[left.first] = spans[right.last] =
            (struct span){left.first, right.last, left.witnesses | right.witnesses};
        pieces_unite(members.items[gap->after - 1].piece, members.items[gap->after].piece);
    }
    arena_free(&scratch);
}

/* One script stands for all the tasks of an array, and so joins none of them. */
static void share_array_script(const key_list *vouched, struct piece *task)
{
    struct str rest = piece_fact(task, "job_id");
    struct str array = str_cut(&rest, '_');
    struct key_range found = keys_find(vouched, str_of(""), array);
    if (rest.len == 0 || found.count == 0 || found.items->piece->role != LAYOUT_CODE)
        return;
    const struct settings *script = &found.items->piece->evidence->settings;
    for (const struct setting *fact = script->items; fact < LIST_END(*script); fact++)
        if (str_starts(str_of(fact->name), "job_") && !evidence_setting(task->evidence, fact->name))
            evidence_set(task->evidence, fact->name, str_of(fact->value), 0);
}

void join_by_ids(struct pieces pieces)
{
    struct register_of_ids ids = {.arena = pieces.arena};
    struct piece *end = LIST_END(pieces);
    for (struct piece *piece = pieces.items; piece < end; piece++)
        if (piece->leader && piece->may_vouch)
            add_vouched(&ids, piece);
    if (ids.vouched.count == 0)
        return;
    keys_sort(&ids.vouched);
    for (struct piece *piece = pieces.items; piece < end; piece++)
        if (piece->leader)
            add_claims(&ids, piece);
    keys_sort(&ids.members);
    for (struct key_range members = {0}; keys_next_range(&ids.members, &members);)
        join_nearest(&ids, members);
    for (struct piece *piece = pieces.items; piece < end; piece++)
        if (piece->leader && piece->evidence->kind == SOURCE_LOG)
            share_array_script(&ids.vouched, piece);
}
