#include "parser/monitor/sample/fields.h"

#include <limits.h>

#include "base/alloc.h"

int64_t field_number(struct str text)
{
    int64_t number = 0;
    return str_to_int(str_trim(text), &number) ? number : -1;
}

int field_index(struct str text)
{
    int64_t number = field_number(text);
    return number <= INT_MAX ? (int)number : -1;
}

/* Whether the byte at `at` stands between a digit and a group of exactly three. */
static bool precedes_thousands(struct str text, size_t at)
{
    return at > 0 && is_digit(text.ptr[at - 1]) && str_skip_digits(text, at + 1) == at + 4;
}

/* "966 MiB" or "966", as nearly every figure is written. Unknown for anything else. */
static inline struct figure plain_size(struct str text, int64_t bare_unit_bytes)
{
    enum { MOST_DIGITS = 7 };
    int64_t count = 0;
    size_t len = 0;
    for (size_t most = MIN(text.len, MOST_DIGITS); len < most && is_digit(text.ptr[len]); len++)
        count = count * 10 + (text.ptr[len] & 0x0F);
    struct str unit = {text.ptr + len, text.len - len};
    bool is_mib =
        unit.len ? str_is(unit, " MiB") || str_is(unit, "MiB") : bare_unit_bytes == SIZE_MIB;
    return len && is_mib ? (struct figure){BASIS_STATED, count * SIZE_MIB} : (struct figure){0};
}

NOT_INLINE static struct figure written_size(struct str text, int64_t bare_unit_bytes,
                                             bool point_groups)
{
    char plain[48];
    size_t len = 0;
    if (text.len > sizeof plain)
        return (struct figure){0};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        bool may_group = c == ',' || c == ' ' || c == '\'' || (c == '.' && point_groups);
        if (!may_group || !precedes_thousands(text, i))
            plain[len++] = (char)(c == ',' ? '.' : c);
    }
    return size_parse((struct str){len ? plain : "", len}, bare_unit_bytes);
}

struct figure field_size(struct str text, int64_t bare_unit_bytes, bool point_groups)
{
    struct figure plain = plain_size(text, bare_unit_bytes);
    return known(plain) ? plain : written_size(text, bare_unit_bytes, point_groups);
}

bool field_percent(struct str text, double *percent)
{
    text = str_trim(text);
    return str_ends(text, "%") &&
           str_to_double(str_trim(str_slice(text, 0, text.len - 1)), percent) && *percent <= 100;
}

bool field_is_graphics(struct str type, struct figure used)
{
    /* Windows, which tells no process's memory, marks every desktop program as both. */
    return str_is(type, "G") || (str_is(type, "C+G") && !known(used));
}

bool field_names_display(struct str name)
{
    return str_has(name, "Xorg") || str_has(name, "Xwayland") || str_has(name, "gnome-shell") ||
           str_is(name, "gdm");
}
