/* Tells how many GPUs take turns in the rows that name none. */
#include <math.h>

#include "parser/monitor/sample/track.h"

enum {
    USUAL_MAX_GPUS = 8,   /* more untimed rows under a lone header are likelier a loop */
    ROW_SPACING_MS = 400, /* the rows of one round follow each other faster than this */
    PAUSE_CONTRAST = 3,   /* the pause between rounds, over the spacing within them */
    LEVEL_CONTRAST = 8    /* the change from GPU to GPU, over the change from round to round */
};

static double spacing_ms(const struct interleave *rows, size_t row)
{
    return (double)(rows->held[row].time_ms - rows->held[row - 1].time_ms);
}

static bool pauses_every(const struct interleave *rows, size_t period)
{
    double shortest_pause_ms = INFINITY;
    double within_ms = 0;
    double within_count = 0;
    for (size_t i = 1; i < rows->held_count; i++) {
        if (i % period == 0) {
            shortest_pause_ms = fmin(shortest_pause_ms, spacing_ms(rows, i));
        } else {
            within_ms += fabs(spacing_ms(rows, i));
            within_count++;
        }
    }
    return shortest_pause_ms * within_count > PAUSE_CONTRAST * within_ms;
}

static size_t gpus_by_time(const struct interleave *rows)
{
    size_t count = rows->held_count;
    for (size_t period = 2; period < count && period <= MONITOR_MAX_INTERLEAVED; period++)
        if (pauses_every(rows, period))
            return period;
    int64_t span_ms = rows->held[count - 1].time_ms - rows->held[0].time_ms;
    bool one_round = count <= MONITOR_MAX_INTERLEAVED && span_ms >= 0 &&
                     span_ms < (int64_t)(count - 1) * ROW_SPACING_MS;
    return one_round ? count : 1;
}

/* The mean change between rows that lie `period` apart; infinite if they are different cards. */
static double change_at(const struct interleave *rows, size_t period)
{
    double sum = 0;
    for (size_t i = period; i < rows->held_count; i++) {
        const struct reading *a = &rows->held[i - period];
        const struct reading *b = &rows->held[i];
        if (a->name != b->name || a->capacity.bytes != b->capacity.bytes)
            return INFINITY;
        sum += fabs((double)(a->used.bytes - b->used.bytes)) +
               fabs((double)(a->free.bytes - b->free.bytes));
    }
    return sum / (double)(rows->held_count - period);
}

static size_t gpus_by_level(const struct interleave *rows)
{
    size_t best = 1;
    for (size_t period = 2; period <= MIN(rows->held_count / 2, MONITOR_MAX_INTERLEAVED); period++)
        if (change_at(rows, period) * LEVEL_CONTRAST < change_at(rows, best))
            best = period;
    return best;
}

static bool all_timed(const struct interleave *rows)
{
    for (size_t i = 0; i < rows->held_count; i++)
        if (rows->held[i].time_ms == 0)
            return false;
    return true;
}

static size_t count_gpus(const struct interleave *rows, struct evidence *evidence)
{
    if (all_timed(rows))
        return gpus_by_time(rows);
    if (rows->blocks > 0 && rows->held_count <= MONITOR_MAX_INTERLEAVED)
        return rows->held_count;
    size_t gpus = rows->held_count <= USUAL_MAX_GPUS ? rows->held_count : gpus_by_level(rows);
    if (gpus > 1)
        evidence_note(evidence, rows->held[0].line,
                      "These rows do not name their GPU, and are read as %zu GPUs in turn. To be "
                      "sure, record them with `nvidia-smi --query-gpu=timestamp,index,...`.",
                      gpus);
    return gpus;
}

static struct reading *place(struct recorder *recorder, int64_t line, int64_t time_ms)
{
    struct interleave *rows = &recorder->unnamed;
    size_t gpu = rows->next_gpu;
    rows->next_gpu = gpu + 1 < rows->gpus ? gpu + 1 : 0;
    return recorder_begin(recorder, (int)gpu, line, time_ms);
}

void interleave_release(struct recorder *recorder)
{
    struct interleave *rows = &recorder->unnamed;
    if (rows->held_count == 0)
        return;
    rows->gpus = count_gpus(rows, recorder->evidence);
    for (size_t i = 0; i < rows->held_count; i++)
        *place(recorder, 0, 0) = rows->held[i];
    rows->held_count = 0;
}

NOT_INLINE static struct reading *hold_back(struct recorder *recorder, int64_t line,
                                            int64_t time_ms)
{
    struct interleave *rows = &recorder->unnamed;
    if (rows->held_count == COUNT_OF(rows->held)) {
        interleave_release(recorder);
        return place(recorder, line, time_ms);
    }
    struct reading *reading = &rows->held[rows->held_count++];
    *reading = (struct reading){.line = line, .time_ms = time_ms};
    return reading;
}

struct reading *recorder_begin_unnamed(struct recorder *recorder, int64_t line, int64_t time_ms)
{
    return recorder->unnamed.gpus ? place(recorder, line, time_ms)
                                  : hold_back(recorder, line, time_ms);
}

void recorder_end_block(struct recorder *recorder)
{
    struct interleave *rows = &recorder->unnamed;
    rows->blocks += rows->held_count > 0;
    interleave_release(recorder);
    rows->gpus = 0;
    rows->next_gpu = 0;
}
