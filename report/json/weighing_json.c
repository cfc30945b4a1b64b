#include "report/json/run_parts.h"

#include <math.h>

static void add_rounded(cJSON *object, const char *key, double number)
{
    double thousandths = round(number * 1000);
    if (thousandths != 0)
        json_add_number(object, key, thousandths / 1000);
}

static void add_by_cause(cJSON *object, const char *key, const double numbers[CAUSE_COUNT],
                         double factor)
{
    cJSON *causes = json_add_object_if(object, key, true);
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        add_rounded(causes, cause_names[cause], numbers[cause] * factor);
}

void json_add_weighing(cJSON *diagnosis, const struct weighing *weighing)
{
    add_by_cause(diagnosis, "probabilities", weighing->probabilities, 1);
    cJSON *list = json_add_array(diagnosis, "weighing");
    for (size_t i = 0; i < weighing->weights.count; i++) {
        struct weight weight = weighing->weights.items[i];
        cJSON *item = json_append_object(list);
        json_add_string(item, "id", weight.rule->rule.id);
        json_add_number(item, "strength", round(weight.strength * 1000) / 1000);
        json_add_string(item, "proves",
                        weight.rule->proves ? cause_names[weight.rule->cause] : NULL);
        add_by_cause(item, "adds", weight.rule->odds, weight.strength);
    }
}
