/* Private to runs.c: the steps of --group auto, in the order that they run. */
#ifndef WHYOOM_ANALYZERS_RUNS_PIECES_H
#define WHYOOM_ANALYZERS_RUNS_PIECES_H

#include "analyzers/runs/path_words.h"
#include "analyzers/runs/runs.h"
#include "rules/loader/model.h"

/* Where a layout puts a piece. */
struct seat {
    struct str folder;
    struct str job;
    bool owns_folder;
    const struct seat *next;
};

struct piece {
    struct evidence *evidence;
    struct path_reading path;
    struct piece *leader;        /* stands for its run, and is its own leader; NULL: left out */
    const struct layout *layout; /* the last that names its job; or NULL */
    const struct seat *seats;
    struct str hint; /* in its path, and perhaps its job's id */
    enum layout_role role;
    bool named;
    bool seat_is_job;
    bool may_vouch; /* for an id; asked while its evidence is at hand */
    bool is_job;    /* of a leader: a layout or a table says that its run is a job */
};

struct pieces {
    struct arena *arena;
    struct piece *items;
    size_t count;
};

/* An index of pieces by a folder and a label. Entries with the same key lie side by side. */
struct key {
    struct str folder;
    struct str label;
    struct piece *piece;
};

typedef LIST(struct key) key_list;

struct key_range {
    struct key *items;
    size_t count;
};

void keys_add(struct arena *arena, key_list *keys, struct str folder, struct str label,
              struct piece *piece);
void keys_sort(key_list *keys);
/* The position of the first entry that is not before this key. */
size_t keys_position(const key_list *keys, struct str folder, struct str label);
struct key_range keys_find(const key_list *keys, struct str folder, struct str label);
/* For going through all the ranges: start with a zeroed one. False after the last. */
bool keys_next_range(const key_list *keys, struct key_range *range);

/* Whether the file shows nothing of a job: no failure, step or memory figure. */
bool piece_is_quiet(const struct piece *piece);
/* Whether it is a monitor's output or a trace, which tell of a job without being its log. */
bool piece_is_recording(const struct piece *piece);

/* Whether it is a script or a file of settings with nothing to say of a job's course. */
bool piece_is_config(const struct piece *piece);

/* The steps before join_recordings leave chains of leaders, which this follows. NULL: left out. */
struct piece *piece_root(struct piece *piece);
/* A log leads, where there is one. */
void pieces_unite(struct piece *one, struct piece *other);
/* The first leads. */
void pieces_join_all(struct key_range range);
/* The value of a setting; empty if it has none. */
struct str piece_fact(const struct piece *piece, const char *fact);

struct placings {
    key_list jobs;    /* by the folder that a layout lies in, and the job's name there */
    key_list folders; /* that one job owns */
};

/* Gives the piece its role, ids and seats, and leaves it out if it only quotes a job. */
void layouts_read(const struct rules *rules, struct arena *arena, struct piece *piece,
                  size_t root_bytes);
/* Leaves out the copies of jobs. */
struct placings layouts_place(struct pieces pieces);
void join_github_steps(struct pieces pieces);
void join_log_parts(struct pieces pieces);
void join_layouts(struct pieces pieces, const struct placings *placings);
bool piece_may_vouch(const struct piece *piece);
void join_by_ids(struct pieces pieces);
void join_by_output_paths(struct pieces pieces);
void join_recordings(struct pieces pieces);
void join_configs(struct pieces pieces);

#endif
