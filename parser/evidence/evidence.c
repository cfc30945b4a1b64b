#include "parser/evidence/evidence.h"

#include <stdio.h>
#include <string.h>

enum { REMARK_BYTES = 512 };
/* A batch keeps the evidence of very many files, and most have little to say. */
enum { FIRST_PAGE_BYTES = 672, USUAL_SETTINGS = 4 };

struct evidence *evidence_new(const char *source)
{
    struct arena arena = arena_in_slabs(sizeof(struct evidence) + FIRST_PAGE_BYTES);
    struct evidence *evidence = arena_alloc(&arena, 1, sizeof *evidence);
    evidence->arena = arena;
    evidence->source = arena_copy(&evidence->arena, str_of(source));
    LIST_START(&evidence->arena, evidence->settings, USUAL_SETTINGS);
    evidence->format = "log";
    evidence->rank = -1;
    evidence->steps = -1;
    return evidence;
}

void evidence_free(struct evidence *evidence)
{
    if (!evidence)
        return;
    for (size_t i = 0; i < evidence->rows.count; i++)
        evidence_free(evidence->rows.items[i]);
    arena_free(&evidence->overflow_arena);
    arena_free(&evidence->arena);
}

struct failure *evidence_add_failure(struct evidence *evidence, int64_t line)
{
    if (!evidence->has_overflow &&
        evidence->failures.count < EVIDENCE_MAX_FAILURES + 2 * evidence->failing_ranks) {
        LIST_PUSH(&evidence->arena, evidence->failures,
                  arena_alloc(&evidence->arena, 1, sizeof(struct failure)));
    } else {
        evidence->has_overflow = true;
        arena_free(&evidence->overflow_arena);
        evidence_problem(evidence, "more than %d failures: the first ones and the last are kept",
                         EVIDENCE_MAX_FAILURES);
    }
    struct failure *failure = *LIST_LAST(evidence->failures);
    *failure = (struct failure){
        .at = {evidence->source, line},
        .device = -1,
        .rank = -1,
        .position = {.steps = -1, .epochs = -1},
    };
    return failure;
}

struct arena *evidence_arena_of(struct evidence *evidence, const struct failure *failure)
{
    bool is_overflow = evidence->has_overflow && failure == *LIST_LAST(evidence->failures);
    return is_overflow ? &evidence->overflow_arena : &evidence->arena;
}

struct series *evidence_new_series(struct evidence *evidence, enum memory memory,
                                   enum quantity quantity, const char *label)
{
    struct series *series = arena_alloc(&evidence->arena, 1, sizeof *series);
    *series = (struct series){
        .source = evidence->source,
        .label = arena_copy(&evidence->arena, str_of(label)),
        .memory = memory,
        .quantity = quantity,
        .device = -1,
        .rank = -1,
    };
    return series;
}

struct series *evidence_add_series(struct evidence *evidence, enum memory memory,
                                   enum quantity quantity, const char *label)
{
    if (evidence->series.count >= EVIDENCE_MAX_SERIES) {
        evidence_problem(evidence, "more than %d memory series: the rest are left out",
                         EVIDENCE_MAX_SERIES);
        return NULL;
    }
    struct series *series = evidence_new_series(evidence, memory, quantity, label);
    LIST_PUSH(&evidence->arena, evidence->series, series);
    return series;
}

struct device *evidence_device(struct evidence *evidence, int index)
{
    for (size_t i = 0; i < evidence->devices.count; i++)
        if (evidence->devices.items[i]->index == index)
            return evidence->devices.items[i];
    if (evidence->devices.count >= EVIDENCE_MAX_DEVICES) {
        evidence_problem(evidence, "more than %d devices: the rest are left out",
                         EVIDENCE_MAX_DEVICES);
        return NULL;
    }
    struct device *device = arena_alloc(&evidence->arena, 1, sizeof *device);
    device->index = index;
    LIST_PUSH(&evidence->arena, evidence->devices, device);
    return device;
}

const struct setting *evidence_setting(const struct evidence *evidence, const char *name)
{
    return settings_find(&evidence->settings, name);
}

void evidence_set(struct evidence *evidence, const char *name, struct str value, int64_t line)
{
    settings_put(&evidence->arena, &evidence->settings, name, value,
                 (struct origin){evidence->source, line});
}

struct note *evidence_note(struct evidence *evidence, int64_t line, const char *format, ...)
{
    char text[REMARK_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < evidence->notes.count; i++)
        if (strcmp(evidence->notes.items[i].text, text) == 0)
            return NULL;
    if (evidence->notes.count == EVIDENCE_MAX_REMARKS)
        return NULL;
    LIST_PUSH(&evidence->arena, evidence->notes,
              (struct note){.text = arena_copy(&evidence->arena, str_of(text)), .line = line});
    return LIST_LAST(evidence->notes);
}

void evidence_problem(struct evidence *evidence, const char *format, ...)
{
    char text[REMARK_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (evidence->problems.count < EVIDENCE_MAX_REMARKS &&
        str_index(str_of(text), evidence->problems.items, evidence->problems.count) < 0)
        LIST_PUSH(&evidence->arena, evidence->problems, arena_copy(&evidence->arena, str_of(text)));
}
