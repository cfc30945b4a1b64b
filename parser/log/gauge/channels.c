#include "parser/log/gauge/channels.h"

#include <math.h>
#include <stdlib.h>

#include "parser/log/text/limits.h"

/* Fewer prints of an unknown label are more likely a setting or a remark than a gauge. */
enum { FEWEST_READINGS = 3 };
/* Every rank is followed, the higher ones with shorter series and fewer labels. */
enum { RANKS_IN_FULL = 8, RANKS_WITH_MANY_LABELS = 256, MANY_LABELS = 24, FEW_LABELS = 4 };
/* The same where each rank has a file. All of them may have failed. */
enum { FILES_IN_FULL = 64, FAILED_FILES_IN_FULL = 512, FILES_UNTIL_HALVED = 4096 };
enum { EARLIER_SERIES = 64 }; /* kept of processes that did not fail */
#define LARGEST_USE_BYTES (200 * SIZE_GIB)

struct channel {
    struct reading reading;
    struct series series;
    int64_t guessed_unit_bytes;
};

static bool is_channel_for(const struct channel *channel, const struct reading *reading, int device,
                           int rank)
{
    return channel && channel->reading.key == reading->key && channel->series.device == device &&
           channel->series.rank == rank;
}

/* When all are taken, the one that has longest had a single reading makes way. */
static struct channel *spare_channel(struct arena *arena, channel_list *group, int rank)
{
    size_t most = rank < 0                        ? LOG_MAX_GAUGES
                  : rank < RANKS_WITH_MANY_LABELS ? MANY_LABELS
                                                  : FEW_LABELS;
    if (group->count < most) {
        LIST_PUSH(arena, *group, arena_alloc(arena, 1, sizeof(struct channel)));
        return *LIST_LAST(*group);
    }
    struct channel *spare = NULL;
    for (size_t i = 0; i < group->count; i++) {
        struct channel *channel = group->items[i];
        if (channel->series.readings <= 1 &&
            (!spare || channel->series.last_line < spare->series.last_line))
            spare = channel;
    }
    return spare;
}

static struct channel *find_channel(struct channels *channels, const struct reading *reading,
                                    int device, int rank)
{
    if (rank >= EVIDENCE_MAX_RANKS) {
        evidence_problem(channels->evidence,
                         "more than %d ranks: the readings of the rest are left out",
                         EVIDENCE_MAX_RANKS);
        return NULL;
    }
    while (channels->groups.count <= (size_t)(rank + 1L))
        LIST_PUSH(channels->scratch, channels->groups, (channel_list){0});
    channel_list *group = &channels->groups.items[rank + 1];
    for (size_t i = 0; i < group->count; i++)
        if (is_channel_for(group->items[i], reading, device, rank))
            return group->items[i];
    struct channel *channel = spare_channel(channels->scratch, group, rank);
    if (!channel)
        return NULL;
    struct series series = {.device = device,
                            .rank = rank,
                            .is_short = rank >= RANKS_IN_FULL,
                            .points = channel->series.points};
    series.points.count = 0;
    *channel = (struct channel){.reading = *reading, .series = series};
    return channel;
}

/* A trend does not depend on the unit, and the magnitudes of bytes, MiB and GiB hardly overlap. */
static int64_t guess_unit_bytes(const struct reading *reading, double value)
{
    enum { MOST_MIB = 200000, MOST_GIB = 200, LEAST_MIB = 32, BLOCK_BYTES = 512 };
    if (value >= MOST_MIB)
        return reading->quantity == QUANTITY_RSS && value < 1e8 ? SIZE_KIB : 1;
    /* An allocator counts in blocks, so an exact quotient tells what it was divided by.
     * A multiple of four blocks may also be a cache's 2 MiB segments, counted in GiB. */
    bool is_exact_mib = fmod(value * (double)SIZE_MIB, BLOCK_BYTES) == 0 &&
                        fmod(value * (double)SIZE_MIB, 4 * BLOCK_BYTES) != 0;
    if (value < MOST_GIB && value != floor(value))
        return is_exact_mib ? SIZE_MIB : SIZE_GIB;
    return value >= LEAST_MIB ? SIZE_MIB : 0;
}

/* A series that opens near zero looks like GiB, or MiB, until it outgrows that. */
static void revise_unit(struct channel *channel, int64_t unit_bytes)
{
    int64_t earlier_bytes = channel->guessed_unit_bytes;
    if (!unit_bytes || (earlier_bytes && unit_bytes >= earlier_bytes))
        return;
    channel->guessed_unit_bytes = unit_bytes;
    if (!earlier_bytes)
        return;
    struct series *series = &channel->series;
    int64_t divisor = earlier_bytes / unit_bytes;
    for (size_t i = 0; i < series->points.count; i++) {
        series->points.items[i].low_bytes /= divisor;
        series->points.items[i].high_bytes /= divisor;
    }
    series->peak_bytes /= divisor;
}

static bool is_series(const struct channel *channel)
{
    return channel->series.readings >= (channel->reading.by_rule ? 1 : FEWEST_READINGS) &&
           (channel->series.peak_bytes > 0 || channel->reading.counts_down);
}

static void add_sample(struct channels *channels, struct channel *channel,
                       const struct reading *reading, const struct numbers *numbers,
                       struct sample_place place)
{
    double value = numbers_value(numbers, (size_t)reading->value_at);
    bool beyond_any_device =
        value * (double)channel->guessed_unit_bytes > (double)LARGEST_USE_BYTES;
    if (!reading->unit_bytes && (!channel->guessed_unit_bytes || beyond_any_device))
        revise_unit(channel, guess_unit_bytes(reading, value));
    double unit_bytes =
        (double)(reading->unit_bytes ? reading->unit_bytes : channel->guessed_unit_bytes);
    double exact = value * unit_bytes;
    if (unit_bytes == 0 || exact < 0 || exact > (double)SIZE_LARGEST_BYTES)
        return;
    int64_t bytes = (int64_t)exact * (reading->counts_down ? -1 : 1);
    if (reading->capacity_at != NO_NUMBER) {
        double total = numbers_value(numbers, (size_t)reading->capacity_at);
        channel->series.capacity =
            reading->capacity_is_percent
                ? figure_of(BASIS_DERIVED, total > 0 ? 100 * exact / total : -1)
                : figure_of(BASIS_STATED, total * unit_bytes);
    }
    series_add(NULL, &channel->series,
               (struct point){(double)place.steps, bytes, bytes, place.line});
    channels->has_series |= is_series(channel);
    channels->has_new_sample = true;
}

void channels_add(struct channels *channels, const struct gauge_plan *plan,
                  const struct numbers *numbers, struct sample_place place)
{
    for (const struct reading *reading = plan->readings; reading < plan->readings + plan->count;
         reading++) {
        if ((size_t)MAX(reading->value_at, MAX(reading->device_at, reading->capacity_at)) >=
            numbers->count)
            continue;
        int device = reading->device_at == NO_NUMBER
                         ? -1
                         : (int)fmin(numbers_value(numbers, (size_t)reading->device_at), INT16_MAX);
        uint64_t hash = reading->key + (uint64_t)(device * 17 + place.rank * 5);
        struct channel **shortcut = &channels->shortcuts[hash % CHANNEL_SHORTCUTS];
        if (!is_channel_for(*shortcut, reading, device, place.rank))
            *shortcut = find_channel(channels, reading, device, place.rank);
        if (*shortcut)
            add_sample(channels, *shortcut, reading, numbers, place);
    }
}

void channels_mark_gap(struct channels *channels, int64_t line)
{
    for (size_t g = 0; g < MIN(channels->groups.count, RANKS_IN_FULL + 1); g++)
        for (size_t i = 0; i < channels->groups.items[g].count; i++)
            channels->groups.items[g].items[i]->series.gap_line = line;
}

/* The points carry step counts. Where those hardly move, the readings' own order is the axis. */
static void choose_axis(struct series *series)
{
    struct point *points = series->points.items;
    size_t rises = 0;
    for (size_t i = 1; i < series->points.count; i++)
        rises += points[i].x > points[i - 1].x;
    series->axis = rises >= 2 && rises * 16 >= series->points.count ? AXIS_STEP : AXIS_SAMPLE;
    for (size_t i = 0; i < series->points.count; i++)
        points[i].x =
            series->axis == AXIS_STEP ? MAX(points[i].x, 0) : (double)i * (double)series->stride;
}

/* What is left was stored as a negative amount. It is use, less a capacity that no line states. */
static void count_from_lowest(struct series *series)
{
    int64_t lowest = 0;
    for (size_t i = 0; i < series->points.count; i++)
        lowest = MIN(lowest, series->points.items[i].low_bytes);
    for (size_t i = 0; i < series->points.count; i++) {
        series->points.items[i].low_bytes -= lowest;
        series->points.items[i].high_bytes -= lowest;
        series->peak_bytes = MAX(series->peak_bytes, series->points.items[i].high_bytes);
    }
    series->last_bytes -= lowest;
    series->relative = true;
}

static void publish(const struct channels *channels, const struct channel *channel)
{
    struct evidence *evidence = channels->evidence;
    const struct reading *reading = &channel->reading;
    struct series *series = arena_alloc(&evidence->arena, 1, sizeof *series);
    *series = channel->series;
    series->source = evidence->source;
    series->label = arena_copy(&evidence->arena, str_of(reading->label));
    series->memory = reading->memory;
    series->quantity = reading->quantity;
    series->window = reading->window;
    series->memory_guessed = reading->memory_guessed;
    series->unit_guessed = channel->guessed_unit_bytes > 1; /* nine digits can only be bytes */
    series->swept = channels->swept;
    series->process = channels->process;
    if (evidence->least_peers >= (evidence->failures.count ? FAILED_FILES_IN_FULL : FILES_IN_FULL))
        series_shorten(series, evidence->least_peers < FILES_UNTIL_HALVED
                                   ? SERIES_SHORT_POINTS
                                   : SERIES_SHORT_POINTS / 2);
    series->points.capacity = series->points.count;
    series->points.items =
        memcpy(arena_alloc(&evidence->arena, series->points.count, sizeof(struct point)),
               series->points.items, series->points.count * sizeof(struct point));
    choose_axis(series);
    if (reading->counts_down)
        count_from_lowest(series);
    evidence->last_measured_process = MAX(evidence->last_measured_process, series->process);
    LIST_PUSH(&evidence->arena, evidence->series, series);
}

/* Moves the points from the line on to a series of their own. */
static struct series split_off(struct series *series, int64_t line)
{
    struct series later = {.device = series->device,
                           .rank = series->rank,
                           .is_short = series->is_short,
                           .capacity = series->capacity};
    size_t kept = series->points.count;
    while (kept > 0 && series->points.items[kept - 1].line >= line)
        kept--;
    for (size_t i = kept; i < series->points.count; i++)
        series_add(NULL, &later, series->points.items[i]);
    if (kept == series->points.count)
        return later;
    series->points.count = kept;
    series->readings = (int64_t)kept * series->stride;
    series->peak_bytes = 0;
    for (size_t i = 0; i < kept; i++) {
        series->peak_bytes = MAX(series->peak_bytes, series->points.items[i].high_bytes);
        series->last_bytes = series->points.items[i].low_bytes;
        series->last_line = series->points.items[i].line;
    }
    return later;
}

/* Publishes what lies before the line, until the evidence has `most` series. */
static void publish_before(struct channels *channels, int64_t line, size_t most)
{
    for (size_t g = 0; g < channels->groups.count; g++) {
        for (size_t i = 0; i < channels->groups.items[g].count; i++) {
            struct channel *channel = channels->groups.items[g].items[i];
            struct series later = split_off(&channel->series, line);
            if (is_series(channel) && channels->evidence->series.count < most)
                publish(channels, channel);
            free(channel->series.points.items);
            channel->series = later;
        }
    }
}

void channels_end_process(struct channels *channels, int64_t line, bool had_failure)
{
    bool keeps_all = had_failure && channels->evidence->series.count < EVIDENCE_MAX_SERIES;
    publish_before(channels, line, keeps_all ? SIZE_MAX : EARLIER_SERIES);
    channels->process++;
}

void channels_finish(struct channels *channels, bool publishes)
{
    publish_before(channels, INT64_MAX, publishes ? SIZE_MAX : 0);
}
