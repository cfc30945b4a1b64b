#include "tests/support/analyze.h"

#include "parser/format.h"
#include "report/json/run_json.h"

const struct rules *test_rules(void)
{
    static struct rules *rules;
    if (!rules)
        rules = rules_new(&built_in_rules);
    return rules;
}

struct evidence *parse_bytes(const struct rules *rules, const char *name, struct str bytes,
                             size_t block_bytes)
{
    struct evidence *evidence = evidence_new(name);
    struct stream *stream = stream_from_memory(bytes, block_bytes);
    const struct format *format = format_detect(stream);
    if (format)
        format_parse(format, rules, stream, evidence);
    else
        evidence_problem(evidence, "not text");
    stream_close(stream);
    return evidence;
}

cJSON *analyze_evidence(const struct rules *rules, const struct source_options *code,
                        struct evidence *evidence)
{
    struct diagnosis *diagnosis =
        diagnose(rules, &(struct surroundings){.code = code}, evidence->source, &evidence, 1);
    cJSON *run = cJSON_Duplicate(run_json(&diagnosis->arena, diagnosis), true);
    diagnosis_free(diagnosis);
    evidence_free(evidence);
    return run;
}

cJSON *analyze_bytes(const struct rules *rules, struct str bytes, size_t block_bytes)
{
    return analyze_evidence(rules, NULL, parse_bytes(rules, "test.log", bytes, block_bytes));
}

cJSON *analyze_text(const char *text)
{
    return analyze_bytes(test_rules(), str_of(text), SIZE_MAX);
}

const cJSON *json_at(const cJSON *root, const char *path)
{
    for (struct str rest = str_of(path); root && rest.len;) {
        struct str key = str_cut(&rest, '.');
        int64_t index = 0;
        bool by_index = str_to_int(key, &index);
        root = root->child;
        while (root && (by_index ? index-- > 0 : !str_is(key, root->string ? root->string : "")))
            root = root->next;
    }
    return cJSON_IsNull(root) ? NULL : root;
}

const char *text_at(const cJSON *root, const char *path)
{
    const char *text = cJSON_GetStringValue(json_at(root, path));
    return text ? text : "";
}

int64_t number_at(const cJSON *root, const char *path)
{
    const cJSON *number = json_at(root, path);
    return number && cJSON_IsNumber(number) ? (int64_t)number->valuedouble : -1;
}

const cJSON *find_by_id(const cJSON *list, const char *id)
{
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (str_is(str_of(json_string(item, "id")), id))
            return item;
    return NULL;
}
