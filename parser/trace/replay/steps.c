#include "parser/trace/replay/steps.h"

#include "parser/trace/replay/cycles.h"

/* Two updates say less than the twenty batches that they accumulate. */
enum { ENOUGH_MARKS = 4 };

static bool marks_starts(enum mark_kind kind)
{
    return kind == MARK_ZERO_GRAD || kind == MARK_LOADER;
}

static enum mark_kind best_kind(const int64_t *counts)
{
    if (counts[MARK_NUMBERED] > 1)
        return MARK_NUMBERED;
    enum mark_kind best = MARK_NUMBERED;
    for (enum mark_kind kind = MARK_OPTIMIZER; kind < MARK_KIND_COUNT; kind++) {
        bool more = counts[kind] - marks_starts(kind) > counts[best];
        if (counts[best] < ENOUGH_MARKS && (more || !counts[best]))
            best = kind;
    }
    return best;
}

void steps_start(struct steps *steps, struct recording *recording, const struct survey *survey)
{
    const int64_t *counts = recording->mark_counts;
    bool in_first_step = false;
    if (counts[best_kind(counts)] < 2 && survey->changes && !recording->single_step)
        in_first_step = cycles_infer(recording, survey) && recording->from_start;
    enum mark_kind kind = best_kind(counts);
    *steps = (struct steps){
        .recording = recording,
        .marks = playback_start(&recording->marks),
        .kind = kind,
        .finished = counts[kind] || in_first_step ? 0 : -1,
        .marks_left = counts[kind],
        .last_number = -1,
        .fewest_allocations = INT64_MAX,
    };
    /* A profiler that waits and warms up starts its numbers late. */
    const struct row *row;
    while ((row = playback_row(&steps->marks)) && mark_of(row).kind != kind)
        playback_advance(&steps->marks);
    if (row && kind == MARK_NUMBERED && recording->numbers_count_steps)
        steps->finished = mark_of(row).number;
}

/* A profiler closes the step that was under way when it stopped, be it just begun or dying. */
static bool is_cut_short(const struct steps *steps)
{
    return steps->marks_left == 0 && steps->fewest_allocations != INT64_MAX &&
           steps->allocations * 10 < steps->fewest_allocations * 9;
}

static bool ends_step(const struct steps *steps, struct mark mark, bool measured)
{
    if (mark.kind == MARK_NUMBERED)
        return mark.number != steps->last_number && !(measured && is_cut_short(steps));
    bool first = steps->marks_left == steps->recording->mark_counts[mark.kind] - 1;
    if (first && marks_starts(mark.kind))
        return false;
    /* An optimizer that calls its base class marks each update twice. */
    return steps->allocations || !measured;
}

bool steps_next(struct steps *steps, int64_t time, int64_t index)
{
    const struct recording *recording = steps->recording;
    bool timed = steps->kind != MARK_INFERRED;
    for (const struct row *row;
         (row = playback_row(&steps->marks)) && row->column[0] < (timed ? time : index);) {
        struct mark mark = mark_of(row);
        playback_advance(&steps->marks);
        if (mark.kind != steps->kind || (timed && mark.time > recording->complete_until))
            continue;
        steps->marks_left--;
        bool measured = !timed || mark.time >= recording->complete_from;
        if (!ends_step(steps, mark, measured))
            continue;
        if (measured)
            steps->fewest_allocations = MIN(steps->fewest_allocations, steps->allocations);
        steps->allocations = 0;
        steps->last_number = mark.kind == MARK_NUMBERED ? mark.number : steps->finished;
        steps->finished =
            1 + (recording->numbers_count_steps ? steps->last_number : steps->finished);
        if (measured)
            return true;
    }
    return false;
}
