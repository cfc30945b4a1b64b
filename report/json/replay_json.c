#include "report/json/run_parts.h"

void json_add_replay(cJSON *run, const struct replay_result *replay)
{
    cJSON *object = json_add_object_if(run, "replay", replay->source != NULL);
    if (!object)
        return;
    json_add_figure(object, "replayed_reserved", replay->replayed);
    json_add_figure(object, "expandable_reserved", replay->expandable);
    json_add_figure(object, "recorded_reserved", replay->recorded);
    json_add_figure(object, "repacked_reserved", replay->repacked);
    json_add_figure(object, "expandable_missing", replay->missing);
    json_add_bool(object, "reproduced", replay->is_reproduced);
    json_add_string(object, "source", replay->source);
    json_add_string(object, "text", replay->text);

    cJSON *note = json_append_object(json_get(run, "notes"));
    json_add_string(note, "text", replay->text);
    json_add_origin(note, (struct origin){replay->source, 0});
}
