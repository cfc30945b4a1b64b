/* Finds the job that each monitor file or trace was recorded from. */
#include "analyzers/runs/pieces.h"

struct directory {
    struct arena *arena;
    /* Jobs, each under its folder and those that own that. */
    key_list by_subject;
    key_list by_number;
    key_list by_place; /* under the labels "any" and, unless quiet, "active" */
    key_list folders;  /* of all pieces, without labels */
    struct piece *sole_job;
    size_t job_count;
    bool *active; /* for each piece: it leads a job that is not quiet */
};

/* A table of one job may be about the log beside it. Any other job stands for itself. */
static bool seeks_job(const struct piece *piece)
{
    bool is_lone_row = piece->evidence->kind == SOURCE_JOB && !piece->evidence->is_row;
    return piece->leader == piece && piece_is_recording(piece) && (!piece->is_job || is_lone_row);
}

static bool has_id(const struct piece *piece)
{
    return piece_fact(piece, "job_id").len || piece_fact(piece, "job_pod").len;
}

/* Had they the same id, they would have been joined by it. */
static bool contradicts(const struct piece *recording, const struct piece *job)
{
    bool is_placed = has_id(recording) || recording->evidence->is_row;
    return job && is_placed && (job->is_job || has_id(job));
}

static void add_job(struct directory *directory, struct piece *job, bool active)
{
    struct arena *arena = directory->arena;
    const struct path_reading *path = &job->path;
    for (struct str folder = path->home;; folder = path_owner(folder)) {
        keys_add(arena, &directory->by_subject, folder, path->subject, job);
        keys_add(arena, &directory->by_number, folder, path->job_number, job);
        keys_add(arena, &directory->by_place, folder, str_of("any"), job);
        if (active)
            keys_add(arena, &directory->by_place, folder, str_of("active"), job);
        if (path_owner(folder).len == folder.len)
            break;
    }
}

static struct directory list_jobs(struct pieces pieces)
{
    bool *active = arena_alloc(pieces.arena, pieces.count, sizeof *active);
    struct directory directory = {.arena = pieces.arena, .active = active};
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        keys_add(pieces.arena, &directory.folders, piece->path.folder, str_of(""), piece);
        if (piece->leader && !piece_is_quiet(piece) && !piece_is_config(piece))
            active[piece->leader - pieces.items] = true;
    }

    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        if (piece->leader != piece || seeks_job(piece))
            continue;
        add_job(&directory, piece, active[piece - pieces.items]);
        directory.sole_job = ++directory.job_count == 1 ? piece : NULL;
    }
    keys_sort(&directory.by_subject);
    keys_sort(&directory.by_number);
    keys_sort(&directory.by_place);
    keys_sort(&directory.folders);
    return directory;
}

static struct piece *find_one(const key_list *keys, struct str folder, struct str label)
{
    struct key_range found = keys_find(keys, folder, label);
    return label.len && found.count == 1 ? found.items->piece : NULL;
}

static bool lies_below(struct str folder, struct str ancestor)
{
    return folder.len > ancestor.len && str_equal(str_slice(folder, 0, ancestor.len), ancestor);
}

/* Sorted, the folders below one parent lie side by side, so only the two neighbours matter. */
static bool is_only_subfolder(const struct directory *directory, struct str folder)
{
    const key_list *folders = &directory->folders;
    struct str parent = path_parent(folder);
    char *beyond = arena_copy(directory->arena, folder);
    beyond[folder.len - 1]++;
    size_t first = keys_position(folders, folder, str_of(""));
    size_t end = keys_position(folders, str_of(beyond), str_of(""));
    return (first == 0 || !lies_below(folders->items[first - 1].folder, parent)) &&
           (end == folders->count || !lies_below(folders->items[end].folder, parent));
}

/* Looks in the recording's folder, then upwards for as long as no other job could own that folder.
 */
static struct piece *find_job(const struct directory *directory, const struct path_reading *path)
{
    for (struct str folder = path->folder;;) {
        struct piece *job = find_one(&directory->by_subject, folder, path->subject);
        job = job ? job : find_one(&directory->by_number, folder, path->job_number);
        job = job ? job : find_one(&directory->by_place, folder, str_of("active"));
        /* A log that shows nothing of a job has no claim on another folder's recordings. */
        if (!job && folder.len == path->folder.len)
            job = find_one(&directory->by_place, folder, str_of("any"));
        if (job || folder.len == 0 || keys_find(&directory->by_place, folder, str_of("any")).count)
            return job;
        struct str parent = path_parent(folder);
        job =
            find_one(&directory->by_subject, parent, path_folder_subject(directory->arena, folder));
        if (job || (path_owner(folder).len == folder.len && !is_only_subfolder(directory, folder)))
            return job;
        folder = parent;
    }
}

static struct str top_owner(struct str folder)
{
    while (path_owner(folder).len < folder.len)
        folder = path_owner(folder);
    return folder;
}

/* Whether they can be one job's: no format comes with two subjects. */
static bool agree(struct arena *arena, struct key_range recordings)
{
    key_list formats = {0};
    for (size_t i = 0; i < recordings.count; i++) {
        struct piece *piece = recordings.items[i].piece;
        keys_add(arena, &formats, str_of(""), str_of(piece->evidence->format), piece);
    }
    keys_sort(&formats);
    for (struct key_range same = {0}; keys_next_range(&formats, &same);)
        for (size_t i = 1; i < same.count; i++)
            if (!str_equal(same.items[i].piece->path.subject, same.items->piece->path.subject))
                return false;
    return true;
}

/* Monitor files alone have nothing that ties them together. */
static bool is_one_job(struct arena *arena, struct key_range recordings)
{
    for (size_t i = 0; i < recordings.count; i++)
        if (recordings.items[i].piece->evidence->kind == SOURCE_TRACE)
            return agree(arena, recordings);
    return false;
}

/* Recordings without a log: a trace and its timeline, the cycles of one profiler, its ranks. */
static void join_orphans(struct arena *arena, struct key_range recordings)
{
    if (is_one_job(arena, recordings)) {
        pieces_join_all(recordings);
        return;
    }
    key_list subjects = {0};
    for (size_t i = 0; i < recordings.count; i++) {
        struct piece *piece = recordings.items[i].piece;
        keys_add(arena, &subjects, str_of(""), piece->path.subject, piece);
    }
    keys_sort(&subjects);
    for (struct key_range same = {0}; keys_next_range(&subjects, &same);)
        if (is_one_job(arena, same))
            pieces_join_all(same);
}

static void add_orphan(struct arena *arena, key_list *orphans, struct piece *piece)
{
    piece->leader = piece;
    keys_add(arena, orphans, top_owner(piece->path.home), str_of(""), piece);
}

/* A log that shows nothing may be a mere note, beside the recordings of many jobs. */
static void release_from_notes(struct arena *arena, key_list *taken, key_list *orphans)
{
    keys_sort(taken);
    for (struct key_range range = {0}; keys_next_range(taken, &range);)
        if (!agree(arena, range))
            for (size_t i = 0; i < range.count; i++)
                add_orphan(arena, orphans, range.items[i].piece);
}

void join_recordings(struct pieces pieces)
{
    bool any = false;
    for (size_t i = 0; i < pieces.count; i++)
        any |= seeks_job(&pieces.items[i]);
    if (!any)
        return;
    struct directory directory = list_jobs(pieces);
    key_list orphans = {0};
    key_list taken_by_quiet_jobs = {0};
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        if (!seeks_job(piece))
            continue;
        struct piece *job = find_job(&directory, &piece->path);
        job = !job && piece->named ? directory.sole_job : job;
        job = contradicts(piece, job) ? NULL : job;
        piece->leader = job ? job : piece;
        /* The metrics of a whole fleet also cover idle devices, and jobs that nobody asked about.
         */
        if (!job && piece->evidence->is_row && directory.job_count)
            piece->leader = NULL;
        if (!job && (piece->is_job || piece->evidence->is_row))
            continue;
        if (!job)
            add_orphan(pieces.arena, &orphans, piece);
        else if (!directory.active[job - pieces.items])
            keys_add(pieces.arena, &taken_by_quiet_jobs, job->path.folder, job->path.file, piece);
    }
    release_from_notes(pieces.arena, &taken_by_quiet_jobs, &orphans);
    keys_sort(&orphans);
    for (struct key_range range = {0}; keys_next_range(&orphans, &range);)
        join_orphans(pieces.arena, range);
}
