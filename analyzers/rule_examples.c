#include "analyzers/rule_examples.h"

#include <stdlib.h>
#include <string.h>

#include "analyzers/job/setup.h"
#include "analyzers/job/stack.h"
#include "analyzers/remedy/remedies.h"
#include "parser/format.h"
#include "parser/log/message/message.h"
#include "parser/log/message/traceback_frames.h"
#include "rules/loader/schema.h"

enum trial {
    TRIAL_APPLIES,
    TRIAL_DOES_NOT,
    TRIAL_UNFIT,
    TRIAL_OUTDONE /* it would apply, but another wording wins */
};

struct example {
    const struct rules *rules;
    const void *rule; /* of its section's own type */
    const char *text;
    struct arena *arena;
};

static enum trial trial_of(bool applies)
{
    return applies ? TRIAL_APPLIES : TRIAL_DOES_NOT;
}

static struct evidence *parse_example(const struct rules *rules, const char *text)
{
    struct evidence *evidence = evidence_new("example");
    struct stream *stream = stream_from_memory(str_of(text), SIZE_MAX);
    const struct format *format = format_detect(stream);
    if (format)
        format_parse(format, rules, stream, evidence);
    stream_close(stream);
    return evidence;
}

static bool wording_wins(struct example example, bool is_alone)
{
    struct triggers triggers = {0};
    hit_list hits = {0};
    triggers_build(&triggers, example.arena, example.rules);
    literals_scan(literals_new(example.arena, triggers.texts.items, triggers.texts.count),
                  LITERALS_FASTEST, str_of(example.text), &hits);
    size_t kept = 0;
    for (size_t i = 0; i < hits.count; i++) {
        const struct trigger *trigger = &triggers.list.items[hits.items[i].id];
        if (trigger->kind >= TRIGGER_WORDING &&
            (!is_alone ||
             rules_at(example.rules, SECTION_WORDINGS, trigger->owner) == example.rule))
            hits.items[kept++] = hits.items[i];
    }
    hits.count = kept;
    struct message_reader reader = {example.rules, &triggers, example.arena, str_of(example.text),
                                    .hits = {hits.items, hits.count}};
    bool applies = false;
    size_t read_to = 0;
    for (size_t i = 0; i < hits.count; i++) {
        struct message message;
        const struct hit *hit = &hits.items[i];
        if (hit->offset >= read_to && message_read(&reader, hit, &message)) {
            applies |= message.wording == example.rule;
            read_to = message.end;
        }
    }
    free(hits.items);
    return applies;
}

static enum trial try_wording(struct example example)
{
    if (wording_wins(example, false))
        return TRIAL_APPLIES;
    return wording_wins(example, true) ? TRIAL_OUTDONE : TRIAL_DOES_NOT;
}

static enum trial try_frame_rule(struct example example)
{
    struct failure failure = {0};
    frames_read(str_of(example.text), example.arena, &failure);
    return failure.frames.count == 1
               ? trial_of(frame_matches(example.rule, &failure.frames.items[0]))
               : TRIAL_UNFIT;
}

/* A gauge to ignore applies if it keeps repeated prints of the line from becoming a series. */
static enum trial try_gauge(struct example example)
{
    const struct gauge *gauge = example.rule;
    const char *label = gauge->label ? gauge->label : gauge->rule.id;
    const char *log =
        arena_printf(example.arena, "%s\n%s\n%s\n", example.text, example.text, example.text);
    struct evidence *evidence = parse_example(example.rules, log);
    bool applies = gauge->ignore && evidence->series.count == 0;
    for (size_t i = 0; !gauge->ignore && i < evidence->series.count; i++)
        applies |= strcmp(evidence->series.items[i]->label, label) == 0 &&
                   evidence->series.items[i]->quantity == gauge->quantity &&
                   evidence->series.items[i]->window == gauge->window &&
                   !evidence->series.items[i]->unit_guessed &&
                   regex_test(gauge->pattern, str_from(str_of(example.text),
                                                       str_find(str_of(example.text), "\n") + 1));
    evidence_free(evidence);
    return trial_of(applies);
}

static enum trial try_setting(struct example example)
{
    const struct setting_rule *setting = example.rule;
    struct evidence *evidence = parse_example(example.rules, example.text);
    bool applies =
        evidence_setting(evidence, setting->name ? setting->name : setting->rule.id) != NULL;
    evidence_free(evidence);
    return trial_of(applies);
}

static enum trial try_card(struct example example)
{
    return trial_of(regex_test(((const struct card *)example.rule)->pattern, str_of(example.text)));
}

static enum trial try_layout(struct example example)
{
    const struct layout *layout = example.rule;
    struct str path = str_of(example.text);
    return trial_of(layout_may_fit(layout, path) && regex_test(layout->path, path));
}

/* The example is a list of facts, one of them the cause. */
static enum trial try_remedy(struct example example)
{
    struct facts facts = {.arena = example.arena};
    struct rules alone = *example.rules;
    struct rule *only = (struct rule *)example.rule;
    struct advice_list offered = {0};
    double weights[CAUSE_COUNT] = {0};
    alone.sections[SECTION_REMEDIES].items = &only;
    alone.sections[SECTION_REMEDIES].count = 1;
    facts_state_words(&facts, WITNESS_MESSAGE, example.text);
    setup_infer(&facts, &alone, (struct figure){0});
    int cause = str_index(str_of(facts.cause), cause_names, CAUSE_COUNT);
    if (cause < 0)
        return TRIAL_UNFIT;
    weights[cause] = 1;
    remedies_rank(&(struct job){.rules = &alone, .facts = facts}, weights, &offered, NULL);
    return trial_of(offered.list.count == 1);
}

static enum trial try_evidence(struct example example)
{
    const struct evidence_rule *evidence = example.rule;
    struct facts facts = {.arena = example.arena};
    facts_state_words(&facts, WITNESS_MESSAGE, example.text);
    return trial_of(facts_satisfy(&facts, evidence->when) &&
                    facts_strength(&facts, evidence->curves) > 0);
}

static const struct {
    enum trial (*run)(struct example example);
    const char *unfit; /* what is wrong with an example that cannot be run */
} trials[SECTION_COUNT] = {
    [SECTION_WORDINGS] = {try_wording, NULL},
    [SECTION_FRAMES] = {try_frame_rule, "must be one frame of a traceback"},
    [SECTION_GAUGES] = {try_gauge, NULL},
    [SECTION_SETTINGS] = {try_setting, NULL},
    [SECTION_CARDS] = {try_card, NULL},
    [SECTION_REMEDIES] = {try_remedy, "must name a cause, as in cause=leak"},
    [SECTION_EVIDENCE] = {try_evidence, NULL},
    [SECTION_LAYOUTS] = {try_layout, NULL},
};

static bool examples_give(const struct rules *rules, enum section section, const struct rule *rule,
                          enum trial wanted, struct buf *error)
{
    static const char *const faults[] = {"the rule applies to it", "the rule does not apply to it"};
    struct strings examples = wanted == TRIAL_APPLIES ? rule->match : rule->no_match;
    for (size_t i = 0; trials[section].run && i < examples.count; i++) {
        struct arena arena = {0};
        enum trial result =
            trials[section].run((struct example){rules, rule, examples.items[i], &arena});
        arena_free(&arena);
        /* A site's file must go on loading when a release learns the same message. */
        if (result == TRIAL_OUTDONE)
            result = rule->examples_file ? wanted : TRIAL_DOES_NOT;
        if (result != wanted) {
            buf_printf(error, "%s (%s), \"%s\"[%zu]: %s", section_schemas[section].name, rule->id,
                       wanted == TRIAL_APPLIES ? "match" : "no_match", i,
                       result == TRIAL_UNFIT ? trials[section].unfit : faults[result]);
            return false;
        }
    }
    return true;
}

bool rule_examples_hold(const struct rules *rules, enum section section, const struct rule *rule,
                        struct buf *error)
{
    return examples_give(rules, section, rule, TRIAL_APPLIES, error) &&
           examples_give(rules, section, rule, TRIAL_DOES_NOT, error);
}

bool site_examples_hold(const struct rules *rules, struct buf *error)
{
    struct buf fault = {0};
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        for (size_t i = 0; i < rules_count(rules, section); i++) {
            const struct rule *rule = rules_at(rules, section, i);
            if (rule->examples_file && !rule_examples_hold(rules, section, rule, &fault)) {
                buf_printf(error, "%s: %s", rule->examples_file, fault.ptr);
                buf_free(&fault);
                return false;
            }
        }
    }
    return true;
}
