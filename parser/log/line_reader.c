#include "parser/log/line_reader.h"

#include <stdlib.h>

#include "parser/log/line_learning.h"
#include "parser/log/line_replay.h"

void line_reader_open(struct line_reader *reader, const struct rules *rules,
                      struct log_cache *cache, struct arena_room *room, struct evidence *evidence)
{
    struct arena *scratch = &reader->scratch;
    *reader = (struct line_reader){.rules = rules,
                                   .evidence = evidence,
                                   .cache = cache,
                                   .scratch = arena_within(room),
                                   .window.found = cache->found,
                                   .triggers = &cache->triggers,
                                   .window.triggers = &cache->triggers,
                                   .window.dropped_newlines = evidence->lines,
                                   .setting_finder.window = &reader->window,
                                   .recipes = cache->recipes};
    reader->wording_misses =
        arena_alloc(scratch, rules_count(rules, SECTION_WORDINGS), sizeof *reader->wording_misses);
    dialect_reader_open(&reader->dialects, reader->triggers, scratch, evidence);
    reader->gauges = gauges_new(scratch, rules, reader->triggers, evidence);
    reader->gauges_wants = gauges_wants(reader->gauges);
    attempts_open(&reader->attempts, scratch, evidence, reader->gauges);
    reader->outcomes =
        (struct outcomes){.evidence = evidence, .attempts = &reader->attempts, .scratch = scratch};
}

void line_reader_close(struct line_reader *reader)
{
    struct evidence *evidence = reader->evidence;
    attempts_close(&reader->attempts);
    dialect_reader_close(&reader->dialects);
    gauges_finish(reader->gauges);

    bool is_log = reader->has_log_lines || evidence->failures.count || evidence->steps >= 0;
    bool names_monitor = !str_is(str_of(evidence->format), "log");
    if (is_log && evidence->devices.count && names_monitor)
        evidence->format = arena_printf(&evidence->arena, "log with %s", evidence->format);
    if (!is_log && (evidence->devices.count || evidence->unplaced_processes.count ||
                    (names_monitor && evidence->series.count)))
        evidence->kind = SOURCE_MONITOR;
    free(reader->line_hits.items);
    free(reader->window.spare.items);
    struct triggers_found *lists = &reader->cache->found;
    *lists = reader->window.found;
    lists->hits.count = lists->lines.count = lists->newlines = 0;
    arena_free(&reader->scratch);
}

static inline void replay_text(struct line_reader *reader, struct recipe *recipe,
                               const struct picked_line *line)
{
    struct str text = text_of(reader, line);
    if (recipe->has_counter) {
        progress_line_reread(&recipe->counter, text.ptr + recipe->counter_at);
        follow_counter(reader, &recipe->counter, line->number);
    }
    if (recipe->has_readings)
        gauges_replay(reader->gauges, &recipe->print, text, line->number,
                      reader->attempts.progress.steps);
}

/* NULL if, for now, more bears on a line than its own text. */
static inline struct recipe *recipe_for(struct line_reader *reader, const struct picked_line *line)
{
    if (!line->follows_template || reader->outcomes.awaits_output ||
        reader->window.dropped_bytes + (int64_t)line->start < reader->message_end)
        return NULL;
    const struct gauge_wants *wants = reader->gauges_wants;
    uint64_t wants_key = (uintptr_t)wants->rows + wants->figures + 2 * (uint64_t)wants->text;
    return recipes_find(&reader->recipes, (line->template_hash ^ line->digit_hits_hash) + wants_key,
                        (uint16_t)(line->end - line->start));
}

static inline bool knows_text(const struct line_reader *reader, const struct recipe *recipe)
{
    return recipe->knows_text &&
           (!recipe->has_readings || gauges_can_replay(reader->gauges, &recipe->print));
}

/* For a line that is new, or that has or may have a message. `recipe` may be NULL. */
NOT_INLINE static void read_notable_line(struct line_reader *reader, struct recipe *recipe,
                                         const struct picked_line *line)
{
    if (!recipe) {
        recipe = &reader->unkept;
        recipe->knows_hits = false;
    } else if (recipe->knows_hits && recipe->may_hold_message) {
        recipe->knows_hits = !line_holds_message(reader, line->hits);
    }
    if (!recipe->knows_hits || !knows_text(reader, recipe)) {
        learn_line(reader, recipe, line);
        return;
    }
    replay_hits(reader, recipe, line);
    if (recipe->sign.wording)
        replay_sign(reader, &recipe->sign, line);
    if (!goes_to_monitor(reader, line))
        replay_text(reader, recipe, line);
}

bool line_reader_read(struct line_reader *reader, const struct picked_line *line)
{
    struct recipe *recipe = recipe_for(reader, line);
    if (!recipe || !recipe->knows_hits || recipe->may_hold_message || recipe->sign.wording) {
        read_notable_line(reader, recipe, line);
        return false;
    }
    replay_hits(reader, recipe, line);
    if (goes_to_monitor(reader, line))
        return !recipe->setting_count && !recipe->wakes;
    if (knows_text(reader, recipe))
        replay_text(reader, recipe, line);
    else
        learn_text(reader, recipe, line);
    return false;
}
