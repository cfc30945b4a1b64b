#include <stdlib.h>

#include "analyzers/code/edit/edit.h"
#include "base/buf.h"

enum { CONTEXT_LINES = 3, MENDED_LINES = 3 };

/* Whole lines, and what takes their place. */
struct block {
    const struct script *script;
    struct str before;
    struct str after;
    int line;
};

typedef LIST(struct block) block_list;

static int count_lines(struct str text)
{
    return (int)str_count(text, '\n') + (text.len && !str_ends(text, "\n"));
}

static struct str between(const char *from, const char *to)
{
    return (struct str){from, (size_t)(to - from)};
}

static const char *end_of(struct str text)
{
    return text.ptr + text.len;
}

static bool comes_after(struct edit a, struct edit b)
{
    return a.script == b.script ? a.replaced.ptr > b.replaced.ptr
                                : strcmp(a.script->path, b.script->path) > 0;
}

/* Edits at one place keep the order in which they were made. */
static void sort_edits(struct edits *edits)
{
    struct edit *items = edits->list.items;
    for (size_t i = 1; i < edits->list.count; i++) {
        struct edit edit = items[i];
        size_t at = i;
        for (; at > 0 && comes_after(items[at - 1], edit); at--)
            items[at] = items[at - 1];
        items[at] = edit;
    }
}

static struct str lines_of(struct edit edit)
{
    const struct script *script = edit.script;
    const char *at = edit.replaced.ptr;
    bool adds_lines = edit.replaced.len == 0 && str_ends(str_of(edit.text), "\n") &&
                      (at == script->text.ptr || at[-1] == '\n');
    return adds_lines ? edit.replaced : script_lines(script, edit.replaced);
}

static struct block take_block(struct edits *edits, size_t *next)
{
    const struct script *script = edits->list.items[*next].script;
    struct str before = lines_of(edits->list.items[*next]);
    bool ends_in_cr = str_ends(script_lines(script, str_slice(script->text, 0, 0)), "\r\n");
    struct buf after = {0};
    const char *copied = before.ptr;
    for (; *next < edits->list.count; ++*next) {
        struct edit edit = edits->list.items[*next];
        struct str lines = lines_of(edit);
        if (edit.script != script || lines.ptr > end_of(before))
            break;
        before = between(before.ptr, MAX(end_of(before), end_of(lines)));
        buf_add(&after, between(copied, MAX(edit.replaced.ptr, copied)));
        for (const char *c = edit.text; *c; c++)
            buf_add(&after, *c == '\n' && ends_in_cr ? str_of("\r\n") : (struct str){c, 1});
        copied = MAX(end_of(edit.replaced), copied);
    }
    buf_add(&after, between(copied, end_of(before)));
    struct block block = {script,
                          before,
                          {arena_copy(edits->arena, buf_str(&after)), after.len},
                          (int)str_count(between(script->text.ptr, before.ptr), '\n') + 1};
    buf_free(&after);
    return block;
}

static block_list blocks_of(struct edits *edits)
{
    block_list blocks = {0};
    sort_edits(edits);
    for (size_t next = 0; next < edits->list.count;) {
        struct block block = take_block(edits, &next);
        LIST_PUSH(edits->arena, blocks, block);
    }
    return blocks;
}

static void write_lines(struct buf *out, char sign, struct str lines)
{
    bool is_ended = lines.len == 0 || str_ends(lines, "\n");
    while (lines.len) {
        buf_putc(out, sign);
        buf_add(out, str_cut(&lines, '\n'));
        buf_putc(out, '\n');
    }
    if (!is_ended)
        buf_puts(out, "\\ No newline at end of file\n");
}

static struct str with_context(const struct script *script, struct str lines)
{
    for (int i = 0; i < CONTEXT_LINES; i++) {
        const char *from = lines.ptr > script->text.ptr ? lines.ptr - 1 : lines.ptr;
        const char *to = MIN(end_of(lines) + 1, end_of(script->text));
        lines = script_lines(script, between(from, to));
    }
    return lines;
}

/* Gives how many lines it adds. */
static int write_hunk(struct buf *out, const struct block *first, const struct block *last,
                      int added_before)
{
    const struct script *script = first->script;
    struct str shown = with_context(script, between(first->before.ptr, end_of(last->before)));
    int line = first->line - count_lines(between(shown.ptr, first->before.ptr));
    int added = 0;
    for (const struct block *block = first; block <= last; block++)
        added += count_lines(block->after) - count_lines(block->before);
    buf_printf(out, "@@ -%d,%d +%d,%d @@\n", line, count_lines(shown), line + added_before,
               count_lines(shown) + added);
    const char *written = shown.ptr;
    for (const struct block *block = first; block <= last; block++) {
        write_lines(out, ' ', between(written, block->before.ptr));
        write_lines(out, '-', block->before);
        write_lines(out, '+', block->after);
        written = end_of(block->before);
    }
    write_lines(out, ' ', between(written, end_of(shown)));
    return added;
}

const char *edits_diff(struct edits *edits)
{
    block_list blocks = blocks_of(edits);
    const struct block *items = blocks.items;
    struct buf out = {0};
    int added = 0;
    for (size_t first = 0, last = 0; first < blocks.count; first = ++last) {
        if (first == 0 || items[first].script != items[first - 1].script) {
            const char *path = items[first].script->path;
            const char *end = strchr(path, ' ') ? "\t" : "";
            buf_printf(&out, "--- a/%s%s\n+++ b/%s%s\n", path, end, path, end);
            added = 0;
        }
        while (last + 1 < blocks.count && items[last + 1].script == items[first].script &&
               count_lines(between(end_of(items[last].before), items[last + 1].before.ptr)) <=
                   2 * CONTEXT_LINES)
            last++;
        added += write_hunk(&out, items + first, items + last, added);
    }
    const char *diff =
        str_count(buf_str(&out), '\0') ? NULL : arena_copy(edits->arena, buf_str(&out));
    buf_free(&out);
    return diff;
}

static const char *unindent(struct arena *arena, struct str lines)
{
    size_t indent_bytes = (size_t)(str_trim(lines).ptr - lines.ptr);
    const char *text = "";
    for (int count = 0; lines.len && count < MENDED_LINES; count++) {
        struct str line = str_cut(&lines, '\n');
        struct str words = str_trim(line);
        int blanks = words.len ? (int)(words.ptr - line.ptr) - (int)indent_bytes : 0;
        text = arena_printf(arena, "%s%s%*s%.*s", text, count ? "\n" : "", MAX(blanks, 0), "",
                            (int)words.len, words.ptr);
    }
    return text;
}

const char *edits_mended(struct edits *edits, int line)
{
    block_list blocks = blocks_of(edits);
    if (blocks.count == 0)
        return "";
    const struct block *nearest = blocks.items;
    for (size_t i = 1; i < blocks.count; i++)
        if (nearest->script != edits->script ||
            (blocks.items[i].script == edits->script &&
             abs(blocks.items[i].line - line) < abs(nearest->line - line)))
            nearest = &blocks.items[i];
    if (nearest->before.len || !str_starts(str_trim(nearest->after), "@"))
        return unindent(edits->arena, nearest->after);
    struct str next = script_lines(edits->script, nearest->before);
    return unindent(edits->arena, str_of(arena_printf(edits->arena, "%s%.*s", nearest->after.ptr,
                                                      (int)next.len, next.ptr)));
}
