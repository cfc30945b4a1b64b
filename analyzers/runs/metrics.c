#include "analyzers/runs/runs.h"

#include <stdlib.h>

struct curve {
    const struct series *series;
    struct device *device; /* NULL for the host's memory */
    size_t place;
};

static const char *copy_text(struct evidence *row, const char *text)
{
    return text ? arena_copy(&row->arena, str_of(text)) : NULL;
}

/* A row is freed with its own run, and so shares nothing with the file. */
static void copy_curve(struct evidence *row, struct curve curve)
{
    struct series *series = arena_alloc(&row->arena, 1, sizeof *series);
    *series = *curve.series;
    series->source = row->source;
    series->label = copy_text(row, series->label);
    series->job_label = copy_text(row, series->job_label);
    series->host = copy_text(row, series->host);
    series->points.items = arena_alloc(&row->arena, series->points.count, sizeof(struct point));
    series->points.capacity = series->points.count;
    for (size_t i = 0; i < series->points.count; i++)
        series->points.items[i] = curve.series->points.items[i];
    LIST_PUSH(&row->arena, row->series, series);
    if (!curve.device)
        return;
    struct device *device = arena_alloc(&row->arena, 1, sizeof *device);
    *device = *curve.device;
    device->name = copy_text(row, device->name);
    device->job_label = series->job_label;
    device->host = series->host;
    device->series = series;
    memset(&device->instances, 0, sizeof device->instances);
    for (size_t i = 0; i < curve.device->instances.count; i++)
        LIST_PUSH(&row->arena, device->instances, curve.device->instances.items[i]);
    LIST_PUSH(&row->arena, row->devices, device);
}

static int compare_curves(const void *left, const void *right)
{
    const struct curve *a = left;
    const struct curve *b = right;
    int order = strcmp(str_of(a->series->job_label).ptr, str_of(b->series->job_label).ptr);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static struct evidence *add_row(struct evidence *metrics)
{
    struct evidence *row = evidence_new(metrics->source);
    row->kind = SOURCE_MONITOR;
    row->format = copy_text(row, metrics->format);
    row->lines = metrics->lines;
    row->is_row = metrics->is_row = true;
    LIST_PUSH(&metrics->arena, metrics->rows, row);
    return row;
}

static void state_job(struct evidence *row, const struct series *series)
{
    if (series->job_label)
        evidence_set(row, "job_label", str_of(series->job_label), 0);
    if (series->job_label && series->host)
        evidence_set(row, "job_node", str_of(series->host), 0);
}

void metrics_split_by_job(struct evidence *metrics)
{
    LIST(struct curve) curves = {0};
    bool has_labels = false;
    for (size_t i = 0; metrics->kind == SOURCE_MONITOR && i < metrics->series.count; i++)
        has_labels |= metrics->series.items[i]->job_label != NULL;
    if (!has_labels)
        return;
    for (size_t i = 0; i < metrics->devices.count; i++)
        if (metrics->devices.items[i]->series)
            LIST_PUSH(
                NULL, curves,
                (struct curve){metrics->devices.items[i]->series, metrics->devices.items[i], i});
    for (size_t i = 0; i < metrics->series.count; i++)
        if (metrics->series.items[i]->memory == MEMORY_HOST)
            LIST_PUSH(NULL, curves,
                      (struct curve){metrics->series.items[i], NULL, metrics->devices.count + i});
    if (curves.count == 0)
        return;
    LIST_SORT(curves, compare_curves);
    metrics->series.count = metrics->devices.count = 0;
    struct evidence *row = metrics;
    for (size_t i = 0; i < curves.count; i++) {
        const struct series *series = curves.items[i].series;
        if (i > 0 &&
            !str_is(str_of(series->job_label), str_of(curves.items[i - 1].series->job_label).ptr))
            row = add_row(metrics);
        state_job(row, series);
        copy_curve(row, curves.items[i]);
    }
    free(curves.items);
}
