/* The job's code, opened a file at a time as it is asked for. A log chooses no file: only source
 * and config files are read, beneath a root, never through a link or "..". */
#ifndef WHYOOM_PARSER_SOURCE_CHECKOUT_H
#define WHYOOM_PARSER_SOURCE_CHECKOUT_H

#include "base/list.h"
#include "parser/source/outline.h"

enum {
    SOURCE_MAX_FILE_KIB = 512,
    SOURCE_MAX_TOTAL_KIB = 2048,
    SOURCE_MAX_FILES = 64,
    SOURCE_MAX_LOOKUPS = 2048,
    SOURCE_MAX_HELD_BYTES =
        16 * 1024 * 1024,     /* past this none is used: which came first is chance */
    SOURCE_MAX_LISTED = 20000 /* entries seen in a search by name */
};

/* A script that came in an archive, or that was given as an input. */
struct held_script {
    const char *source;
    struct str text;
};

/* Where code may be. The held scripts are sorted by source. */
struct source_options {
    bool is_off;
    LIST(const char *) folders;
    LIST(struct held_script) held;
};

enum root_kind {
    ROOT_NAMED,  /* by the user */
    ROOT_NEARBY, /* the working directory, or the log's */
    ROOT_HELD
};

struct source_root {
    enum root_kind kind;
    const char *folder; /* empty, or with a slash at its end */
};

struct source_place {
    const struct source_root *root;
    const char *path;
};

typedef LIST(struct source_place) source_place_list;

/* Zeroed but for the first two members, it has no roots. */
struct checkout {
    struct arena *arena;
    const struct source_options *options;
    LIST(const struct source_root *) roots;
    LIST(struct script *) scripts; /* all that were read */
    size_t read_bytes;
    int lookups;
    int listed;
    const char *refusal; /* the first limit that was met, as a sentence; or NULL */
};

const struct source_root *checkout_add_root(struct checkout *checkout, enum root_kind kind,
                                            struct str folder);
/* NULL if there is no such file, or if it may not be read. */
const struct script *checkout_read(struct checkout *checkout, const struct source_root *root,
                                   struct str path);
/* The same for a text that is at hand, such as a notebook's cells. */
const struct script *checkout_take(struct checkout *checkout, struct source_place place,
                                   struct str text);

/* The one file in the folder that has one of the endings, such as ".yaml|.yml"; or NULL. */
const struct script *checkout_only_file(struct checkout *checkout, const struct source_root *root,
                                        const char *folder, const char *endings);
/* Files of this name at any depth: those held, and those beneath the named roots. */
source_place_list checkout_search(struct checkout *checkout, struct str file_name,
                                  const char *log_source);

#endif
