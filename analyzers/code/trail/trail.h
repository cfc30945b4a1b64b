/* What a walk through the job's code leaves: every value that it would make, what each was made
 * from, the loops and calls that it was made in, and where it was kept. Each loop's body is walked
 * once, and a tick tells whether a thing is older than the loop. */
#ifndef WHYOOM_ANALYZERS_CODE_TRAIL_TRAIL_H
#define WHYOOM_ANALYZERS_CODE_TRAIL_TRAIL_H

#include "base/list.h"
#include "parser/source/outline.h"

/* A frame of the traceback, found in the code. */
struct site {
    const struct node *statement;
    const struct node *function; /* NULL: the top of its script */
    int line;
    bool follows_library; /* its caller is a library, or code that is not at hand */
    bool follows_unread;  /* the latter */
    bool is_innermost;    /* no frame of any kind follows */
    bool calls_module;    /* the next frame is PyTorch's call of a module */
};

typedef LIST(struct site) site_list;

/* A loop, or a call of a function. */
struct span {
    struct span *parent;
    const struct node *node;      /* NULL: a library's loop, which calls the code again and again */
    const struct node *statement; /* of the parent, that entered it; or NULL */
    const struct site *site;      /* of a call that is on the traceback */
    struct value *source;         /* what a loop goes through, or NULL */
    int tick;
    int branches; /* that were open as it began */
    bool is_loop;
    bool at_crash;
    bool in_forward;  /* it is a module's forward(), or lies within one */
    bool tries;       /* a library's loop over the trials of a search */
    bool feeds_model; /* each round runs the same model */
    /* These hold for all that lies within it. */
    bool trains;         /* a backward pass or an update */
    bool updates;        /* the latter */
    bool uses_gradients; /* either, or any other sign that they are wanted */
    bool sets_eval;
    bool releases; /* a model is deleted or moved away, or a cache emptied */
    int model_calls;
};

enum sort {
    SORT_UNKNOWN,
    SORT_LITERAL,
    SORT_PLAIN, /* a number or an array on the host */
    SORT_COLLECTION,
    SORT_OBJECT,
    SORT_SCOPE,
    SORT_FUNCTION,
    SORT_CLASS,
    SORT_IMPORT /* of what is not at hand; its text is the dotted name */
};

enum trait {
    /* These pass from an operand to the result. */
    IS_GRAPHED = 1 << 0,
    IS_ON_DEVICE = 1 << 1,
    IS_BULKY = 1 << 2, /* not reduced to a few numbers */
    IS_OUTPUT = 1 << 3,
    IS_WHOLE = 1 << 4, /* a data set, not a batch of it */
    IS_TENSOR = 1 << 29,
    PASSED_ON = IS_GRAPHED | IS_ON_DEVICE | IS_BULKY | IS_OUTPUT | IS_WHOLE | IS_TENSOR,
    IS_MODEL = 1 << 5,
    IS_LOSS_FUNCTION = 1 << 6,
    IS_FROZEN = 1 << 7,
    IS_KERAS = 1 << 8,
    IS_BUILT = 1 << 9,    /* here a model is constructed */
    IS_OPAQUE = 1 << 10,  /* the result of code that is not at hand */
    IS_CUT = 1 << 11,     /* no graph passes through it */
    IS_CLEANED = 1 << 12, /* on purpose: item(), detach(), cpu() */
    IS_MOVED = 1 << 13,   /* to the device, or from it */
    IS_JOINED = 1 << 14,  /* cat() or stack() */
    IS_OPEN = 1 << 15,    /* a collection whose length is not known */
    IS_MIXED = 1 << 16,   /* one of a collection's items, not all of which are tensors */
    IS_MODEL_CALL = 1 << 17,
    IS_UNGUARDED = 1 << 18, /* a model call with gradients on, which nothing may have turned off */
    IS_IN_EVAL = 1 << 19,   /* a model call after eval() */
    IS_GUARD = 1 << 20,     /* no_grad() and its kin */
    IS_LOAD = 1 << 21,      /* a checkpoint read onto the device */
    IS_WEIGHTS = 1 << 22,   /* it went to load_state_dict() */
    IS_BATCH_SIZE = 1 << 23,
    IS_DEFAULT = 1 << 24,  /* of an option of the command line */
    IS_RETAINED = 1 << 25, /* a backward pass left its graph whole */
    IS_ALIVE = 1 << 26,    /* at the crash */
    IS_LAYER = 1 << 27,    /* the result of any module, within a forward() too */
    IS_AT_CRASH = 1 << 28  /* made by a statement that the traceback quotes */
};

/* What became of the contents of a name or a collection, from the mildest up. */
enum ending { ENDING_NONE, ENDING_SOMETIMES, ENDING_BOUNDED, ENDING_ALWAYS };

/* Values that were each made from the one before, or the life of a collection. */
struct lineage {
    int tick;
    enum ending ending;
    const struct span *ended_in;
};

struct slot {
    struct str name; /* empty: an item of a list */
    struct value *value;
    struct lineage *lineage;
    bool is_argument; /* it still holds what the caller gave, or a truth that follows from that */
    bool is_global;   /* it stands for the name in an outer scope */
};

struct value {
    enum sort sort;
    unsigned traits;
    int tick;      /* 0: from before the job began */
    int loop_tick; /* of the innermost loop with whose rounds it changes */
    unsigned visit;
    const struct node *node; /* may be NULL */
    struct str text;         /* a literal's; for a batch size, see `label` */
    struct str label;        /* the names that a batch size goes by */
    struct span *span;
    const struct span *backward_in; /* NULL: no gradient is taken through it */
    struct value
        *owner; /* a function's or a scope's outer scope, an object's class, a part's model */
    struct value *self; /* a method's object, a class's latest one */
    struct lineage *lineage;
    LIST(struct value *) inputs;
    LIST(struct slot *) slots;
};

/* An expression, and what it gave. */
struct reading {
    const struct node *node;
    struct value *value;
};

/* A value put into a collection, or made from what its name held before. */
struct store {
    const struct node *node; /* the expression that is stored */
    const struct node *target;
    struct value *value;
    struct value *holder; /* the collection; or the earlier value, in a chain */
    const struct lineage *lineage;
    struct span *span;
    unsigned traits; /* of the value and all in it, at the time */
    size_t readings; /* how many there were by then */
    bool is_chain;
};

struct trail {
    struct arena *arena;
    LIST(struct value *) values;
    LIST(struct reading) readings;
    LIST(struct store) stores;
    LIST(struct span *) spans;
    struct span *crash; /* the innermost at the crash; NULL if the walk did not get there */
    const struct span *crash_loop; /* the innermost then that lies in no forward(); or NULL */
    int crash_tick;
    int steps; /* of work, against the limit */
    unsigned visit;
    bool is_partial; /* some code that could have run was not walked */
    bool guarded;    /* gradients were off at the crash */
    bool autocast;   /* it was on at the crash */
    bool checkpointing;
    bool uses_tensorflow; /* a script on the traceback imports it, and none imports torch */
};

/* Past this no further call is followed, except those of the traceback. */
enum { TRAIL_MAX_STEPS = 60000 };

static inline bool has(const struct value *value, unsigned traits)
{
    return (value->traits & traits) != 0;
}

/* Its own, and of what it holds those that pass on, IS_MODEL and IS_BUILT. */
unsigned traits_within(const struct value *value);
bool span_holds(const struct span *outer, const struct span *inner);
bool has_caller_out_of_sight(const struct span *span);
/* The call that the span is, or lies in. */
struct span *span_call(struct span *span);
/* The statement of `outer`'s own function that led to a node within `inner`; may be NULL. */
const struct node *span_statement(const struct span *outer, const struct span *inner,
                                  const struct node *node);

/* Calls `enter` for each value that can be reached, once. It says which ways to go on. */
enum ways { WAY_NONE, WAY_INPUTS = 1, WAY_SLOTS = 2, WAY_ITEMS = 4 };
typedef unsigned trail_visitor(struct value *value, void *context);
void trail_visit(struct trail *trail, struct value *start, trail_visitor *enter, void *context);
/* Whether the graph of `value` would hold that of `source`. */
bool trail_depends(struct trail *trail, struct value *value, const struct value *source);

/* What the expression gave, the last time among the first `readings`; or NULL. */
struct value *trail_value_of(const struct trail *trail, const struct node *node, size_t readings);

#endif
