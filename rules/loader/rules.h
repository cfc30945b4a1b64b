/* The knowledge base: the built-in rule files, and a site's own on top. Read-only once loaded. */
#ifndef WHYOOM_RULES_LOADER_RULES_H
#define WHYOOM_RULES_LOADER_RULES_H

#include "base/buf.h"

struct rules;

/* mk/compile_rules.c writes them. */
extern const struct rules built_in_rules;

/* Starts from the built-in rules. For NULL it starts from none, and the files that are added count
 * as built in: they may name no fact of their own. */
struct rules *rules_new(const struct rules *base);
void rules_free(struct rules *rules);

/* Adds a rule file, or every .json file of a folder. False, with "file: place: reason" appended to
 * `error`, if one is bad; the rules are then fit only to be freed. */
bool rules_add_path(struct rules *rules, const char *path, struct buf *error);
bool rules_add_text(struct rules *rules, const char *name, struct str json, struct buf *error);

/* A line for each fact that the sites' files name and nobody defines. */
struct str rules_warnings(const struct rules *rules);

/* Appends the long story of a cause or remedy or, for a NULL id, the list of them all.
 * False if there is no such id. */
bool rules_explain(const struct rules *rules, const char *id, struct buf *out);

#endif
