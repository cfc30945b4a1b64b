#include "analyzers/code/locate.h"

#include <stdlib.h>

#include "analyzers/code/trail/names.h"
#include "parser/evidence/authorship.h"

enum { MOST_SITES = 24, MOST_PATH_PARTS = 8, LEAST_MOVABLE_BYTES = 8 };

struct locator {
    struct checkout *checkout;
    const struct evidence *log;
    struct location found;
    const struct script *stranger; /* of the frame in hand */
    const struct script *cells;
    int searches;
};

/* A paste changes blanks, and a long line is cut short. */
static bool shows(struct str line, struct str quoted)
{
    size_t at = 0;
    for (size_t i = 0; i < quoted.len; i++) {
        while (at < line.len && is_space(line.ptr[at]))
            at++;
        if (!is_space(quoted.ptr[i]) && (at == line.len || line.ptr[at++] != quoted.ptr[i]))
            return false;
    }
    return true;
}

static bool reaches(const struct node *node, struct str line)
{
    return node->text.ptr < line.ptr + line.len && node->text.ptr + node->text.len > line.ptr;
}

/* The innermost statement that has a part on the line, or NULL. */
static const struct node *statement_on(const struct node *block, struct str line)
{
    for (const struct node *statement = block->first; statement; statement = statement->next) {
        if (!reaches(statement, line))
            continue;
        const struct node *inner = NULL;
        for (const struct node *part = statement->first; part && !inner; part = part->next)
            inner =
                part->kind == NODE_BLOCK && reaches(part, line) ? statement_on(part, line) : NULL;
        return inner ? inner : statement;
    }
    return NULL;
}

static struct site site_on(const struct script *script, struct str line, const struct frame *frame)
{
    const struct node *statement = statement_on(script->outline, str_trim(line));
    const struct node *function = statement ? node_enclosing(statement, NODE_FUNCTION) : NULL;
    bool is_same = !*frame->function ||
                   str_is(function ? function->name : str_of("<module>"), frame->function);
    return (struct site){.statement = is_same ? statement : NULL, .function = function};
}

/* The frame's own line if that still reads so, or else the nearest that does, in the same function.
 */
static struct site find_in(const struct script *script, const struct frame *frame, bool is_cell)
{
    enum { MOST_TRIED = 64 };
    struct site best = {0};
    struct str quoted = str_of(frame->code);
    struct str rest = script->text;
    bool trusts_number =
        quoted.len == 0 && script->root->kind == ROOT_NAMED && *frame->function && !is_cell;
    for (int number = 1, tried = 0; rest.len && tried < MOST_TRIED; number++) {
        struct str line = str_cut(&rest, '\n');
        /* A cell's numbers are no help, so a short quote counts there if it is a whole line. */
        bool is_whole = is_cell && quoted.len && str_is(str_trim(line), frame->code);
        bool may_be = number == frame->line && !is_cell
                          ? quoted.len || trusts_number
                          : quoted.len >= LEAST_MOVABLE_BYTES || is_whole;
        if (!may_be || !shows(line, quoted) ||
            (best.statement && !is_cell &&
             llabs(number - frame->line) >= llabs(best.line - frame->line)))
            continue;
        struct site site = site_on(script, line, frame);
        site.line = number;
        best = site.statement && !(is_cell && best.statement) ? site : best;
        tried++;
    }
    return best;
}

static struct site try_script(struct locator *locator, const struct script *script,
                              const struct frame *frame)
{
    struct site site = script && script->outline ? find_in(script, frame, script == locator->cells)
                                                 : (struct site){0};
    if (script && !site.statement && *frame->code && !locator->stranger)
        locator->stranger = script;
    return site;
}

static struct str slashed(struct arena *arena, const char *file)
{
    char *path = arena_copy(arena, str_of(file));
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
    return str_of(path);
}

static struct site try_ends(struct locator *locator, const struct frame *frame, struct str path,
                            size_t least_slashes)
{
    struct checkout *checkout = locator->checkout;
    struct site site = {0};
    for (; path.len && !site.statement && str_count(path, '/') >= least_slashes;
         str_cut(&path, '/'))
        for (size_t i = 0;
             !site.statement && str_count(path, '/') < MOST_PATH_PARTS && i < checkout->roots.count;
             i++)
            site =
                try_script(locator, checkout_read(checkout, checkout->roots.items[i], path), frame);
    return site;
}

static bool is_in_cell(struct str file)
{
    return str_has(file, "In[") || str_has(file, "In [") || str_starts(file, "<ipython-input") ||
           str_has(file, "ipykernel_") || str_has(file, ".ipynb");
}

static struct site find_frame(struct locator *locator, const struct frame *frame,
                              enum author author)
{
    enum { MOST_SEARCHES = 2 };
    struct checkout *checkout = locator->checkout;
    struct str path = slashed(checkout->arena, frame->file);
    if (is_in_cell(path))
        return try_script(locator, locator->cells, frame);
    /* An installed package may be the checkout's own, but none of its files lies at the top. */
    if (author == AUTHOR_LIBRARY)
        return try_ends(locator, frame, path_within_packages(path),
                        str_count(path_within_packages(path), '/'));
    struct site site = try_ends(locator, frame, path, 0);
    if (site.statement || locator->searches++ >= MOST_SEARCHES)
        return site;
    source_place_list places =
        checkout_search(checkout, path_file_name(path), locator->log->source);
    for (size_t i = 0; i < places.count && !site.statement; i++)
        site = try_script(
            locator, checkout_read(checkout, places.items[i].root, str_of(places.items[i].path)),
            frame);
    locator->searches -= site.statement != NULL;
    return site;
}

static void add_roots(struct locator *locator)
{
    struct checkout *checkout = locator->checkout;
    const struct source_options *options = checkout->options;
    const struct evidence *log = locator->log;
    struct str name = path_file_name(str_of(log->source));
    struct str folder = {log->source, (size_t)(name.ptr - log->source)};
    for (size_t i = 0; i < options->folders.count; i++)
        checkout_add_root(checkout, ROOT_NAMED, str_of(options->folders.items[i]));
    if (log->script.len) {
        struct source_place place = {checkout_add_root(checkout, ROOT_HELD, folder), name.ptr};
        locator->cells = checkout_take(checkout, place, log->script);
    }
    if (options->folders.count)
        return;
    /* A tracker saves the script as it was when the run began. */
    if (log->is_on_disk)
        checkout_add_root(
            checkout, ROOT_NEARBY,
            str_of(arena_printf(checkout->arena, "%.*scode", (int)folder.len, folder.ptr)));
    if (log->is_on_disk)
        checkout_add_root(checkout, ROOT_NEARBY, folder);
    checkout_add_root(checkout, ROOT_NEARBY, str_of(""));
}

struct location locate_frames(struct checkout *checkout, const struct failure *failure,
                              const struct evidence *log)
{
    struct locator locator = {checkout, log, .stranger = NULL};
    site_list *sites = &locator.found.sites;
    struct site gap = {0};
    add_roots(&locator);
    for (size_t i = 0; i < failure->frames.count && sites->count < MOST_SITES; i++) {
        const struct frame *frame = &failure->frames.items[i];
        enum author author = frame_author(str_of(frame->file));
        if (sites->count && path_has(str_of(frame->file), "torch/nn/modules/module.py") &&
            str_has(str_of(frame->function), "call"))
            LIST_LAST(*sites)->calls_module |= !gap.follows_library;
        if (author < AUTHOR_LIBRARY ||
            is_one_of(str_of(frame->function), "<listcomp>|<genexpr>|<dictcomp>|<lambda>"))
            continue;
        locator.stranger = NULL;
        struct site site = find_frame(&locator, frame, author);
        gap.follows_library |= !site.statement;
        gap.follows_unread |= !site.statement && author == AUTHOR_USER;
        if (!site.statement && author == AUTHOR_USER && !locator.found.stranger)
            locator.found.stranger = locator.stranger;
        if (!site.statement)
            continue;
        site.follows_library = gap.follows_library;
        site.is_innermost = i + 1 == failure->frames.count;
        site.follows_unread = gap.follows_unread;
        LIST_PUSH(checkout->arena, *sites, site);
        gap = (struct site){0};
    }
    return locator.found;
}
