#include "parser/evidence/settings.h"

#include "base/text.h"

struct setting *settings_find(const struct settings *settings, const char *name)
{
    for (struct setting *setting = settings->items, *end = LIST_END(*settings); setting < end;
         setting++)
        if (setting->name == name || same_name(setting->name, name))
            return setting;
    return NULL;
}

void settings_put(struct arena *arena, struct settings *settings, const char *name,
                  struct str value, struct origin at)
{
    value = text_clip(value, SETTING_VALUE_BYTES);
    struct setting *setting = settings_find(settings, name);
    if (setting && str_is(value, setting->value))
        return;
    if (!setting) {
        LIST_PUSH(arena, *settings, (struct setting){.name = name});
        setting = LIST_LAST(*settings);
    }
    if (value.len >= setting->room_bytes) {
        setting->room_bytes = 2 * value.len + 1;
        setting->value = arena_alloc(arena, setting->room_bytes, 1);
    }
    memcpy(setting->value, value.ptr, value.len);
    setting->value[value.len] = '\0';
    setting->at = at;
}

void settings_put_all(struct arena *arena, struct settings *settings, const struct settings *more)
{
    for (size_t i = 0; i < more->count; i++)
        settings_put(arena, settings, more->items[i].name, str_of(more->items[i].value),
                     more->items[i].at);
}
