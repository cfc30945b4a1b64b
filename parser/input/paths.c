/* Opens what the user named, and walks folders. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parser/evidence/file_format.h"
#include "parser/input/bytes/limits.h"
#include "parser/input/item.h"

/* Entries of a folder, waiting for a worker. Among thousands, a task for each costs too much. */
enum { MOST_ENTRIES_IN_VISIT = 16, VISITS_TO_FOLDER = 64 };

struct visit {
    struct reading *reading;
    int depth;
    size_t root_bytes;
    struct buf path; /* the folder's, with a slash */
    size_t count;
    struct dirent *entries[MOST_ENTRIES_IN_VISIT];
};

static void read_stream(struct item item, struct stream *stream)
{
    item.budget = &(struct budget){.packed = stream};
    read_layers(&item, stream);
    stream_close(stream);
}

static void read_descriptor(struct item item, int descriptor, const struct stat *status)
{
    struct volume file = {.descriptor = descriptor, .size_bytes = status->st_size};
    struct stream *stream =
        stream_from_descriptor(descriptor, S_ISREG(status->st_mode) ? status->st_size : -1);
    if (S_ISREG(status->st_mode)) {
        item.file = &file;
        stream_peek(stream, FORMAT_HEAD_BYTES); /* in one call to the system, not in pieces */
    }
    read_stream(item, stream);
}

static void read_file(struct item item, const struct stat *status, int open_flags)
{
    int descriptor = open(item.source, O_RDONLY | O_NOCTTY | open_flags);
    if (descriptor < 0) {
        found_unreadable(&item, strerror(errno));
        return;
    }
    read_descriptor(item, descriptor, status);
    close(descriptor);
}

static void visit_entries(void *argument);

static void add_visit(const struct item *folder, int depth, struct dirent **entries, size_t count)
{
    struct visit *visit = xmalloc(sizeof *visit);
    *visit = (struct visit){.reading = folder->reading, .depth = depth, .count = count};
    buf_puts(&visit->path, folder->source);
    if (!str_ends(buf_str(&visit->path), "/"))
        buf_putc(&visit->path, '/');
    visit->root_bytes = folder->named ? visit->path.len : folder->root_bytes;
    memcpy(visit->entries, entries, count * sizeof(struct dirent *));
    pool_add(folder->reading->pool, visit_entries, visit);
}

static int is_visited(const struct dirent *entry)
{
    return str_choice(str_of(entry->d_name), ".|..|.git") < 0;
}

/* The pool takes the newest first. What is read in the order of the report lies so in memory,
 * where each later pass then finds it far sooner. */
static int compare_backwards(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*b)->d_name, (*a)->d_name);
}

static void read_folder(const struct item *folder, int depth)
{
    if (depth == INPUT_MAX_FOLDER_DEPTH) {
        found_problem(folder, "deeper than the limit of %d folders", INPUT_MAX_FOLDER_DEPTH);
        return;
    }
    struct dirent **entries = NULL;
    int count = scandir(folder->source, &entries, is_visited, compare_backwards);
    if (count < 0)
        found_problem(folder, "%s", strerror(errno));
    int step = MIN(1 + count / VISITS_TO_FOLDER, MOST_ENTRIES_IN_VISIT);
    for (int i = 0; i < count; i += step)
        add_visit(folder, depth + 1, entries + i, (size_t)MIN(step, count - i));
    free(entries);
}

static bool is_ignored(const struct input_options *options, const struct stat *status)
{
    for (size_t i = 0; i < options->ignored.count; i++)
        if (options->ignored.items[i].st_dev == status->st_dev &&
            options->ignored.items[i].st_ino == status->st_ino)
            return true;
    return false;
}

static bool is_stopped(const struct reading *reading)
{
    return reading->options->stop && *reading->options->stop;
}

/* A link is never followed: what it points to is either read anyway, or outside the tree. */
enum { VISIT_FLAGS = O_NOFOLLOW | O_NONBLOCK };

/* `descriptor` is negative if it has not been opened. */
static void read_found(struct item item, int descriptor, int depth)
{
    struct stat status;
    if ((descriptor < 0 ? lstat(item.source, &status) : fstat(descriptor, &status)) != 0) {
        found_unreadable(&item, strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        if (!found_excluded(&item))
            read_folder(&item, depth);
    } else if (!S_ISREG(status.st_mode)) {
        found_nothing_to_read(&item);
    } else if (!is_ignored(item.reading->options, &status)) {
        item.size_bytes = status.st_size;
        if (found_excluded(&item))
            return;
        if (descriptor < 0)
            read_file(item, &status, VISIT_FLAGS);
        else
            read_descriptor(item, descriptor, &status);
    }
}

static void visit_entry(const struct visit *visit, const struct dirent *entry)
{
    struct item item = {
        .reading = visit->reading, .source = visit->path.ptr, .root_bytes = visit->root_bytes};
    /* Where the listing tells, opening a file first saves a second walk along the path. */
    int descriptor =
        entry->d_type == DT_REG ? open(item.source, O_RDONLY | O_NOCTTY | VISIT_FLAGS) : -1;
    read_found(item, descriptor, visit->depth);
    if (descriptor >= 0)
        close(descriptor);
}

static void visit_entries(void *argument)
{
    struct visit *visit = argument;
    size_t folder_bytes = visit->path.len;
    for (size_t i = visit->count; i--;) {
        buf_resize(&visit->path, folder_bytes);
        buf_puts(&visit->path, visit->entries[i]->d_name);
        if (is_stopped(visit->reading))
            visit->reading->left_unread = true;
        else
            visit_entry(visit, visit->entries[i]);
        free(visit->entries[i]);
    }
    buf_free(&visit->path);
    free(visit);
}

static void read_standard_input(struct item item)
{
    struct stat status;
    item.source = "stdin";
    if (fstat(STDIN_FILENO, &status) == 0 && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0)
        read_descriptor(item, STDIN_FILENO, &status);
    else
        read_stream(item, stream_from_descriptor(STDIN_FILENO, -1));
}

struct named_inputs {
    struct reading *reading;
    const struct named_input *inputs;
};

static void read_named_input(void *context, size_t index)
{
    const struct named_inputs *named = context;
    struct item item = {.reading = named->reading,
                        .source = named->inputs[index].name,
                        .named = true,
                        .is_live = named->inputs[index].is_live};
    struct stat status;
    item.root_bytes = strlen(item.source) - path_tail(str_of(item.source), 1).len;
    if (named->inputs[index].bytes)
        read_stream(item, named->inputs[index].bytes);
    else if (strcmp(item.source, "-") == 0)
        read_standard_input(item);
    else if (stat(item.source, &status) != 0)
        found_unreadable(&item, strerror(errno));
    else if (S_ISDIR(status.st_mode))
        read_folder(&item, 0);
    else if (!found_excluded(&item))
        read_file(item, &status, 0);
}

struct findings input_read(const struct input_options *options, struct pool *pool,
                           const struct named_input *inputs, size_t count)
{
    struct reading reading = {.options = options, .pool = pool};
    pthread_mutex_init(&reading.lock, NULL);
    pool_for_each(pool, count, read_named_input, &(struct named_inputs){&reading, inputs});
    if (reading.left_unread)
        found_problem(&(struct item){.reading = &reading, .source = inputs[0].name},
                      "interrupted; some files were not read");
    struct findings findings = reading_finish(&reading);
    pthread_mutex_destroy(&reading.lock);
    return findings;
}
