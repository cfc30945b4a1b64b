#include "parser/log/line_settings.h"

#include "parser/log/text/key_value.h"

enum { BEFORE_BYTES = 48, AFTER_BYTES = 160, FREE_LOOK_BACK_BYTES = 8 * 1024 * 1024 };

/* Looking back is dear, so text that is all keys gets no more of it than its own length. */
static bool may_look_back(struct setting_finder *finder, struct str before)
{
    if (finder->looked_back_bytes >
        finder->window->dropped_bytes + (int64_t)before.len + FREE_LOOK_BACK_BYTES)
        return false;
    finder->looked_back_bytes += str_ends(before, ".") ? 0 : KEY_GROUP_WITHIN_BYTES;
    return true;
}

/* Whether a stack's key lies in the group that its name asks for. */
static bool is_in_own_group(struct setting_finder *finder, struct str line,
                            struct known_setting *setting)
{
    const struct setting_rule *rule = setting->rule;
    const char *text = finder->window->bytes;
    struct str before = {text, (size_t)(line.ptr - text) + setting->literal_at};
    struct str wanted = {rule->name, strlen(rule->name) - strlen(rule->key) - 1};
    bool has_looked = may_look_back(finder, before);
    struct str group = has_looked ? key_group(before) : str_of("");
    bool is_in_line = (group.len && group.ptr >= line.ptr) ||
                      (has_looked && setting->literal_at > KEY_GROUP_WITHIN_BYTES);
    setting->varies =
        !is_in_line || (group.len == wanted.len && strcspn(wanted.ptr, "0123456789") < wanted.len);
    return str_equal(group, wanted);
}

bool setting_find(struct setting_finder *finder, struct str line, struct known_setting *setting)
{
    const struct setting_rule *rule = setting->rule;
    size_t at = setting->literal_at;
    struct str value = rule->key ? key_value(line, at, at + strlen(rule->key)) : str_of("");
    setting->varies = rule->rule.minds_digits;
    if (rule->key &&
        (value.len == 0 || (strchr(rule->name, '.') && !is_in_own_group(finder, line, setting))))
        return false;
    if (rule->pattern) {
        struct match match;
        if (!regex_find(rule->pattern, str_slice(line, 0, at + AFTER_BYTES),
                        at - MIN(at, BEFORE_BYTES), &match))
            return false;
        value = match_named(&match, "value");
    }
    setting->value = line_part_of(line.ptr, value);
    return true;
}

struct str setting_value(const struct known_setting *setting, struct str line)
{
    const char *own = setting->rule->value;
    return setting->value.len ? line_part_in(line.ptr, setting->value) : str_of(own ? own : "true");
}
