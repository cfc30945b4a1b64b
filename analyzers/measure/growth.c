#include "analyzers/measure/growth.h"

#include <math.h>

#include <string.h>

#include "analyzers/measure/device_match.h"
#include "analyzers/measure/ranks.h"
#include "analyzers/measure/trend.h"

enum { SERIES_LISTED = 64 };

/* In the order in which they are trusted to show a leak. */
enum family { FAMILY_LIVE, FAMILY_PEAK, FAMILY_RESERVED, FAMILY_DEVICE, FAMILY_COUNT };

/* A series, and the file that it is from. */
struct entry {
    const struct series *series;
    const struct evidence *source;
};

typedef LIST(struct entry) entry_list;

static enum family family_of(const struct series *series)
{
    if (series->quantity == QUANTITY_RESERVED)
        return FAMILY_RESERVED;
    if (series->quantity == QUANTITY_USED)
        return FAMILY_DEVICE;
    return series->window == WINDOW_CURRENT ? FAMILY_LIVE : FAMILY_PEAK;
}

/* On the CPU a profiler's totals drift from cycle to cycle, so those are judged one by one. */
static bool can_be_joined(const struct series *series)
{
    return series->traced && series->memory == MEMORY_GPU && !series->relative &&
           series->axis == AXIS_STEP && series->points.count;
}

static bool is_cycle_of(const struct series *earlier, const struct series *later)
{
    bool same_subject = earlier->quantity == later->quantity && earlier->device == later->device &&
                        earlier->rank == later->rank;
    return same_subject && can_be_joined(earlier) && can_be_joined(later) &&
           LIST_LAST(earlier->points)->x < later->points.items[0].x;
}

static const struct series *join_cycles(struct arena *arena, const struct series *earlier,
                                        const struct series *later)
{
    struct series *joined = arena_alloc(arena, 1, sizeof *joined);
    *joined = *earlier;
    memset(&joined->points, 0, sizeof joined->points);
    joined->readings = joined->stride = 0;
    joined->peak_bytes = MAX(earlier->peak_bytes, later->peak_bytes);
    for (size_t i = 0; i < earlier->points.count; i++)
        series_add(arena, joined, earlier->points.items[i]);
    for (size_t i = 0; i < later->points.count; i++)
        series_add(arena, joined, later->points.items[i]);
    return joined;
}

/* A label that names no memory is taken for the one that ran out. */
static const struct series *with_memory(struct arena *arena, const struct series *series,
                                        enum memory memory)
{
    if (!series->memory_guessed || series->memory == memory)
        return series;
    struct series *assigned = arena_alloc(arena, 1, sizeof *assigned);
    *assigned = *series;
    assigned->memory = memory;
    return assigned;
}

static entry_list gather_series(struct diagnosis *run, enum memory memory)
{
    enum { CYCLE_WITHIN = 256 }; /* a run's traces are in the order of rank and time */
    entry_list entries = {0};
    for (size_t s = 0; s < run->source_count; s++) {
        for (size_t i = 0; i < run->sources[s]->series.count; i++) {
            const struct series *series =
                with_memory(&run->arena, run->sources[s]->series.items[i], memory);
            if (series->swept) /* memory rises from one layer or batch size to the next: no leak */
                continue;
            struct entry *earlier = NULL;
            for (size_t at = entries.count - MIN(entries.count, CYCLE_WITHIN);
                 series->traced && !earlier && at < entries.count; at++)
                earlier = is_cycle_of(entries.items[at].series, series) ? &entries.items[at] : NULL;
            if (earlier)
                earlier->series = join_cycles(&run->arena, earlier->series, series);
            else
                LIST_PUSH(&run->arena, entries, (struct entry){series, run->sources[s]});
        }
    }
    return entries;
}

static int rank_of(struct entry entry)
{
    return entry.series->rank < 0 ? entry.source->rank : entry.series->rank;
}

static bool is_from_monitor(struct entry entry)
{
    return entry.series->quantity == QUANTITY_USED && entry.source->devices.count > 0;
}

static bool is_elsewhere(const struct job *job, struct entry entry)
{
    const struct series *series = entry.series;
    const struct failure *failure = &job->failure;
    if (series->memory != MEMORY_GPU || failure->memory != MEMORY_GPU)
        return false;
    if (is_from_monitor(entry))
        return !device_speaks_in(job, series);
    return (series->device >= 0 && failure->device >= 0 && series->device != failure->device);
}

/* Of a log that holds several processes, only the one that met the failure counts, or else the
 * last. Where it may or may not be a new one, its own steps do. */
static struct trend trend_up_to(const struct job *job, struct entry entry)
{
    const struct series *series = entry.series;
    const struct failure *failure =
        job && series->source == job->failure.at.source ? &job->failure : NULL;
    const struct setting *start_up = settings_find(
        failure && failure->settings ? failure->settings : &entry.source->settings, "starting_up");
    int64_t from_line = start_up ? start_up->at.line : 0;
    int64_t process = failure ? failure->position.process : entry.source->last_measured_process;
    if (series->process != process && !is_from_monitor(entry) && series->axis != AXIS_SECOND)
        return (struct trend){.series = series};
    if (job && series->job_label)
        return trend_before_restart(series);
    if (failure && failure->position.restarts == 0 && !job->earlier_in_process &&
        series->axis == AXIS_STEP)
        from_line = MAX(from_line, failure->position.attempt_line);
    return trend_of(series, from_line, failure ? failure->at.line : 0);
}

static bool says_more(const struct trend *a, const struct trend *b)
{
    if (a->direction != b->direction)
        return a->direction > b->direction;
    if (a->direction != TREND_UNKNOWN && a->series->traced != b->series->traced)
        return a->series->traced;
    return a->direction == TREND_GROWING ? a->rise_bytes > b->rise_bytes
                                         : a->point_count > b->point_count;
}

static bool has_rank(const entry_list *entries, int rank)
{
    for (size_t i = 0; rank >= 0 && i < entries->count; i++)
        if (rank_of(entries->items[i]) == rank)
            return true;
    return false;
}

/* Other ranks speak for the failing one only if it has no series of its own. */
static void judge_all(const entry_list *entries, const struct job *job,
                      struct trend candidates[MEMORY_COUNT][FAMILY_COUNT])
{
    int own_rank = job && has_rank(entries, job->failure.rank) ? job->failure.rank : -1;
    for (size_t i = 0; i < entries->count; i++) {
        struct entry entry = entries->items[i];
        bool of_other_rank = own_rank >= 0 && rank_of(entry) >= 0 && rank_of(entry) != own_rank;
        if (of_other_rank || (job && is_elsewhere(job, entry)))
            continue;
        struct trend trend = trend_up_to(job, entry);
        struct trend *best = &candidates[entry.series->memory][family_of(entry.series)];
        *best = says_more(&trend, best) ? trend : *best;
    }
}

/* Each rank's series with the label of the deciding one. */
static void compare_ranks(struct diagnosis *run, const entry_list *entries, const struct job *job)
{
    const struct series *deciding = run->growth.deciding.series;
    LIST(struct trend) trends = {0};
    LIST(int) ranks = {0};
    for (size_t i = 0; deciding && i < entries->count; i++) {
        struct entry entry = entries->items[i];
        if (rank_of(entry) < 0 || (ranks.count && *LIST_LAST(ranks) == rank_of(entry)) ||
            entry.series->quantity != deciding->quantity ||
            strcmp(entry.series->label, deciding->label) != 0)
            continue;
        struct trend trend = trend_up_to(job, entry);
        if (trend.direction != TREND_UNKNOWN) {
            LIST_PUSH(&run->arena, trends, trend);
            LIST_PUSH(&run->arena, ranks, rank_of(entry));
        }
    }
    ranks_compare(run, trends.items, ranks.items, trends.count);
}

static struct growth decide(const struct trend best[FAMILY_COUNT])
{
    int family = 0;
    while (family < FAMILY_DEVICE && best[family].direction == TREND_UNKNOWN)
        family++;
    struct growth growth = {.deciding = best[family]};
    if (family < FAMILY_RESERVED)
        growth.cache = best[FAMILY_RESERVED];
    /* Unless the cache is known to be flat, a filling device may be nothing but caching. */
    if (growth.deciding.direction == TREND_FLAT && best[FAMILY_RESERVED].direction == TREND_FLAT &&
        best[FAMILY_DEVICE].direction == TREND_GROWING) {
        growth.deciding = best[FAMILY_DEVICE];
        growth.outside_allocator = true;
    }
    return growth;
}

const char *series_subject(struct arena *arena, const struct series *series)
{
    static const char *const subjects[QUANTITY_COUNT] = {"allocated memory", "reserved memory",
                                                         "memory in use", "resident memory"};
    bool says_host = series->memory == MEMORY_HOST && series->quantity != QUANTITY_ALLOCATED;
    return arena_printf(arena, "%s%s%s", series->window == WINDOW_CURRENT ? "" : "the peak of ",
                        subjects[series->quantity], says_host ? " on the host" : "");
}

static const char *summarize(struct arena *arena, const struct growth *growth)
{
    static const char *const units[] = {"reading", "step", "minute"};
    const struct trend *trend = &growth->deciding;
    const struct series *series = trend->series;
    const char *subject = series_subject(arena, series);
    double scale = series->axis == AXIS_SECOND ? 60 : 1;
    const char *caveat = series->unit_guessed ? " (the unit is a guess)" : "";
    if (trend->direction == TREND_FLAT)
        return arena_printf(
            arena, "%s shows no steady rise over %lld %ss%s", subject,
            llrint(MIN(trend->span / scale + (scale == 1), (double)SIZE_LARGEST_BYTES)),
            units[series->axis],
            growth->cache.direction == TREND_GROWING ? ", though the cache grows" : "");
    double rate = MIN(trend->bytes_per_x * scale, (double)SIZE_LARGEST_BYTES);
    return arena_printf(
        arena, "%s rose %s a %s for %.0f %ss%s%s", subject, size_format((int64_t)MAX(rate, 0)).text,
        units[series->axis], trend->span / scale, units[series->axis],
        growth->outside_allocator ? " while the allocator stayed flat" : "", caveat);
}

/* The deciding series, then those of the failing rank, then as many others as are listed. */
static void list_series(struct diagnosis *run, const entry_list *entries, int own_rank)
{
    const struct series *first =
        run->growth.deciding.direction == TREND_UNKNOWN ? NULL : run->growth.deciding.series;
    if (first)
        LIST_PUSH(&run->arena, run->series, first);
    for (int own = 1; own >= 0; own--)
        for (size_t i = 0; i < entries->count && run->series.count < SERIES_LISTED; i++)
            if (entries->items[i].series != first &&
                (own_rank >= 0 && rank_of(entries->items[i]) == own_rank) == own)
                LIST_PUSH(&run->arena, run->series, entries->items[i].series);
}

/* Memory rises all through start-up and the first pass. Nothing has been repeated yet. */
static bool predates_first_update(const struct job *job, const struct series *series)
{
    const struct position *position = &job->failure.position;
    return !series->traced && series->axis != AXIS_STEP && position->restarts == 0 &&
           position->epochs <= 0 && (position->steps == 0 || job->facts.creating_state);
}

void growth_assess(struct diagnosis *run, struct job *job)
{
    struct trend candidates[MEMORY_COUNT][FAMILY_COUNT] = {0};
    enum memory first = job ? job->failure.memory : MEMORY_GPU;
    entry_list entries = gather_series(run, first);
    judge_all(&entries, job, candidates);
    struct growth own = decide(candidates[first]);
    struct growth other = decide(candidates[first == MEMORY_GPU ? MEMORY_HOST : MEMORY_GPU]);
    /* The CPU tensors in a GPU job's trace are a side show. */
    bool other_counts =
        other.deciding.direction > own.deciding.direction &&
        (own.deciding.direction == TREND_UNKNOWN || (!job && !other.deciding.series->traced));
    run->growth = other_counts ? other : own;
    if (run->growth.deciding.direction != TREND_UNKNOWN) {
        run->growth.summary = summarize(&run->arena, &run->growth);

        if (job && !other_counts && !predates_first_update(job, run->growth.deciding.series))
            job->growth = &run->growth;
    }
    list_series(run, &entries, job ? job->failure.rank : -1);
    compare_ranks(run, &entries, job);
}
