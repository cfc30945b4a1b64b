/* Memory over time, in bounded space: thinning merges neighbours and keeps floors and peaks. */
#ifndef WHYOOM_PARSER_EVIDENCE_SERIES_H
#define WHYOOM_PARSER_EVIDENCE_SERIES_H

#include "base/list.h"
#include "base/size.h"
#include "rules/loader/vocabulary.h"

enum {
    SERIES_MAX_POINTS = 512,
    SERIES_SHORT_POINTS = 64 /* for one of very many ranks */
};

/* What a point's x counts. */
enum axis {
    AXIS_SAMPLE, /* readings, at unknown intervals */
    AXIS_STEP,
    AXIS_SECOND, /* since the first reading */
    AXIS_EVENT   /* allocations with no steps to go by: a curve to show, never a trend */
};

struct point {
    double x;           /* of the first reading merged into it */
    int64_t low_bytes;  /* the lowest reading; in a trace, the level at the step's end */
    int64_t high_bytes; /* the highest reading; in a trace, the step's peak */
    int64_t line;       /* 0 in files without lines */
};

struct series {
    const char *source;
    const char *label;     /* what the input calls it: "max mem", "nvidia-smi" */
    const char *job_label; /* as in struct device */
    const char *host;
    enum memory memory;
    enum quantity quantity;
    enum window window;
    enum axis axis;
    int device;         /* -1: unknown */
    int rank;           /* -1: unknown */
    bool traced;        /* exact levels at step boundaries, from the allocator's own events */
    bool relative;      /* counted from the start of the recording, not from zero */
    bool steps_guessed; /* the trace marks none: its regular low points stand in for them */
    bool is_short;
    int64_t process; /* as in struct position */
    bool unit_guessed;
    bool swept; /* its lines name a layer, a shard, a batch size or a length, and no step */
    bool memory_guessed; /* the label does not say whether it is the GPU's or the host's */
    int64_t gap_line;    /* the latest "..." among the readings: some were left out; 0: none */
    struct figure capacity;
    int64_t peak_bytes;
    int64_t last_bytes; /* of the latest reading */
    int64_t last_line;
    int64_t readings;
    int64_t stride; /* readings to a point, 0 before the first */
    LIST(struct point) points;
};

static inline void point_merge(struct point *into, struct point other)
{
    into->low_bytes = MIN(into->low_bytes, other.low_bytes);
    into->high_bytes = MAX(into->high_bytes, other.high_bytes);
}

/* Makes it short from now on, and thins what it has to `most_points`. */
void series_shorten(struct series *series, size_t most_points);

static inline bool series_is_full(const struct series *series)
{
    return series->points.count == (series->is_short ? SERIES_SHORT_POINTS : SERIES_MAX_POINTS);
}

void series_make_room(struct arena *arena, struct series *series);

/* Adds a reading. Byte counts must lie within SIZE_LARGEST_BYTES of zero. */
static inline void series_add(struct arena *arena, struct series *series, struct point reading)
{
    series->stride = MAX(series->stride, 1);
    series->peak_bytes = MAX(series->peak_bytes, reading.high_bytes);
    series->last_bytes = reading.low_bytes;
    series->last_line = reading.line;
    if (series->readings++ & (series->stride - 1)) {
        point_merge(LIST_LAST(series->points), reading);
        return;
    }
    if (series_is_full(series) || series->points.count == series->points.capacity)
        series_make_room(arena, series);
    series->points.items[series->points.count++] = reading;
}

#endif
