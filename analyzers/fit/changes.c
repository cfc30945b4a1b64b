#include "analyzers/fit/changes.h"

#include <math.h>

#include "analyzers/job/survival.h"
#include "parser/evidence/authorship.h"

enum {
    CHANGES_LISTED = 6,
    TELLING_POINTS = 60,
    BETTER_PENALTY = 50,
    ONE_SIDED_PENALTY = 15,
    UNDIRECTED_PENALTY = 10
};

/* Off is 0, and any word is 1. */
static double level_of(const char *value)
{
    double number = 0;
    return str_to_double(str_of(value), &number)
               ? number
               : !value_is_off(value) && !word_is(value, "full|unset");
}

static bool is_figure(const struct dial *dial)
{
    return word_is(dial->rule.id, "capacity|neighbours");
}

static bool are_same(const struct dial *dial, const char *a, const char *b)
{
    /* A monitor and PyTorch differ on a card's size, and a desktop's share comes and goes. */
    if (is_figure(dial))
        return fabs(level_of(a) - level_of(b)) <= fmax(1, 0.08 * level_of(a));
    if (word_is(dial->rule.id, "gpu"))
        return strstr(a, b) || strstr(b, a);
    if (word_is(dial->rule.id, "model|sharding") && (strchr(a, '/') || strchr(b, '/')))
        return str_is_nocase(path_file_name(str_of(a)), path_file_name(str_of(b)).ptr);
    return str_is_nocase(str_of(a), b) || (value_is_off(a) && value_is_off(b));
}

/* The rules of `settings` and the head of a log may call one setting by two names. */
static const struct dial_value *counterpart(const struct profile *profile,
                                            const struct dial_value *value)
{
    const struct dial_value *same = profile_find(profile, value->name);
    const struct dial_value *like = same ? NULL : profile_dial(profile, value->dial->rule.id);
    return like && (fact_find(str_of(like->name)) || fact_find(str_of(value->name))) &&
                   word_is(like->dial->rule.id, "batch")
               ? like
               : same;
}

int changes_count(const struct profile *a, const struct profile *b)
{
    int count = 0;
    for (size_t i = 0; i < a->values.count; i++) {
        const struct dial_value *own = &a->values.items[i];
        const struct dial_value *other = counterpart(b, own);
        count += other && own->dial->points && !are_same(own->dial, own->value, other->value);
    }
    return count;
}

static void list_change(struct job *job, const struct dial_value *now, const char *good,
                        int penalty)
{
    const struct dial *dial = now->dial;
    if (!dial->points || are_same(dial, now->value, good))
        return;
    double rise = dial->worse == WORSE_ANY ? 0 : level_of(now->value) - level_of(good);
    bool is_worse = dial->worse == WORSE_UP ? rise > 0 : rise < 0;
    struct change change = {now, good, is_worse,
                            dial->points - penalty -
                                (is_worse    ? 0
                                 : rise != 0 ? BETTER_PENALTY
                                             : UNDIRECTED_PENALTY)};
    struct comparison *comparison = &job->comparison;
    LIST_PUSH(job->arena, comparison->changes, change);
    struct change *items = comparison->changes.items;
    for (size_t at = comparison->changes.count - 1; at > 0 && items[at - 1].points < change.points;
         at--) {
        items[at] = items[at - 1];
        items[at - 1] = change;
    }
}

/* A log that states next to nothing does not show that a flag was absent. */
static bool states_settings(const struct profile *profile)
{
    return profile->values.count >= 2;
}

static void compare(struct job *job, const struct profile *good)
{
    const struct profile *own = &job->run->profile;
    job->comparison.good = good;
    for (size_t i = 0; i < own->values.count; i++) {
        const struct dial_value *now = &own->values.items[i];
        const struct dial_value *before = counterpart(good, now);
        if (before)
            list_change(job, now, before->value, 0);
        else if (now->is_flag && states_settings(good))
            list_change(job, now, "off", ONE_SIDED_PENALTY);
    }
    for (size_t i = 0; states_settings(own) && i < good->values.count; i++) {
        const struct dial_value *before = &good->values.items[i];
        if (!before->is_flag || profile_find(own, before->name))
            continue;
        struct dial_value *now = arena_alloc(job->arena, 1, sizeof *now);
        *now = (struct dial_value){before->dial, before->name, "off", {0}, true};
        list_change(job, now, before->value, ONE_SIDED_PENALTY);
    }
    job->comparison.changes.count = MIN(job->comparison.changes.count, CHANGES_LISTED);
}

static const struct profile *earlier_attempt(const struct job *job)
{
    const struct evidence *log = job->run->own_source;
    for (size_t i = MIN((size_t)job->failure.position.attempt, log->attempts.count); i--;) {
        const struct attempt *attempt = &log->attempts.items[i];
        bool fitted = (attempt->steps > 0 || attempt->finished) && !attempt->raised;
        for (size_t f = 0; fitted && f < log->failures.count; f++)
            fitted = log->failures.items[f]->position.attempt != (int64_t)i ||
                     was_survived(log->failures.items[f]);
        if (!fitted)
            continue;
        struct profile *profile = arena_alloc(job->arena, 1, sizeof *profile);
        *profile = profile_of_attempt(job->arena, job->rules, log, i);
        return changes_count(&job->run->profile, profile) ? profile : NULL;
    }
    return NULL;
}

/* Of those with the fewest differences, the one with the largest batch. */
static const struct profile *nearest_peer(const struct job *job, const struct peers *peers)
{
    const struct profile *nearest = NULL;
    double best = -INFINITY;
    for (size_t i = 0; i < peers->list.count; i++) {
        const struct profile *peer = peers->list.items[i];
        const struct dial_value *batch = profile_dial(peer, "batch");
        double nearness =
            atan(batch ? level_of(batch->value) : 0) - 2 * changes_count(&job->run->profile, peer);
        if (peer->fitted && nearness > best) {
            nearest = peer;
            best = nearness;
        }
    }
    return nearest;
}

static const struct change *telling_change(const struct job *job)
{
    const struct change *first =
        job->comparison.changes.count ? job->comparison.changes.items : NULL;
    return first && first->points >= TELLING_POINTS - UNDIRECTED_PENALTY ? first : NULL;
}

const struct change *change_undone_by(const struct job *job, const char *remedy_id)
{
    const struct change *change = telling_change(job);
    const char *remedy = !change                     ? ""
                         : change->now->dial->remedy ? change->now->dial->remedy
                                                     : "undo-change";
    return strcmp(remedy, remedy_id) == 0 ? change : NULL;
}

int64_t change_good_count(const struct job *job, const char *remedy_id)
{
    const struct change *change = change_undone_by(job, remedy_id);
    int64_t count = 0;
    return change && change->is_worse && str_to_int(str_of(change->good), &count) ? count : 0;
}

void changes_find(struct job *job, const struct peers *peers)
{
    const struct profile *good = peers->is_named ? NULL : earlier_attempt(job);
    good = good ? good : nearest_peer(job, peers);
    if (!good)
        return;
    compare(job, good);
    const struct change *change = telling_change(job);
    if (!change)
        return;
    job->facts.change = arena_printf(job->arena, "%s went from %s to %s", change->now->name,
                                     change->good, change->now->value);
    job->facts.changed = change->is_worse ? change->now->dial->blames : NULL;
    if (!change->now->dial->remedy)
        job->facts.change_undone =
            arena_printf(job->arena, "%s %s", change->now->name, change->good);
}

const char *changes_border(const struct job *job, const struct peers *peers)
{
    enum { FEWEST_RUNS = 3 };
    const struct change *change = telling_change(job);
    if (!change || !change->is_worse || change->now->dial->worse != WORSE_UP)
        return NULL;
    double fitted = level_of(change->good);
    double died = level_of(change->now->value);
    int runs = 1;
    for (size_t i = 0; i < peers->list.count; i++) {
        const struct profile *peer = peers->list.items[i];
        const struct dial_value *value = counterpart(peer, change->now);
        if (!value || changes_count(&job->run->profile, peer) >
                          !are_same(value->dial, value->value, change->now->value))
            continue;
        fitted = peer->fitted ? fmax(fitted, level_of(value->value)) : fitted;
        died = peer->died ? fmin(died, level_of(value->value)) : died;
        runs++;
    }
    return runs < FEWEST_RUNS || fitted >= died
               ? NULL
               : arena_printf(job->arena, "Of %d runs, %s up to %.0f fitted; %.0f and over died.",
                              runs, change->now->name, fitted, died);
}

/* At small batches the optimizer's step sets the peak, and a line through such peaks promises too
 * much. */
const char *changes_largest_batch(const struct job *job, const struct peers *peers)
{
    const double usable_share = 0.9;
    const double step_over_state = 1.25; /* 20 bytes a parameter against 16 */
    double batches[2] = {0, 0};
    double peaks[2] = {0, 0};
    struct figure floor_bytes = job->run->footprint.floor;
    for (size_t i = 0; known(floor_bytes) && i < peers->list.count; i++) {
        const struct profile *peer = peers->list.items[i];
        const struct dial_value *value = profile_dial(peer, "batch");
        double batch = value ? level_of(value->value) : 0;
        if (!peer->fitted || changes_count(&job->run->profile, peer) > 1 || batch <= batches[0] ||
            batch == batches[1] ||
            (double)peer->peak.bytes <= step_over_state * (double)floor_bytes.bytes)
            continue;
        bool is_largest = batch > batches[1];
        batches[0] = is_largest ? batches[1] : batch;
        peaks[0] = is_largest ? peaks[1] : (double)peer->peak.bytes;
        batches[1] = is_largest ? batch : batches[1];
        peaks[1] = is_largest ? (double)peer->peak.bytes : peaks[1];
    }
    if (batches[0] == 0 || peaks[1] <= peaks[0] || !known(job->ledger.capacity))
        return NULL;
    double sample_bytes = (peaks[1] - peaks[0]) / (batches[1] - batches[0]);
    double largest =
        batches[1] +
        floor(fmax(usable_share * (double)job->ledger.capacity.bytes - peaks[1], 0) / sample_bytes);
    largest = fmin(largest, 2 * batches[1]);
    return job->facts.batch && largest >= (double)job->facts.batch
               ? NULL
               : arena_printf(job->arena,
                              "By the peaks at batches %.0f and %.0f, a sample takes %s, and a "
                              "batch of %.0f should fit.",
                              batches[0], batches[1], size_format((int64_t)sample_bytes).text,
                              largest);
}
