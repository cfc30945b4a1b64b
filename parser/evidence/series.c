#include "parser/evidence/series.h"

static void halve(struct series *series)
{
    struct point *points = series->points.items;
    size_t count = series->points.count;
    series->points.count = (count + 1) / 2;
    series->stride *= 2;
    for (size_t i = 0; i < series->points.count; i++) {
        points[i] = points[2 * i];
        if (2 * i + 1 < count)
            point_merge(&points[i], points[2 * i + 1]);
    }
}

void series_make_room(struct arena *arena, struct series *series)
{
    if (series_is_full(series))
        halve(series);
    series->points.items = list_grow(arena, series->points.items, series->points.count,
                                     &series->points.capacity, sizeof(struct point));
}

void series_shorten(struct series *series, size_t most_points)
{
    series->is_short = true;
    while (series->points.count > most_points)
        halve(series);
}
