#include "report/text/terminal.h"

#include <math.h>
#include <string.h>

#include "report/store/limits.h"

/* By a character's first byte. From U+3000 on nearly all are wide: CJK and emoji. */
static size_t columns_at(char byte)
{
    unsigned lead = (unsigned char)byte;
    return (lead & 0xC0) == 0x80 ? 0 : lead >= 0xE3 ? 2 : 1;
}

size_t columns_of(struct str text)
{
    size_t columns = 0;
    for (size_t i = 0; i < text.len; i++)
        columns += columns_at(text.ptr[i]);
    return columns;
}

static struct str head_of(struct str text, size_t columns)
{
    size_t len = 0;
    for (; len < text.len && columns_at(text.ptr[len]) <= columns; len++)
        columns -= columns_at(text.ptr[len]);
    return str_slice(text, 0, len);
}

static struct str tail_of(struct str text, size_t columns)
{
    size_t from = text.len;
    for (size_t at = text.len; at > 0 && columns_at(text.ptr[at - 1]) <= columns; at--) {
        columns -= columns_at(text.ptr[at - 1]);
        from = columns_at(text.ptr[at - 1]) ? at - 1 : from;
    }
    return str_from(text, from);
}

const char *elide(struct arena *arena, const char *text, size_t columns)
{
    struct str whole = str_of(text);
    if (columns_of(whole) <= columns)
        return text;
    /* The end tells files apart, and holds the line number. */
    struct str tail = tail_of(whole, columns - 1);
    size_t slash = str_find(tail, "/");
    struct str head;
    if (slash < tail.len * 2 / 3) {
        tail = str_from(tail, slash);
        head = head_of(whole, columns - 1 - columns_of(tail));
        while (head.len && head.ptr[head.len - 1] != '/')
            head.len--;
    } else {
        tail = tail_of(whole, columns * 2 / 3);
        head = head_of(whole, columns - 1 - columns_of(tail));
    }
    return arena_printf(arena, "%.*s…%s", (int)head.len, head.ptr, tail.ptr);
}

static void use_ink(struct terminal *terminal, enum ink ink)
{
    static const char *const codes[] = {"0", "0;1", "0;2", "0;1;31", "0;33", "0;32", "0;36"};
    if (terminal->style.color && ink != terminal->ink)
        buf_printf(terminal->out, "\033[%sm", codes[ink]);
    terminal->ink = ink;
}

static void put(struct terminal *terminal, enum ink ink, struct str text)
{
    if (text.len)
        use_ink(terminal, ink);
    buf_add(terminal->out, text);
    terminal->column += columns_of(text);
}

void terminal_put(struct terminal *terminal, enum ink ink, const char *text)
{
    put(terminal, ink, str_of(text));
}

void terminal_tab(struct terminal *terminal, size_t column)
{
    size_t gap = column - MIN(terminal->column, column);
    memset(buf_reserve(terminal->out, gap), ' ', gap);
    buf_resize(terminal->out, terminal->out->len + gap);
    terminal->column += gap;
    terminal->margin = column;
}

void terminal_end_line(struct terminal *terminal)
{
    while (terminal->column && terminal->out->len &&
           terminal->out->ptr[terminal->out->len - 1] == ' ')
        buf_resize(terminal->out, terminal->out->len - 1);
    use_ink(terminal, INK_PLAIN);
    buf_putc(terminal->out, '\n');
    terminal->column = 0;
}

static void wrap(struct terminal *terminal)
{
    terminal_end_line(terminal);
    terminal_tab(terminal, terminal->margin);
}

static void put_word(struct terminal *terminal, enum ink ink, struct str word)
{
    size_t room = TEXT_COLUMNS - terminal->margin;
    if (columns_of(word) > room && !terminal->style.verbose && str_has(word, "/"))
        word = str_of(elide(terminal->arena, arena_copy(terminal->arena, word), room));
    if (terminal->column > terminal->margin && terminal->column + columns_of(word) > TEXT_COLUMNS)
        wrap(terminal);
    for (;;) {
        struct str head = head_of(word, TEXT_COLUMNS - MIN(terminal->column, TEXT_COLUMNS));
        put(terminal, ink, head);
        word = str_from(word, head.len);
        if (word.len == 0)
            return;
        wrap(terminal);
    }
}

/* "22.61 GiB" is not to be split. */
static size_t word_length(struct str text)
{
    size_t len = strcspn(text.ptr, " ");
    struct str after = str_from(text, len);
    if (len && is_digit(text.ptr[len - 1]) && str_is(str_slice(after, 2, 4), "iB"))
        len += 1 + strcspn(after.ptr + 1, " ");
    return len;
}

void terminal_flow(struct terminal *terminal, enum ink ink, const char *text)
{
    for (struct str rest = str_of(text); rest.len;) {
        size_t len = word_length(rest);
        if (len)
            put_word(terminal, ink, str_slice(rest, 0, len));
        else if (terminal->column < TEXT_COLUMNS)
            terminal_put(terminal, terminal->ink, " ");
        rest = str_from(rest, MAX(len, 1));
    }
}

void terminal_paragraph(struct terminal *terminal, size_t indent, enum ink ink, const char *text)
{
    if (!*text)
        return;
    terminal_tab(terminal, indent);
    terminal_flow(terminal, ink, text);
    terminal_end_line(terminal);
}

static const char *shorten_cite(const struct terminal *terminal, const char *cite)
{
    enum { SHORT_COLUMNS = 36 };
    if (terminal->only_file.len &&
        strncmp(cite, terminal->only_file.ptr, terminal->only_file.len) == 0) {
        const char *lines = cite + terminal->only_file.len;
        if (*lines == '\0')
            return "";
        if (*lines == ':')
            cite = arena_printf(terminal->arena, "line%s %s", strchr(lines, '-') ? "s" : "",
                                lines + 1);
    }
    bool in_folder = strncmp(cite, terminal->folder.ptr, terminal->folder.len) == 0;
    return elide(terminal->arena, cite + (in_folder ? terminal->folder.len : 0), SHORT_COLUMNS);
}

void terminal_cite(struct terminal *terminal, const char *cite, enum cite_length length)
{
    enum { GAP = 2, LEAST_MARGIN = 4 };
    size_t margin = terminal->margin;
    if (!terminal->style.verbose)
        cite = length == CITE_SHORT ? shorten_cite(terminal, cite)
                                    : elide(terminal->arena, cite, TEXT_COLUMNS - LEAST_MARGIN);
    size_t width = MIN(columns_of(str_of(cite)), TEXT_COLUMNS - LEAST_MARGIN);
    if (width) {
        if (terminal->column + GAP + width > TEXT_COLUMNS)
            terminal_end_line(terminal);
        terminal_tab(terminal, TEXT_COLUMNS - width);
        terminal_flow(terminal, INK_DIM, cite);
    }
    terminal_end_line(terminal);
    terminal->margin = margin;
}

void terminal_snippet(struct terminal *terminal, const char *snippet, size_t indent)
{
    size_t widest = 0;
    for (struct str rest = str_of(snippet); rest.len;) {
        size_t width = columns_of(str_cut(&rest, '\n'));
        widest = MAX(widest, width);
    }
    indent = MIN(indent, TEXT_COLUMNS - MIN(widest, TEXT_COLUMNS));
    for (struct str rest = str_of(snippet); rest.len;) {
        terminal_tab(terminal, indent);
        put(terminal, INK_CYAN, str_cut(&rest, '\n'));
        terminal_end_line(terminal);
    }
}

void terminal_bar(struct terminal *terminal, enum ink ink, double fraction, size_t columns)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long filled = lround(fmax(fraction, 0) * 8 * (double)columns);
    for (; filled >= 8; filled -= 8)
        terminal_put(terminal, ink, "█");
    terminal_put(terminal, ink, eighths[filled]);
}
