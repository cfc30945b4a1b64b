#include "analyzers/runs/runs.h"

#include "analyzers/runs/pieces.h"

bool piece_is_config(const struct piece *piece)
{
    const struct evidence *evidence = piece->evidence;
    return evidence->kind == SOURCE_CONFIG ||
           ((piece->role == LAYOUT_ASIDE || piece->role == LAYOUT_CODE) && piece_is_quiet(piece) &&
            evidence->problems.count == 0 && evidence->notes.count == 0 &&
            !piece_fact(piece, "job_error").len);
}

/* A script that is named beside a crash is its code, not a run. */
static void set_configs_aside(struct pieces pieces)
{
    bool has_crash = false;
    for (size_t i = 0; i < pieces.count; i++)
        has_crash |= pieces.items[i].evidence->failures.count > 0;
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++)
        if (piece->leader && piece_is_config(piece) &&
            (!piece->named || piece->layout || (has_crash && str_ends(piece->path.file, ".py"))))
            piece->evidence->kind = SOURCE_CONFIG;
}

/* Settings alone are no job, unless a layout says so. */
static void settle_leaders(struct pieces pieces)
{
    struct piece *end = LIST_END(pieces);
    for (struct piece *piece = pieces.items; piece < end; piece++)
        piece->leader = piece_root(piece);
    for (struct piece *piece = pieces.items; piece < end; piece++)
        if (piece->leader && piece->leader->evidence->kind == SOURCE_CONFIG &&
            !piece->leader->is_job)
            piece->leader = NULL;
}

static void join_automatically(struct pieces pieces)
{
    struct placings placings = layouts_place(pieces);
    set_configs_aside(pieces);
    join_github_steps(pieces);
    join_log_parts(pieces);
    join_layouts(pieces, &placings);
    join_by_ids(pieces);
    join_by_output_paths(pieces);
    settle_leaders(pieces);
    join_recordings(pieces);
    settle_leaders(pieces);
    join_configs(pieces);
}

static bool is_same_table(const struct piece *a, const struct piece *b)
{
    return (a->evidence->is_row || b->evidence->is_row) &&
           strcmp(a->evidence->source, b->evidence->source) == 0;
}

static void join_rows_of_tables(struct pieces pieces)
{
    for (size_t i = 1; i < pieces.count; i++)
        if (is_same_table(&pieces.items[i - 1], &pieces.items[i]))
            pieces.items[i].leader = pieces.items[i - 1].leader;
}

static void join_by_folder(struct pieces pieces, bool across_folders)
{
    key_list keys = {0};
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++)
        keys_add(pieces.arena, &keys, across_folders ? str_of("") : piece->path.folder, str_of(""),
                 piece);
    keys_sort(&keys);
    for (struct key_range range = {0}; keys_next_range(&keys, &range);)
        pieces_join_all(range);
}

static int compare_sources(const void *left, const void *right)
{
    const struct piece *a = *(struct piece *const *)left;
    const struct piece *b = *(struct piece *const *)right;
    if (a->leader != b->leader)
        return a->leader < b->leader ? -1 : 1;
    if (a->evidence->kind != b->evidence->kind)
        return a->evidence->kind < b->evidence->kind ? -1 : 1;
    if (a->evidence->rank != b->evidence->rank)
        return a->evidence->rank < b->evidence->rank ? -1 : 1;
    int order = path_compare_naturally(a->evidence->source, b->evidence->source);
    return order ? order : (a > b) - (a < b);
}

static bool starts_with(const struct piece *piece, struct str folder)
{
    return str_equal(str_slice(str_of(piece->evidence->source), 0, folder.len), folder);
}

/* The innermost folder that holds them all, but for the tables that lie far from their logs. */
static struct str common_folder(struct piece *const *members, size_t count)
{
    struct str folder = path_parent(str_of(members[0]->evidence->source));
    for (size_t i = 1; i < count; i++)
        while (members[i]->evidence->kind != SOURCE_JOB && !members[i]->evidence->is_row &&
               !starts_with(members[i], folder))
            folder = path_parent(folder);
    return folder;
}

/* Pieces are sorted by source, so those in one folder lie side by side. */
static bool has_folder_alone(struct pieces pieces, const struct piece *leader, struct str folder)
{
    for (size_t i = (size_t)(leader - pieces.items); i-- && starts_with(&pieces.items[i], folder);)
        if (pieces.items[i].leader && pieces.items[i].leader != leader)
            return false;
    const struct piece *end = LIST_END(pieces);
    for (const struct piece *piece = leader; piece < end && starts_with(piece, folder); piece++)
        if (piece->leader && piece->leader != leader)
            return false;
    return true;
}

/* "sacct.txt#4711" */
static const char *name_row(struct arena *arena, const struct piece *row)
{
    struct str array = piece_fact(row, "job_array");
    struct str id =
        piece_fact(row, "job_pod").len ? piece_fact(row, "job_pod") : piece_fact(row, "job_id");
    id = id.len ? id : piece_fact(row, "job_label");
    if (array.len && piece_fact(row, "job_task").len)
        id = str_of(arena_printf(arena, "%s_%s", array.ptr, piece_fact(row, "job_task").ptr));
    return arena_printf(arena, "%s%s%s", row->evidence->source, id.len ? "#" : "", id.ptr);
}

/* A run is named by its only log; failing that by a folder of its own, or by its first file. */
static const char *name_run(struct pieces pieces, struct piece *const *members, size_t count,
                            enum grouping grouping)
{
    const char *first = members[0]->evidence->source;
    if (grouping == GROUP_AUTO && members[0]->evidence->is_row)
        return name_row(pieces.arena, members[0]);
    bool has_one_log =
        !piece_is_recording(members[0]) && (count == 1 || piece_is_recording(members[1]));
    if (grouping == GROUP_FILE || (grouping != GROUP_DIR && (count == 1 || has_one_log)))
        return first;
    struct str folder = common_folder(members, count);
    if (folder.len > 1 &&
        (grouping == GROUP_DIR || has_folder_alone(pieces, members[0]->leader, folder)))
        return arena_copy(pieces.arena, str_slice(folder, 0, folder.len - 1));
    return grouping == GROUP_DIR && count > 1 ? "." : first;
}

static void collect_runs(struct runs *runs, struct pieces pieces, enum grouping grouping)
{
    struct piece **members = arena_alloc(pieces.arena, pieces.count, sizeof(struct piece *));
    size_t count = 0;
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        if (piece->evidence->rank < 0)
            piece->evidence->rank = piece->path.rank;
        if (piece->leader)
            members[count++] = piece;
        else
            LIST_PUSH(&runs->arena, runs->left_out, piece->evidence);
    }
    list_sort(members, count, sizeof(struct piece *), compare_sources);
    struct evidence **sources = arena_alloc(&runs->arena, count, sizeof(struct evidence *));
    LIST_START(&runs->arena, runs->list, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && members[end]->leader == members[first]->leader; end++)
            sources[end] = members[end]->evidence;
        const char *name = arena_copy(
            &runs->arena, str_of(name_run(pieces, members + first, end - first, grouping)));
        LIST_PUSH(&runs->arena, runs->list, (struct run){name, sources + first, end - first});
    }
}

struct piece_maker {
    const struct rules *rules;
    const struct run_input *inputs;
    struct piece *pieces;
    enum grouping grouping;
};

static void make_piece(void *context, struct arena *arena, size_t index)
{
    const struct piece_maker *maker = context;
    struct run_input input = maker->inputs[index];
    struct piece *piece = &maker->pieces[index];
    /* Keys are compared far sooner side by side than all over the heap. */
    const char *source = arena_copy(arena, str_of(input.evidence->source));
    *piece = (struct piece){.evidence = input.evidence,
                            .named = input.named,
                            .path = path_read(arena, source),
                            .leader = piece};
    if (maker->grouping != GROUP_AUTO)
        return;
    layouts_read(maker->rules, arena, piece, input.root_bytes);
    piece->may_vouch = piece_may_vouch(piece);
}

struct runs runs_assemble(const struct rules *rules, struct pool *pool,
                          const struct run_input *inputs, size_t count, enum grouping grouping)
{
    struct runs runs = {0};
    struct arena scratch = {0};
    struct pieces pieces = {&scratch, arena_take(&scratch, count, sizeof(struct piece)), count};
    pool_for_many(pool, &scratch, count, make_piece,
                  &(struct piece_maker){rules, inputs, pieces.items, grouping});
    if (grouping == GROUP_AUTO)
        join_automatically(pieces);
    else if (grouping == GROUP_FILE)
        join_rows_of_tables(pieces);
    else
        join_by_folder(pieces, grouping == GROUP_ALL);
    collect_runs(&runs, pieces, grouping);
    arena_free(&scratch);
    return runs;
}

void runs_free(struct runs *runs)
{
    arena_free(&runs->arena);
    *runs = (struct runs){0};
}

int rank_in_name(const char *source)
{
    struct str path = str_of(source);
    if (!str_has_nocase(path, "rank") && !str_has_nocase(path, "workerlog") &&
        !str_has(path, "attempt_"))
        return -1;
    struct arena arena = {0};
    int rank = path_read(&arena, source).rank;
    arena_free(&arena);
    return rank;
}
