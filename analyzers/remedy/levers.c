#include "analyzers/remedy/levers.h"

#include <inttypes.h>
#include <string.h>

#include "analyzers/fit/changes.h"
#include "analyzers/job/setup.h"
#include "analyzers/job/stack.h"
#include "rules/loader/stack_keys.h"

static bool has_frame(const struct job *job, struct frame_rule wanted)
{
    for (size_t i = 0; i < job->failure.frames.count; i++)
        if (frame_matches(&wanted, &job->failure.frames.items[i]))
            return true;
    return false;
}

static bool is_shown(const struct job *job, const struct stack_rule *stack)
{
    return (stack->files.count && has_frame(job, (struct frame_rule){.files = stack->files})) ||
           facts_text(&job->facts, str_of(stack_sign_name(job->arena, stack))) ||
           (stack->when && facts_satisfy(&job->facts, stack->when));
}

static const char *stated_value(const struct job *job, const char *setting)
{
    return facts_text(&job->facts, str_of(stack_key_name(job->arena, setting)));
}

static bool applies(const struct job *job, const struct lever *lever)
{
    const char *with = lever->with ? stated_value(job, lever->with) : NULL;
    return facts_satisfy(&job->facts, lever->when) &&
           (!lever->functions.count ||
            has_frame(job, (struct frame_rule){.functions = lever->functions})) &&
           (!lever->with || (with && !str_is_nocase(str_of(with), "false")));
}

const struct lever *lever_for(const struct job *job, const char *remedy_id)
{
    for (size_t i = 0; job->stack && i < job->stack->levers.count; i++) {
        const struct lever *lever = &job->stack->levers.items[i];
        if (same_name(lever->remedy, remedy_id) && applies(job, lever))
            return lever;
    }
    return NULL;
}

/* Where a stack has the same key in many groups, a fact may have come from any of them. */
static const char *value_of(const struct job *job, const struct lever *lever)
{
    const char *value = stated_value(job, lever->setting);
    bool trusts_fact = lever->fact && !strchr(lever->setting, '.');
    return value || !trusts_fact ? value : facts_text(&job->facts, str_of(lever->fact));
}

/* A default of a number to halve is no evidence: nearly everyone sets those. */
static const char *value_or_default(const struct job *job, const struct lever *lever)
{
    const char *value = value_of(job, lever);
    return value || !lever->to ? value : lever->usual;
}

void levers_find_stack(struct job *job)
{
    for (size_t i = 0; !job->stack && i < rules_count(job->rules, SECTION_STACKS); i++) {
        const struct stack_rule *stack = rules_at(job->rules, SECTION_STACKS, i);
        job->stack = is_shown(job, stack) ? stack : NULL;
    }
    if (!job->stack)
        return;
    job->facts.toolkit = job->stack->rule.id;
    facts_state_words(&job->facts, WITNESS_FRAME, job->stack->facts);
    for (size_t i = 0; i < job->stack->levers.count; i++) {
        const struct lever *lever = &job->stack->levers.items[i];
        const char *value = lever->fact && lever == lever_for(job, lever->remedy)
                                ? value_or_default(job, lever)
                                : NULL;
        if (value)
            facts_state(&job->facts, WITNESS_MESSAGE, lever->fact, value);
    }
}

const char *lever_objection(const struct job *job, const struct lever *lever)
{
    const char *value = value_or_default(job, lever);
    const char *end = !lever->to ? "1" : lever->to[0] ? lever->to : "true";
    if (!value || !str_is_nocase(str_of(value), end))
        return NULL;
    return arena_printf(job->arena, "%s is already %s%s", lever->setting, value,
                        value_of(job, lever) ? "" : ", unless you changed it");
}

static void cite_setting(const struct job *job, const char *name, struct advice *advice)
{
    for (size_t s = 0; s < job->run->source_count; s++) {
        const struct evidence *source = job->run->sources[s];
        size_t place = 0;
        for (const struct setting *setting;
             (setting = setup_next_setting(job->run, source, &place));) {
            if (strcmp(setting->name, name) != 0 || advice->at.file ||
                !str_is(str_of(facts_text(&job->facts, str_of(name))), setting->value))
                continue;
            advice->stated = setting->at;
            if (source->kind == SOURCE_CONFIG)
                advice->at = (struct code_place){"", setting->at.source, setting->at.line};
        }
    }
}

static int64_t count_in(const char *text)
{
    int64_t count = 0;
    return str_to_int(str_of(text), &count) ? MIN(count, INT32_MAX) : 0;
}

/* `remark` may be NULL. */
static void add_line(struct buf *lines, const struct job *job, const char *setting,
                     const char *value, const char *remark)
{
    buf_printf(lines, "%s%s%s%s", lines->len ? "\n" : "", setting, *value ? job->stack->joins : "",
               value);
    if (remark)
        buf_printf(lines, "  # %s", remark);
}

static void spell_halving(const struct job *job, const struct lever *lever, struct buf *lines,
                          struct advice *advice)
{
    int64_t now = count_in(value_of(job, lever));
    bool is_batch =
        word_is(lever->fact, "batch") && job->facts.next_batch && now == job->facts.batch;
    int64_t next = is_batch ? job->facts.next_batch : now / 2;
    int64_t fitted = change_good_count(job, lever->remedy);
    next = fitted && fitted < now ? fitted : next;
    if (next == 0) {
        advice->title = arena_printf(job->arena, "Halve %s", lever->setting);
        add_line(lines, job, lever->setting, "N",
                 lever->usual
                     ? arena_printf(job->arena, "half of yours; the default is %s", lever->usual)
                     : "half of yours");
    } else {
        advice->title = arena_printf(job->arena, "Lower %s from %" PRId64 " to %" PRId64,
                                     lever->setting, now, next);
        add_line(lines, job, lever->setting, arena_printf(job->arena, "%" PRId64, next), NULL);
    }
    if (!lever->partner)
        return;
    int64_t steps = count_in(stated_value(job, lever->partner));
    steps = steps ? steps : MIN(job->facts.accumulation, INT32_MAX);
    if (steps && next)
        add_line(lines, job, lever->partner,
                 arena_printf(job->arena, "%" PRId64, steps * ((now + next - 1) / next)), NULL);
    else
        add_line(lines, job, lever->partner, "M", "raised as much, to keep the effective batch");
}

static void spell_value(const struct job *job, const struct lever *lever, struct buf *lines,
                        struct advice *advice)
{
    const char *now = value_of(job, lever);
    int64_t count = MAX(count_in(value_or_default(job, lever)), 1);
    const char *next = strcmp(lever->to, "twice") == 0
                           ? arena_printf(job->arena, "%" PRId64, 2 * count)
                           : facts_fill(&job->facts, lever->to);
    if (now && next && *next)
        advice->title =
            arena_printf(job->arena, "Change %s from %s to %s", lever->setting, now, next);
    add_line(lines, job, lever->setting, next ? next : "X",
             next                                  ? NULL
             : word_is(job->facts.budget, "raise") ? "a little above yours"
                                                   : "a little below yours");
}

void lever_spell(const struct job *job, const struct lever *lever, struct advice *advice)
{
    advice->setting = lever->setting;
    cite_setting(job, stack_key_name(job->arena, lever->setting), advice);
    if (!advice->stated.source && lever->fact && value_of(job, lever))
        cite_setting(job, lever->fact, advice);
    if (lever->note)
        advice->why = advice->why ? arena_printf(job->arena, "%s. %s", advice->why, lever->note)
                                  : lever->note;
    if (!job->stack->joins)
        return;
    struct buf lines = {0};
    (lever->to ? spell_value : spell_halving)(job, lever, &lines, advice);
    if (lever->also)
        buf_printf(&lines, "\n%s", lever->also);
    advice->snippet = arena_copy(job->arena, buf_str(&lines));
    advice->language = job->stack->language ? job->stack->language : "sh";
    buf_free(&lines);
}
