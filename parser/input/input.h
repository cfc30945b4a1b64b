/* From paths to evidence: standard input, files, folders, compression and archives, nested in any
 * way. Nothing is written, no link below a folder is followed, and the result is the same for any
 * number of workers. */
#ifndef WHYOOM_PARSER_INPUT_INPUT_H
#define WHYOOM_PARSER_INPUT_INPUT_H

#include <stdatomic.h>
#include <sys/stat.h>

#include "base/pool.h"
#include "parser/evidence/evidence.h"
#include "parser/input/bytes/stream.h"
#include "rules/loader/rules.h"

struct input_options {
    const struct rules *rules;
    const char *encoding; /* of text; NULL: UTF-8 */

    /* Files that a folder is read without: the reports being written. */
    LIST(struct stat) ignored;
    /* Knows a stored report by its first bytes. May be NULL. */
    bool (*is_report)(struct str head);
    /* Knows a report in any other format, which only quotes crashes. May be NULL. */
    bool (*is_rendered_report)(struct str head);
    /* Globs for files, folders and members to pass over. */
    LIST(const char *) excluded;
    /* The rank that a file's name gives, or -1. May be NULL. */
    int (*rank_in_name)(const char *source);
    /* Once true, files are left unread, and a problem says so. May be NULL. */
    const atomic_bool *stop;
    /* Counts the scripts that are kept for the analyzers. NULL: none is. */
    atomic_size_t *held_bytes;
    /* Told by any thread how many more files and bytes were read. May be NULL. */
    void (*on_progress)(void *context, int files, size_t size_bytes);
    void *progress_context;
};

enum finding_kind {
    FINDING_EVIDENCE,    /* of a file, even one that could not be read */
    FINDING_REPORT,      /* a stored report that was named directly */
    FINDING_PROBLEM,     /* with a folder or an archive as a whole */
    FINDING_PASSED_OVER, /* a binary, link, empty file or stored report in a folder or archive */
};

struct finding {
    enum finding_kind kind;
    const char *source;        /* "a.zip/b.tar.gz/rank0.log" */
    uint64_t place;            /* tells members of the same name apart */
    bool named;                /* by the user, not found in a folder or an archive */
    size_t root_bytes;         /* of the source: the folder or archive that was named */
    int64_t size_bytes;        /* of what was passed over */
    struct evidence *evidence; /* the caller may take it over, leaving NULL */
    struct buf text;           /* the report, or the problem */
};

/* Sorted by source. A path given twice is there once. */
struct findings {
    struct arena arena;
    struct finding *items;
    size_t count;
};

/* What the user named: a path, of which "-" is standard input, or bytes under a name. */
struct named_input {
    const char *name;
    struct stream *bytes; /* NULL for a path; otherwise it is read and closed */
    bool is_live;
};

struct findings input_read(const struct input_options *options, struct pool *pool,
                           const struct named_input *inputs, size_t count);
void findings_free(struct findings *findings);

#endif
