#include "report/json/run_parts.h"

#include <math.h>

#include "report/json/failure_point.h"

enum { POINTS_SHOWN = 120 };

static const char *const axis_names[] = {"sample", "step", "second", "event"};

/* Keeps the list in order, largest first, by moving smaller ones to the end. Debian's cJSON 1.7.15
 * refuses cJSON_InsertItemInArray anywhere but at an end. */
static void add_process(cJSON *list, const struct process *process, const char *source)
{
    cJSON *item = json_append_object(list);
    if (source)
        json_add_string(item, "source", source);
    json_add_index(item, "pid", MIN(process->pid, SIZE_LARGEST_BYTES));
    json_add_string(item, "name", process->name);
    json_add_figure(item, "used", process->used);
    json_add_bool(item, "graphics", process->graphics);
    for (cJSON *other = list->child, *next = NULL; other && other != item; other = next) {
        next = other->next;
        if (json_int(other, "used", 0) < json_int(item, "used", 0))
            cJSON_AddItemToArray(list, cJSON_DetachItemViaPointer(list, other));
    }
}

static const char *device_note(const struct device *device)
{
    if (device->unified)
        return "It shares the host's RAM, so growth here can end as a kill by the kernel.";
    if (device->last.processes.count == 0 && device->fullest.processes.count > 0)
        return "No process is listed in the last sample.";
    return NULL;
}

static void add_device(cJSON *list, const struct device *device, const char *source)
{
    cJSON *item = json_append_object(list);
    json_add_string(item, "source", source);
    json_add_int(item, "index", device->index);
    json_add_string(item, "name", device->name);
    json_add_string(item, "host", device->host);
    json_add_figure(item, "capacity", device->capacity);
    json_add_figure(item, "used", device->last.used);
    json_add_figure(item, "free", device->last.free);
    json_add_figure(item, "driver_reserved", device->driver_reserved);
    json_add_line(item, "line", device->last.line);
    json_add_figure(item, "peak_used", device->fullest.used);
    json_add_string(item, "note", device_note(device));
    cJSON *processes = json_add_array(item, "processes");
    for (size_t i = 0; i < device->last.processes.count; i++)
        add_process(processes, &device->last.processes.items[i], NULL);
    cJSON *instances = json_add_array(item, "instances");
    for (size_t i = 0; i < device->instances.count; i++) {
        cJSON *instance = json_append_object(instances);
        json_add_int(instance, "id", device->instances.items[i].id);
        json_add_figure(instance, "capacity", device->instances.items[i].capacity);
        json_add_figure(instance, "used", device->instances.items[i].used);
    }
}

void json_append_point(cJSON *points, double x, struct point point)
{
    const double row[] = {x, (double)point.low_bytes, (double)point.high_bytes};
    json_append_row(points, row);
}

/* Steps start again with each run in a file; the chart carries on from where it was. */
static void add_points(cJSON *object, const struct series *series)
{
    const struct point *points = series->points.items;
    size_t count = series->points.count;
    size_t shown = MIN(count, POINTS_SHOWN);
    double shift = 0;
    double previous_x = -INFINITY;
    cJSON *list = json_add_array(object, "points");
    for (size_t i = 0, next = 0; i < shown; i++) {
        struct point point = points[next++];
        while ((next + 1) * shown <= (i + 1) * count)
            point_merge(&point, points[next++]);
        shift += point.x + shift < previous_x ? previous_x - (point.x + shift) + 1 : 0;
        previous_x = point.x + shift;
        json_append_point(list, round(previous_x * 1000) / 1000, point);
    }
}

static void add_series(cJSON *root, const struct series *series)
{
    cJSON *item = json_append_object(json_get(root, "series"));
    json_add_string(item, "source", series->source);
    json_add_string(item, "memory", memory_names[series->memory]);
    json_add_index(item, "device", series->device);
    json_add_index(item, "rank", series->rank);
    json_add_string(item, "quantity", quantity_names[series->quantity]);
    json_add_int(item, "peak", series->peak_bytes);
    json_add_string(item, "label", series->label);
    json_add_string(item, "axis", axis_names[series->axis]);
    json_add_figure(item, "capacity", series->capacity);
    json_add_bool(item, "relative", series->relative);
    add_points(item, series);
    const cJSON *x = cJSON_GetArrayItem(failure_point(root, item), 0);
    json_add_number(item, "failure_x", cJSON_GetNumberValue(x));
}

static void add_growth(cJSON *root, const struct growth *growth)
{
    const struct trend *trend = &growth->deciding;
    cJSON *object = json_add_object_if(root, "growth", trend->direction != TREND_UNKNOWN);
    if (!object)
        return;
    json_add_int(object, "series", 0);
    json_add_string(object, "trend", trend->direction == TREND_GROWING ? "growing" : "flat");
    json_add_figure(object, "bytes_per_step",
                    trend->series->axis == AXIS_STEP ? figure_of(BASIS_DERIVED, trend->bytes_per_x)
                                                     : (struct figure){0});
    json_add_string(object, "summary", growth->summary);
}

static void add_holders(cJSON *root, const struct evidence *source)
{
    cJSON *object = json_add_object_if(root, "holders", source != NULL);
    if (!source)
        return;
    const struct holdings *holdings = &source->holdings;
    json_add_string(object, "source", source->source);
    json_add_string(object, "at", holdings->at_failure ? "failure" : "peak");
    cJSON *sites = json_add_array(object, "sites");
    for (size_t i = 0; i < holdings->sites.count; i++) {
        const struct holder *site = &holdings->sites.items[i];
        cJSON *item = json_append_object(sites);
        json_add_string(item, "name", site->name);
        json_add_int(item, "bytes", site->bytes);
        json_add_index(item, "count", site->count ? site->count : -1);
        json_add_index(item, "bytes_per_step", site->bytes_per_step ? site->bytes_per_step : -1);
    }
    cJSON *categories = json_add_array(object, "categories");
    for (size_t i = 0; i < holdings->categories.count; i++) {
        cJSON *item = json_append_object(categories);
        json_add_string(item, "name", holdings->categories.items[i].name);
        json_add_int(item, "bytes", holdings->categories.items[i].bytes);
    }
}

void run_json_add_measurements(cJSON *root, const struct diagnosis *run)
{
    cJSON *devices = json_add_array(root, "devices");
    cJSON *processes = json_add_array(root, "processes");
    for (size_t s = 0; s < run->source_count; s++) {
        const struct evidence *source = run->sources[s];
        for (size_t i = 0; i < source->devices.count; i++)
            add_device(devices, source->devices.items[i], source->source);
        for (size_t i = 0; i < source->unplaced_processes.count; i++)
            add_process(processes, &source->unplaced_processes.items[i], source->source);
    }
    json_add_array(root, "series");
    for (size_t i = 0; i < run->series.count; i++)
        add_series(root, run->series.items[i]);
    add_growth(root, &run->growth);
    add_holders(root, run->holdings_source);
}
