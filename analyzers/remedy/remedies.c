#include "analyzers/remedy/remedies.h"

#include <math.h>
#include <string.h>

#include "analyzers/fit/changes.h"
#include "analyzers/fit/outlook.h"
#include "analyzers/remedy/levers.h"

enum { MOST_LISTED = 6 };

#define LEAST_CHANCE 0.06
#define AIMED_MISS_SHARE 0.25
#define DOUBTED_SHARE 0.5
/* What is left of the chance of a remedy that frees too little by the figures, which may err. */
#define TOO_LITTLE_SHARE 0.25
/* Remedies for one cause tend to fail together, so one covers less of it than its chance. */
#define COVERED_SHARE 0.6
/* Where two remedies are close, the one for the cause that the report names goes first. */
#define NAMED_CAUSE_WEIGHT 1.25
/* Of a remedy for a fault in the code: the best fault, and any other that can fill a device. */
#define FIRST_FAULT_CHANCE 0.97
#define OTHER_FAULT_CHANCE 0.9
#define UNDOING_CHANCE 0.93

struct candidate {
    struct advice advice;
    double chances[CAUSE_COUNT];
    int points; /* its place among those ruled out */
};

typedef LIST(struct candidate) candidate_list;

static const struct choice *find_objection(const struct facts *facts, const struct remedy *remedy)
{
    for (size_t i = 0; i < remedy->never.count; i++)
        if (facts_satisfy(facts, remedy->never.items[i].when))
            return &remedy->never.items[i];
    return NULL;
}

static struct candidate take(candidate_list *candidates, size_t index)
{
    struct candidate *items = candidates->items;
    struct candidate taken = items[index];
    memmove(items + index, items + index + 1, (--candidates->count - index) * sizeof *items);
    return taken;
}

/* Python is of no use to someone who runs a server or an application. */
static struct choice choose_snippet(const struct facts *facts, const struct remedy *remedy)
{
    bool takes_python = !facts->no_code;
    for (size_t i = 0; i < remedy->snippets.count; i++) {
        struct choice snippet =
            facts_choose(facts, (struct choices){remedy->snippets.items + i, 1});
        snippet.language = snippet.language ? snippet.language : "python";
        if (snippet.text && (takes_python || strcmp(snippet.language, "python") != 0))
            return snippet;
    }
    return (struct choice){0};
}

/* A stack's own lever keeps its words, which hold the effective batch. */
static void word_as_undoing(const struct job *job, const struct change *change,
                            struct advice *advice)
{
    const struct dial_value *now = change->now;
    advice->why = arena_printf(job->arena, "%s fitted with %s %s", job->comparison.good->name,
                               now->name, change->good);
    if (advice->setting || word_is(now->dial->blames, "room") || word_is(now->dial->rule.id, "gpu"))
        return;
    advice->title =
        arena_printf(job->arena, "Take %s from %s back to %s", now->name, now->value, change->good);
    advice->snippet = arena_printf(job->arena, "%s = %s", now->name, change->good);
    advice->language = "text";
    advice->setting = now->name;
    advice->stated = now->at;
    advice->frees = NULL;
    advice->frees_bytes = (struct figure){0};
}

static struct advice word_advice(const struct job *job, const struct remedy *remedy,
                                 const struct lever *lever)
{
    const struct facts *facts = &job->facts;
    struct choice snippet = choose_snippet(facts, remedy);
    const char *title = facts_choose(facts, remedy->title).text;
    struct advice advice = {
        .id = remedy->rule.id,
        .title = title ? title : remedy->name,
        .why = facts_choose(facts, remedy->why).text,
        .frees = facts_choose(facts, remedy->frees).text,
        .cost = facts_choose(facts, remedy->cost).text,
        .snippet = snippet.text,
        .language = snippet.language,
        .link = remedy->link,
    };
    if (lever)
        lever_spell(job, lever, &advice);
    if (job->run)
        outlook_judge(job, remedy, &advice);
    const struct change *change = change_undone_by(job, remedy->rule.id);
    if (change && change->now->dial->remedy)
        word_as_undoing(job, change, &advice);
    return advice;
}

static int count_holding(const struct facts *facts, struct choices choices, int *points)
{
    int count = 0;
    for (size_t i = 0; i < choices.count; i++) {
        bool holds = facts_satisfy(facts, choices.items[i].when);
        count += holds;
        *points += holds ? choices.items[i].points : 0;
    }
    return count;
}

/* The failed request was not the peak, so freeing just the shortfall is seldom enough. */
static double share_if_enough(const struct facts *facts, const struct remedy *remedy)
{
    double cover =
        facts_number(facts, str_of(remedy->frees_at_most)) / (double)facts->shortfall.bytes;
    if (isnan(cover) || facts->shortfall.bytes <= 0)
        return 1;
    return TOO_LITTLE_SHARE + (1 - TOO_LITTLE_SHARE) * curve_at(cover, 0.5, 1.5);
}

static void estimate_chances(const struct job *job, const struct remedy *remedy,
                             struct candidate *candidate)
{
    const struct facts *facts = &job->facts;
    int points = 0;
    bool aimed = count_holding(facts, remedy->aims, &points) > 0;
    int doubts = count_holding(facts, remedy->doubts, &points);
    count_holding(facts, remedy->boosts, &points);
    /* Someone who drives a stack by its settings seldom has a loop to edit. */
    doubts += job->stack && job->stack->joins && !word_is(job->stack->language, "python") &&
              !candidate->advice.setting && word_is(candidate->advice.language, "python");
    double share = pow(DOUBTED_SHARE, doubts) * share_if_enough(facts, remedy);
    const struct fault *fault = job_fault_for(job, remedy->rule.id);
    double least = !fault || !fault->is_heavy        ? 0
                   : fault == job->code.faults.items ? FIRST_FAULT_CHANCE
                                                     : OTHER_FAULT_CHANCE;
    bool undoes = change_undone_by(job, remedy->rule.id) != NULL;
    if (candidate->advice.enough == ENOUGH_NOT_ALONE)
        share *= TOO_LITTLE_SHARE;
    aimed |= candidate->advice.enough == ENOUGH_YES && job->facts.floor_exceeds;
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        double miss = (1 - remedy->helps[cause] / 100) * (aimed ? AIMED_MISS_SHARE : 1);
        candidate->chances[cause] =
            remedy->helps[cause] > 0 ? fmax((1 - miss) * share + points / 100.0, least) : 0;
        if (undoes && cause != CAUSE_OTHER_PROCESS && cause != CAUSE_LEAK)
            candidate->chances[cause] = fmax(candidate->chances[cause], UNDOING_CHANCE);
    }
}

static void sort_out(const struct job *job, const struct remedy *remedy, candidate_list *open,
                     candidate_list *barred)
{
    const struct facts *facts = &job->facts;
    const struct choice *objection = find_objection(facts, remedy);
    const struct lever *lever = lever_for(job, remedy->rule.id);
    const char *spent = lever ? lever_objection(job, lever) : NULL;
    if (objection || spent) {
        const char *why = !objection        ? spent
                          : objection->text ? facts_fill(facts, objection->text)
                                            : NULL;
        if (why)
            LIST_PUSH(facts->arena, *barred,
                      (struct candidate){
                          .advice = {.id = remedy->rule.id, .title = remedy->name, .why = why},
                          .points = objection ? objection->points : 0});
        return;
    }
    struct candidate candidate = {.advice = word_advice(job, remedy, lever)};
    estimate_chances(job, remedy, &candidate);
    if (candidate.advice.snippet)
        LIST_PUSH(facts->arena, *open, candidate);
}

static double worth(const struct candidate *candidate, const double probabilities[CAUSE_COUNT])
{
    double sum = 0;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        sum += probabilities[cause] * candidate->chances[cause];
    return sum;
}

/* Each later place goes to what the earlier ones leave uncured. */
static void list_offered(const struct facts *facts, candidate_list *open,
                         const double probabilities[CAUSE_COUNT], struct advice_list *offered)
{
    double left[CAUSE_COUNT];
    memcpy(left, probabilities, sizeof left);
    int likeliest = 0;
    for (int cause = 1; cause < CAUSE_COUNT; cause++)
        likeliest = left[cause] > left[likeliest] ? cause : likeliest;
    left[likeliest] *= NAMED_CAUSE_WEIGHT;
    while (open->count && offered->list.count < MOST_LISTED) {
        size_t best = 0;
        for (size_t i = 1; i < open->count; i++)
            best = worth(&open->items[i], left) > worth(&open->items[best], left) ? i : best;
        struct candidate chosen = take(open, best);
        if (worth(&chosen, probabilities) < LEAST_CHANCE)
            continue;
        LIST_PUSH(facts->arena, offered->list, chosen.advice);
        left[likeliest] /= offered->list.count == 1 ? NAMED_CAUSE_WEIGHT : 1;
        for (int cause = 0; cause < CAUSE_COUNT; cause++)
            left[cause] *= 1 - COVERED_SHARE * fmin(chosen.chances[cause], 1);
    }
}

static void list_barred(const struct facts *facts, candidate_list *barred,
                        struct advice_list *ruled_out)
{
    while (barred->count && ruled_out->list.count < MOST_LISTED) {
        size_t best = 0;
        for (size_t i = 1; i < barred->count; i++)
            best = barred->items[i].points > barred->items[best].points ? i : best;
        struct candidate chosen = take(barred, best);
        LIST_PUSH(facts->arena, ruled_out->list, chosen.advice);
    }
}

void remedies_rank(const struct job *job, const double probabilities[CAUSE_COUNT],
                   struct advice_list *offered, struct advice_list *ruled_out)
{
    candidate_list open = {0};
    candidate_list barred = {0};
    for (size_t i = 0; i < rules_count(job->rules, SECTION_REMEDIES); i++) {
        const struct remedy *remedy = rules_at(job->rules, SECTION_REMEDIES, i);
        if (facts_satisfy(&job->facts, remedy->needs) || job_fault_for(job, remedy->rule.id) ||
            change_undone_by(job, remedy->rule.id))
            sort_out(job, remedy, &open, &barred);
    }
    list_offered(&job->facts, &open, probabilities, offered);
    if (ruled_out)
        list_barred(&job->facts, &barred, ruled_out);
}
