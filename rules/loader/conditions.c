#include "rules/loader/conditions.h"

#include <math.h>

#include "base/buf.h"

bool condition_next(struct str *rest, struct term *term)
{
    const char *at = rest->ptr;
    const char *end = at + rest->len;
    while (at < end && is_space(*at))
        at++;
    const char *start = at;
    while (at < end && *at != '=' && !is_space(*at))
        at++;
    struct str name = {start, (size_t)(at - start)};
    const char *values = at += at < end && *at == '=';
    while (at < end && !is_space(*at))
        at++;
    term->values = (struct str){values, (size_t)(at - values)};
    term->negated = str_starts(name, "!") || str_ends(name, "!");
    term->name = str_slice(name, str_starts(name, "!"), name.len - str_ends(name, "!"));
    *rest = (struct str){at, (size_t)(end - at)};
    return at > start;
}

bool template_next(struct str *rest, struct str *before, struct str *name)
{
    size_t at = str_find(*rest, "${");
    if (at == STR_NOT_FOUND)
        return false;
    *before = str_slice(*rest, 0, at);
    *rest = str_from(*rest, at + 2);
    *name = str_cut(rest, '}');
    return true;
}

static bool word_is_among(struct str word, struct str alternatives)
{
    while (alternatives.len)
        if (str_equal(str_cut(&alternatives, '|'), word))
            return true;
    return false;
}

bool facts_satisfy(const struct facts *facts, const char *condition)
{
    struct term term;
    for (struct str rest = str_of(condition); condition_next(&rest, &term);) {
        const char *value = term.values.len ? facts_text(facts, term.name) : NULL;
        bool holds = term.values.len ? value && word_is_among(str_of(value), term.values)
                                     : facts_hold(facts, term.name);
        if (holds == term.negated)
            return false;
    }
    return true;
}

bool curve_ends(struct str text, double *from, double *to)
{
    size_t at = str_find(text, "..");
    return at != STR_NOT_FOUND && str_to_double(str_slice(text, 0, at), from) &&
           str_to_double(str_from(text, at + 2), to) && *from > 0 && *to > 0 && *from != *to;
}

double curve_at(double value, double from, double to)
{
    return fmin(fmax(log(value / from) / log(to / from), 0), 1);
}

double facts_strength(const struct facts *facts, const char *curves)
{
    double strength = 1;
    struct term term;
    for (struct str rest = str_of(curves); condition_next(&rest, &term);) {
        double from = 0;
        double to = 0;
        if (curve_ends(term.values, &from, &to))
            strength *= curve_at(facts_number(facts, term.name), from, to);
    }
    return strength;
}

const char *facts_fill(const struct facts *facts, const char *template)
{
    struct str rest = str_of(template);
    if (!str_has(rest, "${"))
        return rest.ptr;
    struct buf text = {0};
    const char *value = "";
    for (struct str before, name; value && template_next(&rest, &before, &name);) {
        value = facts_text(facts, name);
        buf_add(&text, before);
        buf_puts(&text, value);
    }
    buf_add(&text, rest);
    const char *filled = value ? arena_copy(facts->arena, buf_str(&text)) : NULL;
    buf_free(&text);
    return filled;
}

struct choice facts_choose(const struct facts *facts, struct choices choices)
{
    for (size_t i = 0; i < choices.count; i++) {
        struct choice choice = choices.items[i];
        choice.text = facts_satisfy(facts, choice.when) ? facts_fill(facts, choice.text) : NULL;
        if (choice.text)
            return choice;
    }
    return (struct choice){0};
}
