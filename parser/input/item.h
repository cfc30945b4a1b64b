/* Private to this folder: one thing being read, and the steps that it passes through.
 *
 *   paths.c -> layers.c -> content.c       a file is unwrapped until its content shows
 *                 ^  v
 *               archive.c                  each member starts over
 *
 * Every step records what it finds through results.c, and none closes the stream it is given. */
#ifndef WHYOOM_PARSER_INPUT_ITEM_H
#define WHYOOM_PARSER_INPUT_ITEM_H

#include <pthread.h>

#include "parser/input/bytes/budget.h"
#include "parser/input/bytes/unpacker.h"
#include "parser/input/input.h"

struct entry {
    struct finding finding;
    const struct joint_budget *joint; /* if that is exhausted, the finding is dropped */
};

struct outermost {
    const char *source;
    struct joint_budget joint;
};

/* What all the threads of one input_read share. */
struct reading {
    const struct input_options *options;
    struct pool *pool;
    atomic_bool left_unread;
    pthread_mutex_t lock; /* guards what follows */
    struct arena arena;
    LIST(struct entry) entries;
    LIST(struct outermost *) archives;
};

struct item {
    struct reading *reading;
    const char *source;
    size_t root_bytes;
    uint64_t place;
    bool named;
    bool is_live;              /* it comes from the caller's reader */
    int64_t size_bytes;        /* as stored; -1: unknown */
    const struct volume *file; /* if the stream is a regular file from its start */
    int layers;                /* around it */
    bool in_archive;
    size_t held_bytes; /* in memory, for the archives around it */
    struct budget *budget;
    const struct joint_budget *joint; /* once it lies inside a packed member */
};

void read_layers(const struct item *item, struct stream *stream);
void read_archive(const struct item *item, enum magic magic, struct stream *stream);
void read_content(const struct item *item, struct stream *stream);

void found_evidence(const struct item *item, struct evidence *evidence);
void found_report(const struct item *item, struct buf json);
PRINTF_LIKE(2, 3) void found_problem(const struct item *item, const char *format, ...);
/* A file of which nothing could be read. */
void found_unreadable(const struct item *item, const char *why);
/* Passed over and counted, unless the user named it. */
void found_nothing_to_read(const struct item *item);
/* True, and counted as passed over, if a glob of the options fits it. */
bool found_excluded(const struct item *item);
/* The joint budget for the members of an archive that lies in no other. */
struct joint_budget *found_outermost_archive(const struct item *item);

/* Ends the reading, once every task is done. */
struct findings reading_finish(struct reading *reading);

#endif
