/* The members of a report whose whole value is a name: a job's user, node, name and pod, a device's
 * host, and a suspect. */
#include "report/redact/mask.h"

#include "base/search/regex.h"

/* Slurm's 4711, 4711_3 and 4711+1 and W&B's eight characters name nobody. Any other is a pod's. */
static bool is_anonymous_id(struct str id)
{
    static struct regex shape = {.pattern = "^(?:\\d[\\d_+.,%\\[\\]-]*+|[a-z0-9]{8})$"};
    return regex_test(&shape, id);
}

/* -1 if the member is not such a name. */
static int alias_of(const cJSON *object, const cJSON *member)
{
    struct str key = str_of(member->string);
    bool is_of_job = str_is(str_of(object->string), "job");
    if (str_is(key, "user"))
        return ALIAS_USER;
    if (str_choice(key, "node|host") >= 0)
        return ALIAS_NODE;
    if (str_is(key, "job_label") || (is_of_job && str_is(key, "id")))
        return is_anonymous_id(str_of(member->valuestring)) ? -1 : ALIAS_POD;
    if (!str_is(key, "name"))
        return -1;
    static const enum alias suspects[] = {ALIAS_USER, ALIAS_NODE, ALIAS_JOB};
    int kind = str_choice(str_of(json_string(object, "kind")), "user|node|neighbour");
    if (kind >= 0)
        return (int)suspects[kind];
    return is_of_job ? ALIAS_JOB : -1;
}

static void mask_member(const cJSON *object, cJSON *member, struct identities *learned)
{
    struct str value = str_of(member->valuestring);
    int alias = alias_of(object, member);
    /* The second also holds for an empty value. */
    if (alias < 0 || pseudonym_length(value) == value.len)
        return;
    struct pseudonym pseudonym = pseudonym_of((enum alias)alias, value);
    identities_add_stated(learned, (enum alias)alias, value);
    json_set_string(member, pseudonym.text);
}

void mask_fields(cJSON *value, struct identities *learned)
{
    for (cJSON *member = value ? value->child : NULL; member; member = member->next) {
        if (cJSON_IsString(member))
            mask_member(value, member, learned);
        else
            mask_fields(member, learned);
    }
}
