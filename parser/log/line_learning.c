#include "parser/log/line_learning.h"

#include "parser/log/line_replay.h"
#include "parser/log/text/prefix.h"

/* A message may lie across lines, so one line without it does not speak for its template. */
enum { MISSES_TO_TRUST = 8 };

/* One line, while it is being read. Messages cut it into stretches of ordinary text. */
struct visit {
    const struct picked_line *line;
    struct str text;
    struct recipe *recipe;   /* being learnt or followed */
    struct hit_range unread; /* the hits from `read_to` on */
    size_t read_to;
    bool has_missed; /* a message's literal came to nothing */
    bool has_lone_sign;
    int gauge_reads;
    bool minds_digits; /* some wording that was tried does */
};

static void list_hits(struct line_reader *reader, struct visit *visit)
{
    static const struct hit no_hits[1];
    if (visit->unread.items)
        return;
    const hit_list *hits = &reader->line_hits;
    window_search(&reader->window, visit->line->start, visit->line->end, &reader->line_hits);
    visit->unread = (struct hit_range){hits->count ? hits->items : no_hits, hits->count};
}

static void read_counters(struct line_reader *reader, struct visit *visit, struct str text)
{
    struct recipe *recipe = visit->recipe;
    if (line_marks_gap(text)) {
        gauges_mark_gap(reader->gauges, visit->line->number);
        recipe->knows_text = false;
    }
    for (struct progress_line counter; text.len;) {
        if (!progress_line_read(&text, &counter))
            continue;
        recipe->knows_text &= !recipe->has_counter;
        recipe->has_counter = true;
        recipe->counter = counter;
        recipe->counter_at = (uint16_t)(counter.text.ptr - visit->text.ptr);
        follow_counter(reader, &counter, visit->line->number);
    }
}

static struct hit_range take_hits_before(struct hit_range *hits, size_t offset)
{
    struct hit_range taken = {hits->items, 0};
    while (taken.count < hits->count && hits->items[taken.count].offset < offset)
        taken.count++;
    *hits = (struct hit_range){hits->items + taken.count, hits->count - taken.count};
    return taken;
}

/* A counter or a reading may share its line with the error that interrupted it. */
static void read_ordinary_text(struct line_reader *reader, struct visit *visit, size_t to)
{
    int64_t after_message = reader->message_end - reader->window.dropped_bytes;
    size_t from = (size_t)MAX((int64_t)visit->read_to, after_message);
    if (from >= to)
        return;
    struct str text = {reader->window.bytes + from, to - from};
    list_hits(reader, visit);
    take_hits_before(&visit->unread, from);
    struct hit_range hits = take_hits_before(&visit->unread, to);
    visit->read_to = to;

    if (visit->recipe->may_count)
        read_counters(reader, visit, text);
    outcomes_add_line(&reader->outcomes, visit->line->number);
    if (!gauges_want_any_line(reader->gauges_wants) && hits.count == 0)
        return;
    visit->gauge_reads++;
    gauges_read(reader->gauges,
                &(struct gauge_line){text, from, hits, visit->line->number,
                                     reader->attempts.progress.steps, &visit->recipe->print});
}

static void learn_sign(struct visit *visit, const struct message *message)
{
    struct recipe *recipe = visit->recipe;
    recipe->knows_hits &= message->wording->effect > EFFECT_DETAIL && !recipe->sign.wording &&
                          message->start >= visit->line->start && message->end <= visit->line->end;
    if (!recipe->knows_hits)
        return;
    visit->has_lone_sign = message->is_of_one_line;
    const char *line = visit->text.ptr;
    recipe->sign = (struct known_sign){message->wording,
                                       {(uint16_t)(message->start - visit->line->start),
                                        (uint16_t)(message->end - message->start)},
                                       line_part_of(line, prefix_peel(visit->text).rank_digits),
                                       line_part_of(line, prefix_stamp(visit->text))};
}

static bool find_message(struct line_reader *reader, const struct hit *hit, struct arena *scratch,
                         struct message *message)
{
    const struct log_window *window = &reader->window;
    struct message_reader messages = {reader->rules,
                                      reader->triggers,
                                      scratch,
                                      window_text(window),
                                      {window->found.hits.items, window->found.hits.count},
                                      window->dropped_bytes,
                                      reader->wording_misses};
    return message_read(&messages, hit, message);
}

static void read_message(struct line_reader *reader, struct visit *visit, const struct hit *hit)
{
    struct log_window *window = &reader->window;
    struct arena scratch = {0};
    struct message message;
    if (find_message(reader, hit, &scratch, &message)) {
        read_ordinary_text(reader, visit, MIN(message.start, visit->line->end));
        message.stated.at.line = window_line_number(window, message.start);
        outcomes_add_message(&reader->outcomes, &message, window_text(window), &scratch);
        reader->message_end = window->dropped_bytes + (int64_t)message.end;
        learn_sign(visit, &message);
    } else {
        visit->has_missed = true;
    }
    arena_free(&scratch);
}

static void learn_setting(struct line_reader *reader, struct visit *visit, struct hit hit)
{
    struct recipe *recipe = visit->recipe;
    struct known_setting setting = {
        rules_setting(reader->rules, reader->triggers->list.items[hit.id].owner),
        .literal_at = (uint16_t)(hit.offset - visit->line->start)};
    if (setting_find(&reader->setting_finder, visit->text, &setting))
        add_setting(reader, &setting, visit->text, visit->line->number);
    else if (!setting.varies)
        return;
    recipe->knows_hits &= recipe->setting_count < RECIPE_SETTINGS;
    if (recipe->knows_hits)
        recipe->settings[recipe->setting_count++] = setting;
}

/* Returns whether there is a message or a traceback to look at. */
static bool read_settings_and_wake(struct line_reader *reader, struct visit *visit)
{
    bool has_error = false;
    for (size_t i = 0; i < visit->unread.count; i++) {
        struct hit hit = visit->unread.items[i];
        const struct trigger *trigger = &reader->triggers->list.items[hit.id];
        if (trigger->kind == TRIGGER_SETTING)
            learn_setting(reader, visit, hit);
        else if (trigger->kind == TRIGGER_DIALECT)
            visit->recipe->wakes |= UINT32_C(1) << trigger->owner;
        visit->recipe->may_count |= trigger->kind == TRIGGER_COUNTER;
        has_error |= trigger->kind >= TRIGGER_TRACEBACK;
    }
    dialect_reader_wake(&reader->dialects, visit->recipe->wakes);
    return has_error;
}

static void read_errors(struct line_reader *reader, struct visit *visit)
{
    uint8_t tries[UINT8_MAX + 1] = {0};
    int most = visit->line->number == reader->crowded_line ? 1 : LOG_MESSAGES_A_LITERAL;
    struct hit_range hits = visit->line->hits;
    for (const struct hit *hit = hits.items; hit < hits.items + hits.count; hit++) {
        const struct trigger *trigger = &reader->triggers->list.items[hit->id];
        if (trigger->kind < TRIGGER_TRACEBACK ||
            reader->window.dropped_bytes + hit->offset < reader->message_end)
            continue;
        uint8_t *tried = &tries[trigger->text_hash];
        if (*tried == most)
            continue;
        if (++*tried == most)
            reader->crowded_line = visit->line->number;
        if (trigger->kind == TRIGGER_TRACEBACK) {
            read_ordinary_text(reader, visit, hit->offset);
            outcomes_add_traceback(&reader->outcomes,
                                   str_slice(window_text(&reader->window), 0, hit->offset),
                                   visit->line->number);
            reader->has_log_lines = true;
            visit->recipe->knows_hits = false;
        } else {
            const struct rule *wording = rules_at(reader->rules, SECTION_WORDINGS, trigger->owner);
            visit->minds_digits |= wording->minds_digits;
            read_message(reader, visit, hit);
        }
    }
}

static void learn_hits(struct line_reader *reader, struct visit *visit)
{
    struct recipe *recipe = visit->recipe;
    recipe->knows_hits = true;
    recipe->may_count = false;
    recipe->setting_count = 0;
    recipe->wakes = 0;
    recipe->sign.wording = NULL;
    list_hits(reader, visit);
    if (read_settings_and_wake(reader, visit)) {
        read_errors(reader, visit);
        recipe->knows_hits &=
            !reader->recipes.span_logs || (visit->has_lone_sign && !visit->has_missed);
    }
    if (visit->has_missed && recipe->misses < MISSES_TO_TRUST)
        recipe->misses++;
    recipe->may_hold_message = visit->minds_digits;
    recipe->knows_hits &= visit->minds_digits
                              ? !recipe->sign.wording
                              : !visit->has_missed || recipe->misses == MISSES_TO_TRUST;
}

static struct visit visit_of(const struct line_reader *reader, struct recipe *recipe,
                             const struct picked_line *line)
{
    return (struct visit){line, text_of(reader, line), recipe, line->hits, .read_to = line->start};
}

static void forget_text(const struct line_reader *reader, const struct visit *visit)
{
    struct recipe *recipe = visit->recipe;
    recipe->knows_text = !reader->gauges_wants->text;
    recipe->has_readings = reader->gauges_wants->figures;
    recipe->has_counter = false;
    print_layout_open(&recipe->print, visit->text.ptr);
}

static void learn_rest_of_text(struct line_reader *reader, struct visit *visit)
{
    struct recipe *recipe = visit->recipe;
    read_ordinary_text(reader, visit, visit->line->end);
    bool has_prints = recipe->print.print_count || recipe->print.row != ROW_NONE;
    recipe->has_readings |= has_prints;
    recipe->knows_text &= !reader->gauges_wants->text;
    if (!recipe->sign.wording)
        return;
    /* Which side of a sign they stand on is not kept. */
    recipe->has_readings &= visit->gauge_reads > 0;
    recipe->knows_text &=
        !recipe->has_counter && !has_prints &&
        !(recipe->has_readings && (visit->gauge_reads > 1 || recipe->print.may_hold_loose_figures));
}

void learn_text(struct line_reader *reader, struct recipe *recipe, const struct picked_line *line)
{
    struct visit visit = visit_of(reader, recipe, line);
    forget_text(reader, &visit);
    learn_rest_of_text(reader, &visit);
}

void learn_line(struct line_reader *reader, struct recipe *recipe, const struct picked_line *line)
{
    struct visit visit = visit_of(reader, recipe, line);
    forget_text(reader, &visit);
    if (!recipe->knows_hits) {
        learn_hits(reader, &visit);
    } else {
        replay_hits(reader, recipe, line);
        if (recipe->sign.wording) {
            read_ordinary_text(reader, &visit, line->start + recipe->sign.text.at);
            replay_sign(reader, &recipe->sign, line);
        }
    }
    if (goes_to_monitor(reader, line))
        recipe->knows_text = false;
    else
        learn_rest_of_text(reader, &visit);
}

bool line_holds_message(struct line_reader *reader, struct hit_range hits)
{
    struct arena scratch = {0};
    struct message message;
    int tries = 0;
    bool found = false;
    for (const struct hit *hit = hits.items; hit < hits.items + hits.count && !found; hit++)
        found =
            reader->triggers->list.items[hit->id].kind >= TRIGGER_WORDING &&
            (++tries == LOG_MESSAGES_A_LITERAL || find_message(reader, hit, &scratch, &message));
    arena_free(&scratch);
    return found;
}
