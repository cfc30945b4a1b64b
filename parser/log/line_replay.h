/* The steps that learning a line and following its recipe share. Most lines pass through them. */
#ifndef WHYOOM_PARSER_LOG_LINE_REPLAY_H
#define WHYOOM_PARSER_LOG_LINE_REPLAY_H

#include "base/calendar.h"
#include "parser/log/line_reader.h"

static inline void add_setting(struct line_reader *reader, const struct known_setting *setting,
                               struct str line, int64_t number)
{
    attempts_add_setting(&reader->attempts, setting->rule, setting_value(setting, line), number,
                         outcomes_stand_at_failure(&reader->outcomes));
}

static inline void follow_counter(struct line_reader *reader, const struct progress_line *counter,
                                  int64_t number)
{
    enum progress_event event = attempts_add_progress(&reader->attempts, counter, number);
    if (outcomes_pending(&reader->outcomes))
        outcomes_add_progress(&reader->outcomes, event, number);
}

static inline struct str text_of(const struct line_reader *reader, const struct picked_line *line)
{
    return (struct str){reader->window.bytes + line->start, line->end - line->start};
}

NOT_INLINE static void replay_settings(struct line_reader *reader, const struct recipe *recipe,
                                       struct str text, int64_t number)
{
    for (size_t i = 0; i < recipe->setting_count; i++) {
        struct known_setting setting = recipe->settings[i];
        if (!setting.varies || setting_find(&reader->setting_finder, text, &setting))
            add_setting(reader, &setting, text, number);
    }
}

static inline void replay_sign(struct line_reader *reader, const struct known_sign *sign,
                               const struct picked_line *line)
{
    const char *text = reader->window.bytes + line->start;
    outcomes_add_sign(&reader->outcomes, sign->wording,
                      (struct sign_place){line->number,
                                          rank_of_digits(line_part_in(text, sign->rank)),
                                          stamp_time_ms(line_part_in(text, sign->stamp))});
    reader->message_end =
        reader->window.dropped_bytes + (int64_t)line->start + sign->text.at + sign->text.len;
}

/* All but the sign. */
static inline void replay_hits(struct line_reader *reader, const struct recipe *recipe,
                               const struct picked_line *line)
{
    if (recipe->setting_count)
        replay_settings(reader, recipe, text_of(reader, line), line->number);
    dialect_reader_wake(&reader->dialects, recipe->wakes);
}

static inline bool goes_to_monitor(struct line_reader *reader, const struct picked_line *line)
{
    return reader->dialects.awake &&
           dialect_reader_read(&reader->dialects,
                               str_slice(window_text(&reader->window), 0, line->end), line->start,
                               line->number, line->template_hash);
}

#endif
