/* Memory over time: a run's series as plots, and a plot as a sparkline. */
#include "report/view/view_parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/json/failure_point.h"
#include "rules/loader/vocabulary.h"

enum { SPARK_CELLS = 40 };

/* [x, low, high] */
static void add_point(struct view *view, struct plot *plot, const cJSON *point)
{
    double x = cJSON_GetNumberValue(cJSON_GetArrayItem(point, 0));
    double low = cJSON_GetNumberValue(cJSON_GetArrayItem(point, 1));
    double high = cJSON_GetNumberValue(cJSON_GetArrayItem(point, 2));
    const double most = (double)SIZE_LARGEST_BYTES;
    bool is_sound = fabs(x) <= most && -most <= low && low <= high && high <= most;
    if (!is_sound || (plot->points.count && x < LIST_LAST(plot->points)->x))
        return;
    LIST_PUSH(&view->arena, plot->points, (struct plot_point){x, llround(low), llround(high)});
    plot->peak_bytes = MAX(plot->peak_bytes, LIST_LAST(plot->points)->high_bytes);
}

static const char *title_of(struct view *view, const cJSON *series, const struct plot *plot)
{
    static const char *const quantities[QUANTITY_COUNT] = {"Allocated", "Reserved", "Used",
                                                           "Resident"};
    struct arena *arena = &view->arena;
    int quantity =
        str_index(str_of(json_string(series, "quantity")), quantity_names, QUANTITY_COUNT);
    int64_t device = json_int(series, "device", -1);
    int64_t rank = json_int(series, "rank", -1);
    const char *place = str_is(str_of(json_string(series, "memory")), "host") ? "in host memory"
                        : device < 0                                          ? "on the GPU"
                                     : arena_printf(arena, "on GPU %" PRId64, device);
    return arena_printf(arena, "%s %s%s%s, %ss %.0f to %.0f",
                        quantity < 0 ? "Memory" : quantities[quantity], place,
                        rank < 0 ? "" : arena_printf(arena, " (rank %" PRId64 ")", rank),
                        cJSON_IsTrue(json_get(series, "relative")) ? " since the start" : "",
                        plot->axis, plot->points.items[0].x, LIST_LAST(plot->points)->x);
}

static void add_points(struct view *view, struct plot *plot, const cJSON *run, const cJSON *series)
{
    const cJSON *failure = failure_point(run, series);
    size_t count_at_failure = 0;
    for (const cJSON *point = view_first(series, "points"); point; point = point->next) {
        add_point(view, plot, point);
        if (point == failure)
            count_at_failure = plot->points.count;
    }
    if (count_at_failure)
        plot->failure = &plot->points.items[count_at_failure - 1];
}

static const struct plot *plot_of_good(struct view *view, const cJSON *good)
{
    struct plot *plot = arena_alloc(&view->arena, 1, sizeof *plot);
    for (const cJSON *point = view_first(good, "points"); point; point = point->next)
        add_point(view, plot, point);

    plot->title =
        arena_printf(&view->arena, "Dashed: %s, which fitted", view_text(view, good, "name"));
    return plot->points.count < 2 ? NULL : plot;
}

void view_add_plots(struct view *view, const cJSON *run)
{
    const cJSON *growth = json_get(run, "growth");
    int64_t index = 0;
    for (const cJSON *series = view_first(run, "series"); series; series = series->next, index++) {
        const cJSON *own_growth = json_int(growth, "series", -1) == index ? growth : NULL;
        struct plot plot = {.axis = view_text(view, series, "axis"),
                            .cite = view_cite(view, series),
                            .trend = view_text(view, own_growth, "summary"),
                            .growing = str_is(str_of(json_string(own_growth, "trend")), "growing"),
                            .capacity = json_figure(series, "capacity")};
        add_points(view, &plot, run, series);
        if (plot.points.count < 2)
            continue;

        plot.title = title_of(view, series, &plot);
        if (series_shows_failure(run, series) && !cJSON_IsTrue(json_get(series, "relative")))
            plot.capacity = figure_or(plot.capacity, view->capacity);
        if (view->plots.count == 0)
            plot.good = plot_of_good(view, json_get(json_get(run, "diagnosis"), "good"));
        LIST_PUSH(&view->arena, view->plots, plot);
    }
}

const char *plot_sparkline(struct arena *arena, const struct plot *plot)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t cells = MIN(plot->points.count, SPARK_CELLS);
    int64_t highs[SPARK_CELLS];
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t cell = 0, at = 0; cell < cells; cell++) {
        highs[cell] = INT64_MIN;
        for (; at < (cell + 1) * plot->points.count / cells; at++)
            highs[cell] = MAX(highs[cell], plot->points.items[at].high_bytes);
        least = MIN(least, highs[cell]);
        most = MAX(most, highs[cell]);
    }
    /* Noise on a level series must not look like drama; a slow leak must show. */
    double span = fmax((double)(most - least), plot->growing ? 1 : fmax((double)most / 4, 1));
    struct buf line = {0};
    for (size_t cell = 0; cell < cells; cell++)
        buf_puts(&line, levels[lround((double)(highs[cell] - least) / span * 7)]);
    if (strcmp(size_format(least).text, size_format(most).text) == 0)
        buf_printf(&line, "  level at %s", size_format(most).text);
    else
        buf_printf(&line, "  %s to %s", size_format(least).text, size_format(most).text);
    const char *result = arena_copy(arena, buf_str(&line));
    buf_free(&line);
    return result;
}
