/* A file of settings belongs to the one run that lies beside it, or a little above it. */
#include "analyzers/runs/pieces.h"

/* wandb/run-1/files/config.yaml */
enum { MOST_LEVELS_UP = 3 };

static struct piece *run_near(const key_list *logs, struct str folder)
{
    for (int level = 0; level <= MOST_LEVELS_UP; level++, folder = path_parent(folder)) {
        struct key_range found = keys_find(logs, folder, str_of(""));
        if (found.count)
            return found.count == 1 ? found.items->piece->leader : NULL;
    }
    return NULL;
}

static bool seeks_run(const struct piece *piece)
{
    bool is_free = piece->leader
                       ? piece->leader == piece && piece->named && !piece->is_job
                       : piece->evidence->kind == SOURCE_CONFIG && !piece_fact(piece, "job_id").len;
    return is_free && piece_is_config(piece) &&
           (piece->evidence->settings.count || piece->evidence->dials.count);
}

void join_configs(struct pieces pieces)
{
    key_list logs = {0};
    struct piece *end = LIST_END(pieces);
    bool any = false;
    for (const struct piece *piece = pieces.items; piece < end; piece++)
        any |= seeks_run(piece);
    if (!any)
        return;
    /* A run's first log in a folder stands for the rest, so a range of one run is one key long. */
    const struct piece *latest = NULL;
    for (struct piece *piece = pieces.items; piece < end; piece++) {
        if (!piece->leader || piece_is_recording(piece) || piece_is_config(piece))
            continue;
        if (!latest || latest->leader != piece->leader ||
            !str_equal(latest->path.folder, piece->path.folder))
            keys_add(pieces.arena, &logs, piece->path.folder, str_of(""), piece);
        latest = piece;
    }
    keys_sort(&logs);
    for (struct piece *piece = pieces.items; piece < end; piece++) {
        struct piece *leader = seeks_run(piece) ? run_near(&logs, piece->path.folder) : NULL;
        if (leader) {
            piece->leader = leader;
            piece->evidence->kind = SOURCE_CONFIG;
        }
    }
}
