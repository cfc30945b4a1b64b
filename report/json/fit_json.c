#include "report/json/fit_json.h"

#include <math.h>

#include "analyzers/fit/profile.h"
#include "report/json/run_parts.h"

enum { CURVE_POINTS = 64 };

static void add_curve(cJSON *object, const struct series *curve)
{
    cJSON *points = json_add_array(object, "points");
    size_t count = curve ? curve->points.count : 0;
    for (size_t i = 0, step = count / CURVE_POINTS + 1; i < count; i += step) {
        struct point point = curve->points.items[i];
        for (size_t j = i + 1; j < MIN(i + step, count); j++)
            point_merge(&point, curve->points.items[j]);
        json_append_point(points, point.x, point);
    }
}

static void add_profile(cJSON *run, const struct profile *profile)
{
    cJSON *object = json_add_object_if(run, "profile", profile->values.count > 0);
    if (!object)
        return;
    json_add_figure(object, "peak", profile->peak);
    cJSON *list = json_add_array(object, "settings");
    for (size_t i = 0; i < profile->values.count; i++) {
        const struct dial_value *value = &profile->values.items[i];
        cJSON *item = json_append_object(list);
        json_add_string(item, "name", value->name);
        json_add_string(item, "value", value->value);
        if (value->is_flag)
            json_add_bool(item, "flag", true);
    }
}

void json_add_model(cJSON *run, const struct diagnosis *diagnosis)
{
    const struct footprint *footprint = &diagnosis->footprint;
    add_profile(run, &diagnosis->profile);
    cJSON *object = json_add_object_if(run, "model",
                                       footprint->parameters || known(footprint->weights) ||
                                           known(footprint->kv_per_token));
    if (!object)
        return;
    json_add_string(object, "name", footprint->name);
    json_add_line(object, "parameters", footprint->parameters);
    json_add_figure(object, "weights", footprint->weights);
    json_add_figure(object, "gradients", footprint->gradients);
    json_add_figure(object, "optimizer", footprint->optimizer);
    json_add_figure(object, "kv_per_token", footprint->kv_per_token);
    json_add_figure(object, "state_floor", footprint->floor);
    json_add_bool(object, "floor_exceeds", footprint->floor_exceeds);
}

static void add_comparison(cJSON *diagnosis, const struct comparison *comparison)
{
    cJSON *changes = json_add_array(diagnosis, "changes");
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const struct change *change = &comparison->changes.items[i];
        cJSON *item = json_append_object(changes);
        json_add_string(item, "setting", change->now->name);
        json_add_string(item, "good", change->good);
        json_add_string(item, "bad", change->now->value);
        json_add_origin(item, change->now->at);
    }
    cJSON *good = json_add_object_if(diagnosis, "good", comparison->good != NULL);
    if (!comparison->good)
        return;
    json_add_string(good, "name", comparison->good->name);
    json_add_figure(good, "peak", comparison->good->peak);
    add_curve(good, comparison->good->curve);
}

void json_add_fit(cJSON *diagnosis, const struct verdict *verdict)
{
    cJSON *request = json_add_object_if(diagnosis, "request", verdict->request.role != NULL);
    if (request) {
        json_add_string(request, "role", verdict->request.role);
        json_add_figure(request, "elements", figure_of(BASIS_DERIVED, verdict->request.elements));
        json_add_string(request, "text", verdict->request.text);
    }
    add_comparison(diagnosis, &verdict->comparison);
}

void json_add_ledger_parts(cJSON *ledger, const struct figure parts[PART_COUNT])
{
    static const char *const ids[PART_COUNT] = {"weights", "gradients", "optimizer", "rest"};
    cJSON *list = json_add_array(ledger, "parts");
    for (int part = 0; part < PART_COUNT; part++) {
        if (!known(parts[part]))
            continue;
        cJSON *item = json_append_object(list);
        json_add_string(item, "id", ids[part]);
        json_add_figure(item, "bytes", parts[part]);
    }
}

static struct series *read_curve(struct arena *arena, const cJSON *all_series)
{
    struct series *curve = arena_alloc(arena, 1, sizeof *curve);
    const cJSON *series = all_series ? all_series->child : NULL;
    while (series && (!str_is(str_of(json_string(series, "memory")), "gpu") ||
                      cJSON_IsTrue(json_get(series, "relative"))))
        series = series->next;
    const cJSON *points = json_get(series, "points");
    for (const cJSON *point = points ? points->child : NULL;
         point && curve->points.count < SERIES_MAX_POINTS; point = point->next) {
        double x = cJSON_GetNumberValue(cJSON_GetArrayItem(point, 0));
        struct figure low =
            figure_of(BASIS_STATED, cJSON_GetNumberValue(cJSON_GetArrayItem(point, 1)));
        struct figure high =
            figure_of(BASIS_STATED, cJSON_GetNumberValue(cJSON_GetArrayItem(point, 2)));
        if (isfinite(x) && known(low) && known(high))
            LIST_PUSH(arena, curve->points, (struct point){x, low.bytes, high.bytes, 0});
    }
    return curve;
}

struct profile profile_from_json(struct arena *arena, const struct rules *rules, const cJSON *run)
{
    const cJSON *own = json_get(run, "profile");
    const cJSON *settings = json_get(own ? own : run, "settings");
    struct profile profile = {.name = arena_copy(arena, str_of(json_string(run, "name"))),
                              .peak = json_figure(own, "peak"),
                              .fitted = true};
    for (const cJSON *setting = settings ? settings->child : NULL; setting;
         setting = setting->next) {
        size_t count = profile.values.count;
        if (json_string(setting, "name") && json_string(setting, "value"))
            profile_add(arena, rules, &profile, json_string(setting, "name"),
                        json_string(setting, "value"), (struct origin){0});
        if (profile.values.count > count)
            LIST_LAST(profile.values)->is_flag = cJSON_IsTrue(json_get(setting, "flag"));
    }
    profile.curve = read_curve(arena, json_get(run, "series"));
    return profile;
}
