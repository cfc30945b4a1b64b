/* Private to this folder: the state of a walk, and its steps. No step gives NULL unless it says so.
 */
#ifndef WHYOOM_ANALYZERS_CODE_WALK_WALKER_H
#define WHYOOM_ANALYZERS_CODE_WALK_WALKER_H

#include "analyzers/code/trail/names.h"
#include "analyzers/code/walk/walk.h"

enum gradients { GRADIENTS_ON, GRADIENTS_UNSURE, GRADIENTS_OFF };

/* One call in progress. */
struct activation {
    struct value *scope;
    struct value *function; /* NULL at the top of a script */
    struct value *self;     /* or NULL */
    struct value *result;   /* NULL until it returns or yields */
    const struct site *site;
    const struct node *statement;
    int branches; /* that were open as it began */
    bool has_returned;
};

struct change {
    struct slot *slot;
    struct slot before;
};

struct module {
    const struct script *script;
    struct value *scope;
};

struct walker {
    struct arena *arena;
    struct trail *trail;
    struct checkout *checkout;
    site_list sites;
    size_t sites_entered;
    struct activation *now;
    struct span *span;
    LIST(struct change) changes; /* to slots, for a branch to take back */
    LIST(struct module) modules;
    struct value *imports; /* what each dotted name turned out to be */
    struct value *options; /* the defaults that argparse was given */
    LIST(struct value *) hooks;
    enum gradients gradients;
    int branches;
    int depth;
    int calls;
    int forwards;
    int importing;
    bool autocast;
    bool in_eval;
    bool may_be_guarded; /* gradients were handled in a way that the walk cannot follow */
};

struct argument {
    struct str name; /* empty: by position */
    struct value *value;
    const struct node *node; /* may be NULL */
};

struct call {
    const struct node *node;
    struct str name;        /* of the function or the method */
    struct value *callee;   /* NULL: a method that is not known */
    struct value *receiver; /* NULL: it is no method */
    LIST(struct argument) arguments;
};

/* values.c */
struct value *value_new(struct walker *walker, enum sort sort, const struct node *node);
/* Records the input without taking on its traits. */
void value_link(struct walker *walker, struct value *value, struct value *input);
void value_absorb(struct walker *walker, struct value *value, struct value *input);
struct value *value_from(struct walker *walker, const struct node *node, struct value *input);
struct value *value_cut(struct walker *walker, const struct node *node, struct value *input);
struct value *value_list(struct walker *walker, const struct node *node, struct value *item);
/* Of two that a name may hold. Either may be NULL. */
struct value *value_choose(struct value *a, struct value *b);
struct value *value_item(struct walker *walker, const struct node *node, struct value *collection);
struct slot *slot_add(struct walker *walker, struct value *holder, struct str name,
                      struct value *value);
/* NULL if there is none. */
struct slot *slot_find(struct walker *walker, const struct value *holder, struct str name);
/* One that is missing is taken to be as old as its holder. */
struct slot *slot_need(struct walker *walker, const struct node *node, struct value *holder,
                       struct str name);
/* NULL outside any. */
const struct span *innermost_loop(const struct walker *walker);
/* It is another in each round of the loops that are running. */
void value_is_drawn(const struct walker *walker, struct value *value);
/* A name may show that a part of a model's result is a loss, or no tensor at all. */
struct value *value_as_named(struct value *part, struct str name);
struct span *span_open(struct walker *walker, const struct node *node, bool is_loop);
void note_gradients(struct walker *walker, bool trains);
void note_release(struct walker *walker);

/* assign.c */
void assign(struct walker *walker, const struct node *target, struct value *value,
            const struct node *stored);
void assign_statement(struct walker *walker, const struct node *node);
void delete_target(struct walker *walker, const struct node *target);
void pile_up(struct walker *walker, struct value *holder, struct argument item,
             const struct node *target);
void end_lineage(struct walker *walker, struct lineage *lineage, enum ending if_conditional);
void name_value(struct walker *walker, struct value *value, struct str name);

/* evaluate.c */
struct value *evaluate(struct walker *walker, const struct node *node);
/* NULL if the name is not bound. */
struct slot *look_up(struct walker *walker, struct value *scope, struct str name);
/* The same for a member of an object, a class or a module. */
struct value *find_member(struct walker *walker, struct value *holder, struct str name);

/* flow.c */
void run_block(struct walker *walker, const struct node *block);
struct span *loop_begin(struct walker *walker, const struct node *loop);
/* 1, 0, or -1 if it is not known. */
int truth_of(struct walker *walker, const struct node *condition);

/* calls.c */
struct value *evaluate_call(struct walker *walker, const struct node *node);
struct value *call_function(struct walker *walker, struct value *function, const struct call *call,
                            const struct site *site);
/* NULL unless it is an object of the job's own that has this method. */
struct value *call_member(struct walker *walker, struct value *object, const char *name,
                          const struct call *call);
struct value *instantiate(struct walker *walker, struct value *class, const struct call *call,
                          const struct site *site);
/* By its name, or else its position; NULL if it is not given. */
const struct argument *argument_of(const struct call *call, size_t position, const char *name);
struct value *call_result(struct walker *walker, const struct call *call, bool passes_traits);

/* walk.c */
/* The next site if this call leads there, or NULL. */
const struct site *site_reached_by(struct walker *walker, const struct call *call);
struct value *enter_site(struct walker *walker, const struct site *site, const struct call *call);
void run_quoted_statement(struct walker *walker, const struct node *node,
                          void (*run)(struct walker *, const struct node *));
bool is_quoted(const struct walker *walker, const struct node *node);

/* imports.c */
struct value *run_script(struct walker *walker, const struct script *script,
                         const struct site *site);
void import_statement(struct walker *walker, const struct node *node);
/* What an import names, if that is at hand. Any other value is given back. */
struct value *resolve(struct walker *walker, struct value *value);
/* Of an import or a package. NULL for a plain module. */
struct value *import_member(struct walker *walker, const struct value *import, struct str name);

/* What libraries do. Each gives NULL for a call that is not its own. */
struct value *call_on_model(struct walker *walker, const struct call *call);
struct value *call_on_gradients(struct walker *walker, const struct call *call);
struct value *call_on_collection(struct walker *walker, const struct call *call);
struct value *call_on_settings(struct walker *walker, const struct call *call);
struct value *call_on_tensor(struct walker *walker, const struct call *call);

/* models.c */
bool calls_model(const struct walker *walker, const struct call *call);
struct value *run_model(struct walker *walker, const struct call *call, const struct site *site);
struct value *parameters_of(struct walker *walker, const struct node *node, struct value *model);
void freeze(struct walker *walker, struct value *part);

/* settings.c */
/* NULL if no such file is at hand. */
struct value *load_config(struct walker *walker, const struct node *from, struct str path);
/* Whether the callee is a name that was imported from one of these packages. */
bool is_from(const struct call *call, const char *packages);

#endif
