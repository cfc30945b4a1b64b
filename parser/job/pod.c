#include "parser/job/pod.h"

#include <inttypes.h>
#include <math.h>

#include "base/calendar.h"
#include "base/search/regex.h"

static int weight_of(const struct container *container)
{
    bool failed = container->exit_code.len && !str_is(container->exit_code, "0");
    return 8 * str_is(container->reason, "OOMKilled") + 4 * failed + 2 * (container->gpus.len > 0) +
           (container->runs || container->reason.len);
}

void container_prefer(struct container *best, const struct container *other)
{
    if (weight_of(other) > weight_of(best))
        *best = *other;
}

/* "32Gi" is binary, "32G" decimal, and "129e6" bytes. */
static struct figure quantity_of(struct str text)
{
    static const char prefixes[] = "kMGTP";
    double number = 0;
    if (text.len == 0 || str_ends(text, "i"))
        return size_parse(text, 1);
    const char *prefix = memchr(prefixes, text.ptr[text.len - 1], sizeof prefixes - 1);
    if (!str_to_double(str_slice(text, 0, text.len - (prefix != NULL)), &number))
        return (struct figure){0};
    return figure_of(BASIS_STATED,
                     number * pow(1000, prefix ? (double)(prefix - prefixes + 1) : 0));
}

/* "2026-03-10T02:30:00Z" as it is, or "Tue, 10 Mar 2026 02:30:00 +0000" in that form. */
static const char *iso_time(struct arena *arena, struct str text)
{
    static struct regex mail = {.pattern =
                                    "^\\w{3}, (\\d\\d) (\\w{3}) (\\d{4}) (\\d\\d:\\d\\d:\\d\\d)"};
    static struct regex iso = {.pattern = "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d"};
    struct match match;
    if (regex_find(&iso, text, 0, &match))
        return arena_copy(arena, match_group(&match, 0));
    if (!regex_find(&mail, text, 0, &match))
        return NULL;
    int month =
        str_choice(match_group(&match, 2), "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec");
    return month < 0
               ? NULL
               : arena_printf(arena, "%.4s-%02d-%.2sT%.8s", match_group(&match, 3).ptr, month + 1,
                              match_group(&match, 1).ptr, match_group(&match, 4).ptr);
}

void container_state(const struct table *table, struct evidence *job,
                     const struct container *container)
{
    struct arena scratch = {0};
    struct str started = str_of(iso_time(&scratch, container->started));
    struct str finished = str_of(iso_time(&scratch, container->finished));
    struct figure limit = quantity_of(container->memory_limit);
    job_state(table, job, "job_started", started);
    if (started.len && finished.len)
        job_state(table, job, "job_time",
                  str_of(arena_printf(&scratch, "%" PRId64,
                                      (stamp_time_ms(finished) - stamp_time_ms(started)) / 1000)));
    if (known(limit))
        job_state(table, job, "job_node_memory",
                  str_of(arena_printf(&scratch, "%" PRId64 " bytes", limit.bytes)));
    job_state(table, job, "job_gpus", container->gpus);
    job_state(table, job, "job_state", container->runs ? str_of("Running") : container->reason);
    if (container->exit_code.len && !str_is(container->exit_code, "0"))
        job_state(table, job, "job_stop",
                  str_of(arena_printf(&scratch, "exit code %s",
                                      arena_copy(&scratch, container->exit_code))));
    job_state(table, job, "scheduler", str_of("kubernetes"));
    arena_free(&scratch);
}

enum block { BLOCK_OTHER, BLOCK_END, BLOCK_LIMITS };

struct description {
    struct container best;
    struct container container;
    size_t name_indent; /* of the containers' names; 0: not yet seen */
    size_t block_indent;
    enum block block;
};

static void read_in_block(struct description *pod, struct str key, struct str value)
{
    struct container *container = &pod->container;
    struct str *const of_end[] = {&container->reason, &container->exit_code, &container->started,
                                  &container->finished};
    int index = str_choice(key, "Reason|Exit Code|Started|Finished");
    if (pod->block == BLOCK_END && index >= 0)
        *of_end[index] = value;
    else if (pod->block == BLOCK_LIMITS && str_is(key, "memory"))
        container->memory_limit = value;
    else if (pod->block == BLOCK_LIMITS && str_ends(key, "/gpu"))
        container->gpus = value;
}

static void read_container_line(struct description *pod, size_t indent, struct str key,
                                struct str value)
{
    if (pod->name_indent == 0 || indent <= pod->name_indent) {
        container_prefer(&pod->best, &pod->container);
        *pod = (struct description){.best = pod->best, .name_indent = indent};
    } else if (pod->block_indent && indent > pod->block_indent) {
        read_in_block(pod, key, value);
    } else {
        bool is_end = str_is(value, "Terminated") && pod->container.reason.len == 0;
        pod->container.runs |= str_is(key, "State") && str_is(value, "Running");
        pod->block = is_end ? BLOCK_END : str_is(key, "Limits") ? BLOCK_LIMITS : BLOCK_OTHER;
        pod->block_indent = indent;
    }
}

void pod_read_description(struct table *table, struct evidence *job)
{
    struct description pod = {0};
    bool in_containers = false;
    for (struct str line; table_next_line(table, &line);) {
        struct str value = str_trim(line);
        size_t indent = value.len ? (size_t)(value.ptr - line.ptr) : 0;
        struct str key = str_cut(&value, ':');
        value = str_trim(value);
        if (indent && in_containers)
            read_container_line(&pod, indent, key, value);
        if (indent || key.len == 0)
            continue;
        in_containers = str_ends(key, "Containers");
        if (str_is(key, "Name"))
            job_state(table, job, "job_pod", value);
        else if (str_is(key, "Node") && !str_starts(value, "<"))
            job_state(table, job, "job_node", str_cut(&value, '/'));
        else if (str_is(key, "Status"))
            job_state(table, job, "job_state", value);
    }
    container_prefer(&pod.best, &pod.container);
    container_state(table, job, &pod.best);
}
