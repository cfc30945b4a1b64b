/* What reading one line came to, kept so that the next line of its template costs a lookup and a
 * few integer parses. A recipe is kept only where it does exactly what reading the line would. */
#ifndef WHYOOM_PARSER_LOG_RECIPE_H
#define WHYOOM_PARSER_LOG_RECIPE_H

#include "parser/log/gauge/prints.h"
#include "parser/log/line_settings.h"
#include "parser/log/progress/progress_line.h"
#include "parser/log/text/template.h"

enum { RECIPE_SETTINGS = 24 };

/* A message without figures that lies within the line. */
struct known_sign {
    const struct wording *wording; /* NULL: there is none */
    struct line_part text, rank, stamp;
};

/* What most lines need comes first, since a log may have more recipes than the cache holds. */
struct recipe {
    bool knows_hits;       /* the settings, the sign, and the dialects that it wakes */
    bool knows_text;       /* the counter and the readings */
    bool may_hold_message; /* with other digits, so each line is tested for one */
    bool may_count;
    bool has_counter;
    bool has_readings;
    uint8_t misses; /* times that such a line has had a message's literal and no message */
    uint8_t setting_count;
    uint16_t line_bytes; /* so that not even two lines with one hash lead a read astray */
    uint16_t counter_at;
    uint32_t wakes;
    struct known_sign sign;
    struct progress_line counter;
    struct print_layout print;
    struct known_setting settings[RECIPE_SETTINGS];
};

/* A key has several places, so that busy templates seldom drive each other out. */
enum { RECIPE_PLACES = 4 };

struct recipe_slot {
    uint64_t key;
    struct recipe *recipe;
};

struct recipes {
    struct arena *arena;
    struct recipe_slot *slots;
    int group_bits;
    bool span_logs; /* so they trust nothing that the lines nearby or an earlier print decided */
};

struct recipes recipes_new(struct arena *arena, bool span_logs);

/* One that knows nothing, in the place of the group's oldest. */
struct recipe *recipes_add(const struct recipes *recipes, struct recipe_slot *group, uint64_t key,
                           uint16_t line_bytes);

/* The recipe with this key, or a new one. */
static inline struct recipe *recipes_find(const struct recipes *recipes, uint64_t key,
                                          uint16_t line_bytes)
{
    struct recipe_slot *group =
        &recipes->slots[template_index(key, recipes->group_bits) * RECIPE_PLACES];
    for (size_t i = 0; i < RECIPE_PLACES; i++)
        if (group[i].key == key && group[i].recipe && group[i].recipe->line_bytes == line_bytes)
            return group[i].recipe;
    return recipes_add(recipes, group, key, line_bytes);
}

#endif
