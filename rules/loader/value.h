/* Turns the JSON value of one key into the member that the schema names. */
#ifndef WHYOOM_RULES_LOADER_VALUE_H
#define WHYOOM_RULES_LOADER_VALUE_H

#include "base/json.h"
#include "rules/loader/fact_check.h"
#include "rules/loader/schema.h"

struct value_reader {
    struct rules *rules;
    const char *site_file; /* NULL for built-in rules */
    struct fact_check facts;
    struct rule *rule; /* being read */
    struct buf reason;
};

/* False, with the reason in the reader, if the value is unfit. */
bool value_read(struct value_reader *reader, const struct key *key, const cJSON *value,
                void *owner);

#endif
