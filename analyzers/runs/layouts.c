/* What the `layouts` of the rules make of each path. */
#include "analyzers/runs/pieces.h"

static void state_id(struct piece *piece, const char *fact, struct str value)
{
    if (value.len)
        evidence_set(piece->evidence, fact, value, 0);
}

static void read_ids(struct piece *piece, const struct match *match)
{
    struct str id = match_named(match, "id");
    struct str hint = match_named(match, "hint");
    int64_t rank = -1;
    /* The text of an array's task gives its raw id. */
    if (id.len)
        state_id(piece, "job_raw_id", piece_fact(piece, "job_id"));
    state_id(piece, "job_id", id);
    state_id(piece, "job_pod", match_named(match, "pod"));
    state_id(piece, "job_tracker", match_named(match, "tracker"));
    state_id(piece, "job_launch", match_named(match, "launch"));
    piece->hint = hint.len ? hint : piece->hint;
    if (str_to_int(match_named(match, "rank"), &rank))
        piece->path.rank = (int)MIN(rank, EVIDENCE_MAX_RANKS);
}

static void read_match(struct arena *arena, struct piece *piece, const struct layout *layout,
                       const struct match *match)
{
    bool opens_with_slash = str_starts(match_group(match, 0), "/");
    struct str job = match_named(match, "job");
    piece->role = MAX(piece->role, layout->role);
    read_ids(piece, match);
    if (job.len == 0)
        return;
    struct seat *seat = arena_take(arena, 1, sizeof *seat);
    *seat = (struct seat){str_slice(match->subject, 0, match->start + opens_with_slash), job,
                          layout->owns_folder, piece->seats};
    piece->seats = seat;
    piece->layout = layout;
}

/* Whoever names docs/ wants it read, so only what lies below the named folder can be a quote. */
static void read_path(const struct rules *rules, struct arena *arena, struct piece *piece,
                      size_t root_bytes)
{
    struct str path = {piece->path.folder.ptr, piece->path.folder.len + piece->path.file.len};
    for (size_t i = 0; i < rules_count(rules, SECTION_LAYOUTS); i++) {
        const struct layout *layout = rules_at(rules, SECTION_LAYOUTS, i);
        struct match match;
        if (!layout_may_fit(layout, path))
            continue;
        if (layout->role != LAYOUT_QUOTES && regex_find(layout->path, path, 0, &match))
            read_match(arena, piece, layout, &match);
        else if (layout->role == LAYOUT_QUOTES && !piece->named &&
                 regex_test(layout->path, str_from(str_of(piece->evidence->source), root_bytes)))
            piece->role = LAYOUT_QUOTES;
    }
}

static bool has_original(const key_list *jobs, struct str folder)
{
    for (size_t i = keys_position(jobs, folder, str_of(""));
         i < jobs->count && str_equal(jobs->items[i].folder, folder); i++)
        if (jobs->items[i].piece->role != LAYOUT_COPY)
            return true;
    return false;
}

static void leave_out_copies(const key_list *jobs)
{
    for (struct key_range job = {0}; keys_next_range(jobs, &job);) {
        bool is_copy =
            job.items->piece->role == LAYOUT_COPY && has_original(jobs, job.items->folder);
        for (size_t i = 0; is_copy && i < job.count; i++)
            if (!job.items[i].piece->named)
                job.items[i].piece->leader = NULL;
    }
}

void layouts_read(const struct rules *rules, struct arena *arena, struct piece *piece,
                  size_t root_bytes)
{
    piece->is_job = piece->evidence->kind == SOURCE_JOB;
    read_path(rules, arena, piece, root_bytes);
    /* A file that merely lies in a folder called `output` is no job. */
    piece->seat_is_job =
        piece->layout && (piece->layout->owns_folder || piece_fact(piece, "job_tracker").len);
    if (piece->role == LAYOUT_QUOTES ||
        (piece->role == LAYOUT_CODE && !piece->named && !piece_is_config(piece))) {
        piece->leader = NULL;
        piece->role = LAYOUT_QUOTES;
        piece->evidence->problems.count = 0;
    }
}

struct placings layouts_place(struct pieces pieces)
{
    struct placings placings = {0};
    LIST_START(pieces.arena, placings.jobs, pieces.count);
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        for (const struct seat *seat = piece->seats; seat; seat = seat->next) {
            keys_add(pieces.arena, &placings.jobs, seat->folder, seat->job, piece);
            if (seat->owns_folder)
                keys_add(pieces.arena, &placings.folders, seat->folder, str_of(""), piece);
        }
    }
    keys_sort(&placings.jobs);
    keys_sort(&placings.folders);
    leave_out_copies(&placings.jobs);
    return placings;
}

static struct key *nearest_owner(const key_list *folders, struct str folder)
{
    for (;; folder = path_parent(folder)) {
        struct key_range found = keys_find(folders, folder, str_of(""));
        if (found.count || folder.len == 0)
            return found.items;
    }
}

/* A project's root may be such a folder too, with the logs of many jobs below it. */
static void join_owned_folders(struct pieces pieces, const key_list *folders)
{
    struct owned {
        struct str id;
        bool has_several;
    } *owned = arena_alloc(pieces.arena, folders->count, sizeof *owned);
    for (int pass = 0; pass < 2; pass++) {
        for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
            const struct key *owner =
                piece->leader ? nearest_owner(folders, piece->path.folder) : NULL;
            struct owned *folder = owner ? &owned[owner - folders->items] : NULL;
            struct str id = piece_fact(piece, "job_id");
            if (folder && pass == 0 && id.len) {
                folder->has_several |= folder->id.len && !str_equal(folder->id, id);
                folder->id = id;
            } else if (folder && pass == 1 && !folder->has_several) {
                pieces_unite(owner->piece, piece);
            }
        }
    }
}

void join_layouts(struct pieces pieces, const struct placings *placings)
{
    for (struct key_range job = {0}; keys_next_range(&placings->jobs, &job);) {
        struct piece *first = NULL;
        for (const struct key *key = job.items; key < LIST_END(job); key++) {
            if (!key->piece->leader)
                continue;
            first = first ? first : key->piece;
            pieces_unite(first, key->piece);
            key->piece->path.home = key->folder;
            piece_root(first)->is_job |= key->piece->seat_is_job;
        }
    }
    if (placings->folders.count)
        join_owned_folders(pieces, &placings->folders);
}
