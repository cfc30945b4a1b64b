/* A loaded memory snapshot, its fields by name, and what its stacks say. */
#ifndef WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_DATA_H
#define WHYOOM_PARSER_TRACE_TORCH_SNAPSHOT_DATA_H

#include "parser/trace/codec/pickle_values.h"
#include "parser/trace/replay/recording.h"

enum word {
#define SPELT(word, spelling) word,
#include "parser/trace/torch/snapshot_words.def"
#undef SPELT
    WORD_COUNT
};

struct snapshot {
    struct pickle pickle;
    pickle_value words[WORD_COUNT];
    struct recording *recording;
    struct table frame_facts; /* by file and function */
    struct table site_names;  /* by the frames that they name */
    struct table makers;      /* by stack */
    /* A pickle can refer to one list any number of times. This many more items may be visited. */
    int64_t visits_left;
};

void snapshot_init(struct snapshot *snapshot, struct evidence *evidence);
void snapshot_free(struct snapshot *snapshot);

static inline pickle_value snapshot_get(const struct snapshot *snapshot, pickle_value dict,
                                        enum word key)
{
    return pickle_get(&snapshot->pickle, dict, snapshot->words[key]);
}

static inline struct pickle_items snapshot_list(const struct snapshot *snapshot, pickle_value dict,
                                                enum word key)
{
    return pickle_list(&snapshot->pickle, snapshot_get(snapshot, dict, key));
}

/* 0 if it is missing. */
int64_t snapshot_integer(const struct snapshot *snapshot, pickle_value dict, enum word key);
/* 0 if it is missing; also, with a problem recorded, if it is negative or absurd. */
int64_t snapshot_bytes(const struct snapshot *snapshot, pickle_value dict, enum word key);
/* The items of a list that is about to be visited; none, with a problem, past the allowance. */
struct pickle_items snapshot_visit(struct snapshot *snapshot, pickle_value list);

/* Of a block or an entry of the history. Zeroed if it has no frames. */
struct maker snapshot_maker(struct snapshot *snapshot, pickle_value owner);
/* For an allocation without frames in a history that has them. */
struct maker snapshot_backward_maker(struct snapshot *snapshot);
void snapshot_add_frames(struct snapshot *snapshot, pickle_value entry, struct failure *failure);

#endif
