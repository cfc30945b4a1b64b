#include "parser/log/message/bfc_dump.h"

#include "base/search/regex.h"

enum { CLASSES_KEPT = 4 };

static double class_bytes(struct chunk_class class)
{
    return (double)class.size_bytes * (double)class.count;
}

static void add_class(struct evidence *evidence, struct failure *failure, struct chunk_class class)
{
    for (size_t i = 0; i < failure->chunks.count; i++) {
        struct chunk_class *kept = &failure->chunks.items[i];
        if (kept->size_bytes == class.size_bytes)
            return;
        if (class_bytes(class) > class_bytes(*kept)) {
            struct chunk_class smaller = *kept;
            *kept = class;
            class = smaller;
        }
    }
    if (failure->chunks.count < CLASSES_KEPT)
        LIST_PUSH(evidence_arena_of(evidence, failure), failure->chunks, class);
}

/* Free  at 7f72221fe040 of size 4096 next 12         63 Chunks of size 2097152 totalling 126.00MiB
 * The dump's own LargestFreeBlock is 0 in nearly every release, so the holes are measured here. */
static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex entry = {
        .pattern = "(?:Free +at \\w+(?: next \\d+)?|(?<!\\d)(\\d{1,9}) Chunks) of size (\\d+)"};
    (void)state;
    struct failure *failure = evidence->failures.count ? *LIST_LAST(evidence->failures) : NULL;
    struct match match;
    for (size_t from = 0; failure && regex_find(&entry, line->raw, from, &match);
         from = match.end) {
        struct figure size = size_parse(match_group(&match, 2), 1);
        struct figure *largest = &failure->amounts[AMOUNT_LARGEST_FREE];
        int64_t count = 0;
        if (known(size) && str_to_int(match_group(&match, 1), &count))
            add_class(evidence, failure, (struct chunk_class){size.bytes, count});
        else if (size.bytes > largest->bytes)
            *largest = (struct figure){BASIS_DERIVED, size.bytes};
    }
    return false;
}

static const char *const literals[] = {"Free  at", "Free at", "Chunks of size", NULL};

const struct dialect bfc_dump = {.literals = literals, .read_line = read_line};
