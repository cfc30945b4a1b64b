#include "api/good.h"

#include "report/json/fit_json.h"

enum { MOST_GOOD_RUNS = 64 };

struct taking {
    struct arena *arena;
    const struct rules *rules;
    struct peers peers;
};

static void take_run(void *context, const cJSON *run)
{
    struct taking *taking = context;
    if (!word_is(json_string(run, "status"), "no-oom|growing|survived") ||
        taking->peers.list.count == MOST_GOOD_RUNS)
        return;
    struct profile *profile = arena_alloc(taking->arena, 1, sizeof *profile);
    *profile = profile_from_json(taking->arena, taking->rules, run);
    LIST_PUSH(taking->arena, taking->peers.list, profile);
}

struct peers good_runs_read(struct arena *arena, const struct batch_options *options,
                            struct pool *pool, struct report *report)
{
    struct taking taking = {arena, options->input.rules, {.is_named = true}};
    for (size_t i = 0; i < options->good.count; i++) {
        struct named_input input = {.name = options->good.items[i]};
        struct batch_options own = {
            .inputs = {&input, 1, 1}, .input = options->input, .code.is_off = true};
        own.input.excluded.count = 0; /* --exclude is for the other inputs */
        struct report *good = batch_run(&own, pool);
        size_t before = taking.peers.list.count;
        report_visit_runs(good, take_run, &taking);
        if (report_problem_count(good) > 0)
            report_take_problems(report, good);
        else if (taking.peers.list.count == before && before < MOST_GOOD_RUNS)
            report_add_problem(report, input.name,
                               "cannot serve for --good: it holds no run that fitted");
        report_free(good);
    }
    return taking.peers;
}
