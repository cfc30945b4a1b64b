/* Finds the logs that are parts, or copies, of one job's output. */
#include "analyzers/runs/pieces.h"

bool piece_is_quiet(const struct piece *piece)
{
    const struct evidence *evidence = piece->evidence;
    return evidence->kind == SOURCE_LOG && evidence->failures.count == 0 &&
           evidence->series.count == 0 && evidence->devices.count == 0 && evidence->steps <= 0;
}

bool piece_is_recording(const struct piece *piece)
{
    return piece->evidence->kind != SOURCE_LOG;
}

/* "3_Run tests.txt" gives "Run tests"; a name of another form gives nothing. */
static struct str numbered_title(struct str file)
{
    struct str title = file;
    int64_t number = 0;
    if (!str_ends(file, ".txt") || !str_to_int(str_cut(&title, '_'), &number))
        return str_of("");
    return str_slice(title, 0, title.len - str_of(".txt").len);
}

/* GitHub drops some characters of a job's name from a path, and cuts a long one. */
static struct str job_label(struct arena *arena, struct str title)
{
    enum { LABEL_BYTES = 64 };
    char *label = arena_alloc(arena, LABEL_BYTES, 1);
    size_t length = 0;
    for (size_t i = 0; i < title.len && length < LABEL_BYTES; i++)
        if (is_letter(title.ptr[i]) || is_digit(title.ptr[i]) || (unsigned char)title.ptr[i] > 127)
            label[length++] = title.ptr[i];
    return (struct str){label, length};
}

static bool is_step_folder(struct key_range files)
{
    for (size_t i = 0; i < files.count; i++) {
        struct str file = files.items[i].piece->path.file;
        if (str_is(file, "system.txt") || str_is(file, "1_Set up job.txt"))
            return true;
    }
    return false;
}

/* The log zip of a GitHub Actions run:
 *   0_train.txt                 a whole job
 *   train/1_Set up job.txt      the same again by step, which is left out
 *   train/system.txt
 * Where the whole is missing, the steps make one run. */
void join_github_steps(struct pieces pieces)
{
    key_list jobs = {0};
    key_list steps = {0};
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        struct str title = piece->leader ? numbered_title(piece->path.file) : str_of("");
        if (title.len)
            keys_add(pieces.arena, &jobs, piece->path.folder, job_label(pieces.arena, title),
                     piece);
        if (title.len || str_is(piece->path.file, "system.txt"))
            keys_add(pieces.arena, &steps, piece->path.folder, str_of(""), piece);
    }
    keys_sort(&jobs);
    keys_sort(&steps);
    for (struct key_range files = {0}; keys_next_range(&steps, &files);) {
        struct str parent = path_parent(files.items->folder);
        struct str label = job_label(pieces.arena, str_from(files.items->folder, parent.len));
        bool repeats = label.len && keys_find(&jobs, parent, label).count > 0;
        if (!repeats && !is_step_folder(files))
            continue;
        for (size_t i = 0; i < files.count; i++)
            files.items[i].piece->leader = repeats ? NULL : files.items->piece;
    }
}

/* rank8.log, rank16.log and rank32.log are a sweep over LoRA ranks, not one job. */
static bool is_sweep(struct key_range logs)
{
    bool differ = false;
    for (size_t i = 0; i < logs.count; i++) {
        int rank = logs.items[i].piece->path.rank;
        if (rank < 4 || (rank & (rank - 1)) != 0)
            return false;
        differ |= rank != logs.items->piece->path.rank;
    }
    return differ;
}

/* A log with no mark joins the parts if it is the only one: log.txt beside log.txt.rank1. */
static void join_namesakes(struct key_range logs)
{
    size_t unmarked_count = 0;
    for (size_t i = 0; i < logs.count; i++)
        unmarked_count += !logs.items[i].piece->path.is_part;
    bool sweep = is_sweep(logs);
    struct piece *leader = NULL;
    for (size_t i = 0; i < logs.count; i++) {
        struct piece *piece = logs.items[i].piece;
        if (sweep) {
            piece->path.rank = -1;
        } else if (piece->path.is_part || unmarked_count == 1) {
            leader = leader ? leader : piece;
            piece->leader = leader;
        }
    }
}

void join_log_parts(struct pieces pieces)
{
    key_list logs = {0};
    LIST_START(pieces.arena, logs, pieces.count);
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++)
        if (piece->leader == piece && !piece_is_recording(piece))
            keys_add(pieces.arena, &logs, piece->path.home, piece->path.stem, piece);
    keys_sort(&logs);
    for (struct key_range range = {0}; keys_next_range(&logs, &range);)
        join_namesakes(range);
}
