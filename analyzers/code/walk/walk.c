/* Keeps the walk on the traceback: from each quoted statement to the next frame's function. */
#include "analyzers/code/walk/walker.h"

bool is_quoted(const struct walker *walker, const struct node *node)
{
    const struct site *site = walker->now->site;
    return site && walker->now->statement == site->statement &&
           node->script == site->statement->script;
}

static const struct site *next_site(const struct walker *walker)
{
    const struct site *site = walker->now->site;
    bool is_latest = site && (size_t)(site - walker->sites.items) + 1 == walker->sites_entered;
    return is_latest && walker->sites_entered < walker->sites.count ? site + 1 : NULL;
}

const struct site *site_reached_by(struct walker *walker, const struct call *call)
{
    const struct site *site = is_quoted(walker, call->node) ? next_site(walker) : NULL;
    if (!site || !site->function)
        return NULL;
    const struct value *callee = call->callee;
    struct str name = site->function->name;
    if (str_equal(call->name, name) || (callee && callee->node == site->function))
        return site;
    if (callee && callee->sort == SORT_CLASS)
        return str_is(name, "__init__") ? site : NULL;
    if (is_one_of(name, "forward|__call__"))
        return calls_model(walker, call) || (callee && callee->sort == SORT_OBJECT) ? site : NULL;
    /* Any other call that is not at hand may be the way there; the last one made is likeliest. */
    bool is_own = callee && callee->sort == SORT_FUNCTION;
    return !is_own && !is_one_of(call->name, "print|float|int|append|format") &&
                   !node_enclosing(call->node, NODE_CALL)
               ? site
               : NULL;
}

/* NULL if the walk has not come past the definition. */
static struct value *definition_of(struct walker *walker, const struct node *node)
{
    for (size_t i = walker->trail->values.count; i--;) {
        struct value *value = walker->trail->values.items[i];
        if (value->node == node &&
            (value->sort == SORT_CLASS || (value->sort == SORT_FUNCTION && !value->self)))
            return value;
    }
    return NULL;
}

static bool inherits(struct walker *walker, struct value *object, const struct node *method)
{
    const struct value *own =
        object && object->sort == SORT_OBJECT ? find_member(walker, object, method->name) : NULL;
    return own && own->node == method;
}

static struct value *object_for(struct walker *walker, struct value *class, const struct site *site,
                                const struct call *call)
{
    if (inherits(walker, call->receiver, site->function))
        return call->receiver->self ? call->receiver->self : call->receiver;
    if (inherits(walker, call->callee, site->function))
        return call->callee;
    if (class->self)
        return class->self;
    walker->importing++;
    struct value *object = instantiate(walker, class, &(struct call){0}, NULL);
    walker->importing--;
    return object;
}

static struct value *function_for(struct walker *walker, const struct site *site,
                                  const struct call *call)
{
    if (call->callee && call->callee->sort == SORT_FUNCTION && call->callee->node == site->function)
        return call->callee;
    struct value *top = run_script(walker, site->function->script, NULL);
    const struct value *defined = definition_of(walker, site->function);
    struct value *function = value_new(walker, SORT_FUNCTION, site->function);
    function->owner = defined ? defined->owner : top;
    if (defined && defined->inputs.count && !str_has(site->function->first->text, "staticmethod")) {
        function->inputs = defined->inputs;
        function->self = object_for(walker, defined->inputs.items[0], site, call);
    }
    return function;
}

/* Hydra reads a file, and passes it to the function that it decorates. */
static void pass_hydra_config(struct walker *walker, const struct node *function, struct call *call)
{
    for (const struct node *decorator = function->first->first; decorator;
         decorator = decorator->next) {
        struct str parts[2] = {{"", 0}, {"config", 6}};
        for (const struct node *argument = decorator->first;
             argument && str_starts(decorator->text, "hydra."); argument = argument->next) {
            int part = argument->kind == NODE_KEYWORD
                           ? str_choice(argument->name, "config_path|config_name")
                           : -1;
            if (part >= 0)
                parts[part] = argument->first->name;
        }
        struct value *config =
            !str_starts(decorator->text, "hydra.")
                ? NULL
                : load_config(walker, function,
                              str_of(arena_printf(walker->arena, "%.*s/%.*s%s", (int)parts[0].len,
                                                  parts[0].ptr, (int)parts[1].len, parts[1].ptr,
                                                  str_ends(parts[1], ".yaml") ? "" : ".yaml")));
        if (config)
            LIST_PUSH(walker->arena, call->arguments, (struct argument){str_of(""), config, NULL});
    }
}

/* A method that overrides a framework's is called with gradients as the framework sets them. */
static bool is_framework_method(struct walker *walker, const struct value *function)
{
    const struct value *class = function->inputs.count ? function->inputs.items[0] : NULL;
    for (int depth = 0; class && class->inputs.count && depth < 8; depth++) {
        class = resolve(walker, class->inputs.items[0]);
        if (class->sort != SORT_CLASS)
            return name_has(class->text,
                            "lightning|pl|trainer|callback|hook|engine|learner|runner|metric");
    }
    return false;
}

/* A library calls a model's step again and again, in a loop that is not at hand. */
static struct value *enter_from_library(struct walker *walker, const struct site *site,
                                        struct value *function)
{
    struct str name = site->function->name;
    enum gradients gradients = walker->gradients;
    struct span *outer = walker->span;
    struct call call = {0};
    bool is_framework = is_framework_method(walker, function);
    bool is_step = name_ends_with(name, "step") || is_one_of(name, "forward|compute_loss");
    if (is_framework && names_evaluation(name))
        walker->gradients = GRADIENTS_OFF;
    else if (is_framework || site->follows_unread)
        walker->gradients = MAX(gradients, GRADIENTS_UNSURE);
    bool is_trial = name_has(site->function->first->next->text, "trial");
    if (is_step || is_trial || site == walker->sites.items) {
        span_open(walker, NULL, true)->feeds_model = is_step;
        walker->span->tries = is_trial;
    }
    if (is_framework && is_step && !names_evaluation(name))
        note_gradients(walker, true);
    pass_hydra_config(walker, site->function, &call);
    struct value *result = call_function(walker, function, &call, site);
    walker->gradients = gradients;
    walker->span = outer;
    return result;
}

struct value *enter_site(struct walker *walker, const struct site *site, const struct call *call)
{
    walker->sites_entered++;
    if (!site->function)
        return run_script(walker, site->statement->script, site);
    if (call->callee && call->callee->sort == SORT_CLASS &&
        str_is(site->function->name, "__init__"))
        return instantiate(walker, call->callee, call, site);
    struct value *function = function_for(walker, site, call);
    bool is_direct = call->node && !site->follows_library &&
                     !(is_framework_method(walker, function) &&
                       !str_equal(call->name, site->function->name) && !calls_model(walker, call));
    if (is_direct || (call->node && call->arguments.count &&
                      (str_equal(call->name, site->function->name) || calls_model(walker, call))))
        return call_function(walker, function, call, site);
    return enter_from_library(walker, site, function);
}

static unsigned keep_alive(struct value *value, void *context)
{
    (void)context;
    value->traits |= IS_ALIVE;
    if (value->sort == SORT_FUNCTION || value->sort == SORT_CLASS)
        return WAY_NONE;
    return WAY_SLOTS | (has(value, IS_GRAPHED) ? WAY_INPUTS : 0);
}

static void note_crash(struct walker *walker)
{
    struct trail *trail = walker->trail;
    trail->crash = walker->span;
    trail->crash_tick = (int)trail->values.count;
    trail->guarded = walker->gradients == GRADIENTS_OFF;
    trail->autocast = walker->autocast;
    for (struct span *span = walker->span; span; span = span->parent) {
        span->at_crash = true;
        if (!trail->crash_loop && span->is_loop && !span->in_forward)
            trail->crash_loop = span;
        if (!span->is_loop && span->source)
            trail_visit(trail, span->source, keep_alive, NULL);
    }
}

void run_quoted_statement(struct walker *walker, const struct node *node,
                          void (*run)(struct walker *, const struct node *))
{
    walker->now->statement = node_statement(node);
    bool is_crash = is_quoted(walker, node) && !next_site(walker) && !walker->trail->crash;
    if (is_crash)
        note_crash(walker);
    run(walker, node);
    const struct site *missed =
        is_quoted(walker, node) &&
                (!node->next || node->next->kind == NODE_BLOCK || node == walker->now->statement)
            ? next_site(walker)
            : NULL;
    if (missed)
        enter_site(walker, missed, &(struct call){0});
}

static bool any_script_has(site_list sites, const char *words)
{
    for (size_t i = 0; i < sites.count; i++)
        if (str_has(sites.items[i].statement->script->text, words))
            return true;
    return false;
}

struct trail *walk_code(struct checkout *checkout, site_list sites)
{
    struct arena *arena = checkout->arena;
    struct activation outside = {0};
    struct walker walker = {arena, arena_alloc(arena, 1, sizeof(struct trail)), checkout, sites,
                            .now = &outside};
    walker.trail->arena = arena;
    walker.trail->uses_tensorflow =
        !any_script_has(sites, "torch") &&
        (any_script_has(sites, "tensorflow") || any_script_has(sites, "keras") ||
         any_script_has(sites, "jax"));
    span_open(&walker, NULL, false);
    outside.scope = value_new(&walker, SORT_SCOPE, NULL);
    walker.imports = value_new(&walker, SORT_SCOPE, NULL);
    walker.options = value_new(&walker, SORT_COLLECTION, NULL);
    enter_site(&walker, sites.items, &(struct call){0});
    return walker.trail;
}
