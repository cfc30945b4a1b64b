/* A monitor's series of used memory. It runs on seconds while every reading has a time and time
 * goes forward, and on the count of samples from the first reading that breaks this. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_CURVE_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_CURVE_H

#include "parser/evidence/evidence.h"

struct curve {
    struct series *series; /* NULL: past the limit on series, or not opened */
    int64_t start_ms;
    int64_t latest_ms;
};

/* Gives the curve its series, unless it has one. */
void curve_open(struct curve *curve, struct evidence *evidence, enum memory memory, int device,
                const char *label);
void curve_count_samples_instead(struct series *series);

/* `time_ms` is 0 if unknown. The capacity may be unknown. */
static inline void curve_add(struct curve *curve, struct evidence *evidence, int64_t line,
                             int64_t time_ms, int64_t used_bytes, struct figure capacity)
{
    struct series *series = curve->series;
    if (!series)
        return;
    if (series->readings == 0)
        curve->start_ms = time_ms;
    if (series->axis == AXIS_SECOND && (time_ms == 0 || time_ms < curve->latest_ms))
        curve_count_samples_instead(series);
    curve->latest_ms = time_ms;
    double x = series->axis == AXIS_SECOND ? (double)(time_ms - curve->start_ms) / 1000
                                           : (double)series->readings;
    series->capacity = figure_or(capacity, series->capacity);
    series_add(&evidence->arena, series, (struct point){x, used_bytes, used_bytes, line});
}

#endif
