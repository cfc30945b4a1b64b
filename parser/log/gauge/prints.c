#include "parser/log/gauge/prints.h"

#include <string.h>

#include "parser/log/text/prefix.h"

enum { ROW_BYTES = 48, RANK_WITHIN_BYTES = 96 };

/* From a launcher's prefix, or from words such as "[Rank 3]" and "rank=3". Empty if there is none.
 */
static struct str rank_digits(struct str line)
{
    struct str head = str_slice(line, 0, RANK_WITHIN_BYTES);
    size_t at = str_find(head, "ank");
    if (at == STR_NOT_FOUND)
        return prefix_peel(line).rank_digits;
    struct str digits = str_slice(head, at + strlen("ank"), at + strlen("ank: 12345"));
    while (digits.len && strchr(" :=", digits.ptr[0]))
        digits = str_from(digits, 1);
    return str_slice(digits, 0, str_skip_digits(digits, 0));
}

const struct gauge *prints_rule_of(const struct prints *prints, struct hit hit)
{
    const struct trigger *trigger = &prints->triggers->list.items[hit.id];
    return trigger->kind == TRIGGER_GAUGE ? rules_at(prints->rules, SECTION_GAUGES, trigger->owner)
                                          : NULL;
}

static bool names_swept_setting(const struct gauge_line *line)
{
    static struct regex sweep = {.options = REGEX_NOCASE,
                                 .pattern = "^(?!.*(?:step|iter|epoch)).{0,200}?\\b(?:layer|block|"
                                            "conv|stage|shard|batch.?size|seq.?len[a-z]*)"
                                            "[ =:#]*\\d"};
    return regex_test(&sweep, line->text);
}

static void make_plan(struct prints *prints, const struct gauge_line *line,
                      const struct numbers *numbers, struct gauge_plan *plan)
{
    bool by_rule = false;
    plan->shape = numbers->shape;
    plan->count = 0;
    for (size_t i = 0; i < line->hits.count; i++) {
        const struct gauge *rule = prints_rule_of(prints, line->hits.items[i]);
        for (size_t earlier = 0; rule && earlier < i; earlier++)
            rule = rule == prints_rule_of(prints, line->hits.items[earlier]) ? NULL : rule;
        if (rule && !rule->in_rows)
            by_rule |= gauge_plan_by_rule(plan, rule, numbers);
    }
    if (!by_rule)
        gauge_plan_by_words(plan, numbers);
    plan->swept = !by_rule && plan->count && names_swept_setting(line);
}

static struct channels *channels_for(const struct prints *prints, const struct gauge_plan *plan)
{
    return plan->swept ? prints->swept_channels : prints->channels;
}

/* The slot for a shape. If it held another, it is emptied. */
static struct known_shape *slot_for(struct prints *prints, uint64_t shape)
{
    struct known_shape **slot = &prints->shapes[shape % PLAN_SLOTS];
    if (!*slot)
        *slot = arena_alloc(prints->scratch, 1, sizeof **slot);
    else if ((*slot)->plan.shape != shape)
        **slot = (struct known_shape){0};
    return *slot;
}

/* NULL if it is not known. */
static const struct known_shape *shape_of(const struct prints *prints,
                                          const struct print_layout *layout)
{
    const struct known_shape *known = prints->shapes[layout->shape % PLAN_SLOTS];
    if (!known || known->plan.shape != layout->shape)
        known = layout->own_shape;
    return known && known->plan.shape == layout->shape ? known : NULL;
}

bool prints_can_replay(const struct prints *prints, const struct print_layout *layout)
{
    if (layout->print_count != 1)
        return layout->print_count == 0;
    const struct known_shape *shape = shape_of(prints, layout);
    return shape && shape->has_rank == layout->has_rank &&
           shape->is_row == (layout->row == ROW_FITS);
}

void prints_replay(struct prints *prints, struct print_layout *layout, const char *line,
                   int64_t number, int64_t steps)
{
    const struct known_shape *shape = shape_of(prints, layout);
    if (shape == layout->own_shape)
        *slot_for(prints, layout->shape) = *shape;
    layout->numbers.text.ptr = line + layout->numbers_at;
    channels_add(
        channels_for(prints, &shape->plan), &shape->plan, &layout->numbers,
        (struct sample_place){number, steps, rank_of_digits(line_part_in(line, layout->rank))});
}

static void keep_decision(struct print_layout *layout, const struct known_shape *shape)
{
    if (layout->own_shape)
        *layout->own_shape = *shape;
}

static void read_shape(struct prints *prints, const struct gauge_line *line,
                       const struct known_shape *shape, const struct numbers *numbers,
                       struct str rank)
{
    struct print_layout *layout = line->layout;
    /* In another log, the same shape may have readings. */
    if (shape->plan.count == 0 && !layout->own_shape)
        return;
    channels_add(channels_for(prints, &shape->plan), &shape->plan, numbers,
                 (struct sample_place){line->number, line->steps, rank_of_digits(rank)});
    layout->print_count++;
    layout->shape = shape->plan.shape;
    layout->has_rank = shape->has_rank;
    layout->numbers = *numbers;
    layout->numbers_at = (size_t)(numbers->text.ptr - layout->line);
    layout->rank = line_part_of(layout->line, rank);
}

bool prints_read(struct prints *prints, const struct gauge_line *line, size_t first, size_t last)
{
    struct numbers numbers;
    numbers_around(&numbers, line->text, first, last);
    if (numbers.count == 0)
        return false;
    struct known_shape *shape = slot_for(prints, numbers.shape);
    if (shape->plan.shape != numbers.shape) {
        make_plan(prints, line, &numbers, &shape->plan);
        shape->has_rank = shape->plan.count && rank_digits(line->text).len;
        keep_decision(line->layout, shape);
    }
    read_shape(prints, line, shape, &numbers,
               shape->has_rank ? rank_digits(line->text) : str_of(""));
    return true;
}

bool prints_read_row(struct prints *prints, const struct gauge_line *line,
                     const struct gauge *table)
{
    struct peeled peeled = prefix_peel(line->text);
    struct numbers numbers;
    numbers_around(&numbers, str_slice(peeled.text, 0, ROW_BYTES), 0, 0);
    uint64_t key = str_hash(numbers.shape, str_of(table->rule.id));
    struct known_shape *shape = slot_for(prints, key);
    if (shape->plan.shape != key) {
        shape->plan.shape = key;
        shape->is_row = gauge_plan_by_rule(&shape->plan, table, &numbers);
        keep_decision(line->layout, shape);
    }
    read_shape(prints, line, shape, &numbers, peeled.rank_digits);
    return shape->is_row;
}
