#include "report/json/code_json.h"

/* A remedy further down is too unlikely to be applied unread. */
enum { PATCHED_PLACES = 3 };

static const char *const fault_names[] = {"kept-graph",     "kept-on-device",  "eval-with-grad",
                                          "load-to-device", "rebuild-in-loop", "whole-dataset"};

const struct advice *patched_remedy(const struct verdict *verdict)
{
    for (size_t i = 0; i < MIN(verdict->remedies.list.count, PATCHED_PLACES); i++) {
        const struct advice *advice = &verdict->remedies.list.items[i];
        if (advice->at.file)
            return advice->mend.diff ? advice : NULL;
    }
    return NULL;
}

void json_add_place(cJSON *object, struct code_place place)
{
    json_add_string(object, "file", place.file);
    json_add_line(object, "line", place.line);
    if (*place.root)
        json_add_string(object, "root", place.root);
}

static void add_fault(cJSON *object, const struct fault *fault)
{
    json_add_string(object, "kind", fault_names[fault->kind]);
    json_add_place(object, fault->at);
    json_add_string(object, "code", fault->code);
    json_add_string(object, "mark", fault->mark);
    json_add_string(object, "reason", fault->text);
    json_add_bool(object, "heavy", fault->is_heavy);
    json_add_string(object, "mended", fault->mend.lines);
}

void json_add_code(cJSON *diagnosis, const struct verdict *verdict)
{
    const struct code *code = &verdict->code;
    cJSON *faults = json_add_array(diagnosis, "faults");
    for (size_t i = 0; i < code->faults.count; i++)
        add_fault(json_append_object(faults), &code->faults.items[i]);
    cJSON *read = json_add_array(diagnosis, "code_read");
    for (size_t i = 0; i < code->read.count; i++)
        json_add_place(json_append_object(read), code->read.items[i]);
    json_add_string(diagnosis, "code_note", code->note);
    const struct advice *patched = patched_remedy(verdict);
    cJSON *patch = json_add_object_if(diagnosis, "patch", patched != NULL);
    if (!patched)
        return;
    json_add_string(patch, "id", patched->id);
    json_add_string(patch, "root", patched->mend.root);
    json_add_string(patch, "changes", patched->changes);
    json_add_string(patch, "diff", patched->mend.diff);
}
