/* A log with no id in its name is the job's whose `StdOut` or `StdErr` ends as its path does. */
#include "analyzers/runs/pieces.h"

enum { MOST_COMPONENTS = 3 };

static void index_pieces(struct pieces pieces, int components, key_list *jobs, key_list *logs)
{
    static const char *const facts[] = {"job_output", "job_errors"};
    for (struct piece *piece = pieces.items; piece < LIST_END(pieces); piece++) {
        for (size_t i = 0;
             piece->leader && piece->evidence->kind == SOURCE_JOB && i < COUNT_OF(facts); i++)
            if (piece_fact(piece, facts[i]).len)
                keys_add(pieces.arena, jobs, str_of(""),
                         path_tail(piece_fact(piece, facts[i]), components), piece);
    }
    for (struct piece *piece = pieces.items; jobs->count && piece < LIST_END(pieces); piece++)
        if (piece->leader && piece->evidence->kind == SOURCE_LOG &&
            !piece_fact(piece, "job_id").len)
            keys_add(pieces.arena, logs, str_of(""),
                     path_tail(str_of(piece->evidence->source), components), piece);
    keys_sort(jobs);
    keys_sort(logs);
}

/* Jobs that wrote to the very same path left only the last one's log. */
static struct piece *last_writer(struct key_range jobs)
{
    struct piece *last = jobs.items[jobs.count - 1].piece;
    for (size_t i = 0; i < jobs.count; i++)
        if (!str_equal(piece_fact(jobs.items[i].piece, "job_output"),
                       piece_fact(last, "job_output")))
            return NULL;
    return last;
}

void join_by_output_paths(struct pieces pieces)
{
    for (int components = MOST_COMPONENTS; components > 0; components--) {
        key_list jobs = {0};
        key_list logs = {0};
        index_pieces(pieces, components, &jobs, &logs);
        for (struct key_range writers = {0}; keys_next_range(&jobs, &writers);) {
            struct key_range found = keys_find(&logs, str_of(""), writers.items->label);
            struct piece *job = last_writer(writers);
            if (job && found.count == 1 && !piece_root(found.items->piece)->is_job)
                pieces_unite(job, found.items->piece);
        }
    }
}
