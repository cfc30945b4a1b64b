/* Collects findings from all threads, and puts them in an order that does not show which. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parser/input/item.h"

static void add(const struct item *item, struct finding finding)
{
    struct reading *reading = item->reading;
    finding.place = item->place;
    finding.root_bytes = item->root_bytes;
    finding.named = item->named;
    pthread_mutex_lock(&reading->lock);
    alloc_holding(&reading->lock);
    finding.source = arena_copy(&reading->arena, str_of(item->source));
    LIST_PUSH(NULL, reading->entries, (struct entry){finding, item->joint});
    alloc_holding(NULL);
    pthread_mutex_unlock(&reading->lock);
    if (reading->options->on_progress)
        reading->options->on_progress(reading->options->progress_context, 1, 0);
}

void found_evidence(const struct item *item, struct evidence *evidence)
{
    add(item, (struct finding){.kind = FINDING_EVIDENCE, .evidence = evidence});
}

void found_report(const struct item *item, struct buf json)
{
    add(item, (struct finding){.kind = FINDING_REPORT, .text = json});
}

void found_problem(const struct item *item, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct finding finding = {.kind = FINDING_PROBLEM};
    buf_puts(&finding.text, text);
    add(item, finding);
}

void found_unreadable(const struct item *item, const char *why)
{
    struct evidence *evidence = evidence_new(item->source);
    evidence_problem(evidence, "%s", why);
    found_evidence(item, evidence);
}

void found_nothing_to_read(const struct item *item)
{
    int64_t size_bytes = MIN(MAX(item->size_bytes, 0), SIZE_LARGEST_BYTES);
    if (item->named)
        found_unreadable(item, "a binary file that is no log, trace, snapshot or archive");
    else
        add(item, (struct finding){.kind = FINDING_PASSED_OVER, .size_bytes = size_bytes});
}

/* A glob may fit any run of whole components below the named folder or, if it has a slash, above.
 */
static bool fits_glob(const struct item *item, const char *glob)
{
    struct buf patterns[2] = {{0}};
    struct str own = str_from(str_of(glob), str_starts(str_of(glob), "./") ? 2 : 0);
    own = str_from(own, str_starts(own, "**/") ? 3 : 0);
    buf_add(&patterns[0], str_slice(own, 0, own.len - str_ends(own, "/")));
    buf_printf(&patterns[1], "%s/*", patterns[0].ptr);
    bool fits = false;
    const char *rest = item->source + (strchr(patterns[0].ptr, '/') ? 0 : item->root_bytes);
    for (; rest && !fits; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL)
        fits = fnmatch(patterns[0].ptr, rest, 0) == 0 || fnmatch(patterns[1].ptr, rest, 0) == 0;
    buf_free(&patterns[0]);
    buf_free(&patterns[1]);
    return fits;
}

bool found_excluded(const struct item *item)
{
    const struct input_options *options = item->reading->options;
    struct item passed = *item;
    passed.named = false;
    for (size_t i = 0; i < options->excluded.count; i++) {
        if (fits_glob(item, options->excluded.items[i])) {
            found_nothing_to_read(&passed);
            return true;
        }
    }
    return false;
}

struct joint_budget *found_outermost_archive(const struct item *item)
{
    struct reading *reading = item->reading;
    pthread_mutex_lock(&reading->lock);
    alloc_holding(&reading->lock);
    struct outermost *archive = arena_alloc(&reading->arena, 1, sizeof *archive);
    archive->source = arena_copy(&reading->arena, str_of(item->source));
    LIST_PUSH(&reading->arena, reading->archives, archive);
    alloc_holding(NULL);
    pthread_mutex_unlock(&reading->lock);
    return &archive->joint;
}

static void free_finding(struct finding *finding)
{
    evidence_free(finding->evidence);
    buf_free(&finding->text);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free_finding(&findings->items[i]);
    free(findings->items);
    arena_free(&findings->arena);
    *findings = (struct findings){0};
}

/* 0 for two readings of the same thing. */
static int compare_identity(const struct finding *a, const struct finding *b)
{
    int order = strcmp(a->source, b->source);
    if (order == 0)
        order = (a->place > b->place) - (a->place < b->place);
    if (order == 0)
        order = (int)a->kind - (int)b->kind;
    if (order == 0 && a->kind == FINDING_PROBLEM)
        order = strcmp(a->text.ptr, b->text.ptr);
    return order;
}

static int compare_entries(const void *left, const void *right)
{
    const struct finding *a = &((const struct entry *)left)->finding;
    const struct finding *b = &((const struct entry *)right)->finding;
    int order = compare_identity(a, b);
    return order ? order : (int)b->named - (int)a->named;
}

struct findings reading_finish(struct reading *reading)
{
    for (size_t i = 0; i < reading->archives.count; i++) {
        const struct outermost *archive = reading->archives.items[i];
        if (archive->joint.exhausted)
            found_problem(&(struct item){.reading = reading, .source = archive->source}, "%s",
                          budget_joint_message().text);
    }
    struct entry *entries = reading->entries.items;
    size_t count = reading->entries.count;
    LIST_SORT(reading->entries, compare_entries);
    struct findings kept = {.items = xcalloc(count, sizeof *kept.items)};
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = &entries[i].finding;
        bool repeat = kept.count > 0 && compare_identity(LIST_LAST(kept), finding) == 0;
        if (repeat || (entries[i].joint && entries[i].joint->exhausted))
            free_finding(finding);
        else
            kept.items[kept.count++] = *finding;
    }
    free(entries);
    kept.arena = reading->arena;
    return kept;
}
