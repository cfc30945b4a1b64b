#include "analyzers/runs/siblings.h"

#include "analyzers/fit/changes.h"
#include "analyzers/job/survival.h"

enum { NEIGHBOURS = 16, MOST_DIFFERENCES = 3, TELLING_KEYS = 3 };

struct member {
    uint64_t job_hash;
    size_t run;
    bool died;
    bool is_compared;
    struct profile *profile; /* kept only if it is compared, since a fleet has very many */
};

static const struct failure *fatal_failure(const struct run *run)
{
    for (size_t s = 0; s < run->source_count; s++)
        for (size_t f = 0; f < run->sources[s]->failures.count; f++)
            if (!was_survived(run->sources[s]->failures.items[f]))
                return run->sources[s]->failures.items[f];
    return NULL;
}

/* A job prints the same keys each time, though a crash cuts it short of the later ones. Where the
 * keys are few, the runs' names must be alike but for their digits. 0: it cannot be told. */
static uint64_t hash_job(const struct profile *profile)
{
    uint64_t hash = STR_HASH_START;
    size_t keys = 0;
    for (size_t i = 0; i < profile->values.count && keys < TELLING_KEYS; i++) {
        const struct dial_value *value = &profile->values.items[i];
        if (word_is(value->dial->rule.id, "gpu|capacity|neighbours|runtime"))
            continue;
        hash = str_hash(hash, str_of(value->name));
        keys++;
    }
    return keys == 0             ? 0
           : keys < TELLING_KEYS ? str_hash_letters(hash, str_of(profile->name))
                                 : hash;
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    if (a->job_hash != b->job_hash)
        return a->job_hash < b->job_hash ? -1 : 1;
    return (a->run > b->run) - (a->run < b->run);
}

struct member_maker {
    const struct rules *rules;
    const struct runs *runs;
    struct member *members;
    struct peers *peers;
};

static struct profile profile_of(const struct member_maker *maker, struct arena *arena,
                                 size_t index)
{
    const struct run *run = &maker->runs->list.items[index];
    struct profile profile =
        profile_of_run(arena, maker->rules, run->sources, run->source_count, fatal_failure(run));
    profile.name = run->name;
    return profile;
}

static void make_member(void *context, size_t index)
{
    const struct member_maker *maker = context;
    struct arena_room room;
    struct arena scratch = arena_within(&room);
    struct profile profile = profile_of(maker, &scratch, index);
    maker->members[index] =
        (struct member){.job_hash = profile.fitted || profile.died ? hash_job(&profile) : 0,
                        .run = index,
                        .died = profile.died};
    arena_free(&scratch);
}

static void keep_profile(void *context, struct arena *arena, size_t index)
{
    const struct member_maker *maker = context;
    struct member *member = &maker->members[index];
    if (!member->is_compared)
        return;
    struct profile *profile = member->profile = arena_take(arena, 1, sizeof *profile);
    *profile = profile_of(maker, arena, member->run);
    profile->curve = profile->died ? NULL : profile->curve;
    for (size_t i = 0; i < profile->values.count; i++)
        profile->values.items[i].at = (struct origin){0};
}

struct span {
    struct member *first;
    struct member *end;
};

/* The runs of the same job around one that died, itself included. Empty for any other. */
static struct span neighbours_of(const struct member_maker *maker, size_t index)
{
    struct member *own = &maker->members[index];
    struct span span = {own, own};
    if (!own->died || !own->job_hash)
        return span;
    const struct member *least = own - MIN(index, NEIGHBOURS);
    const struct member *most = own + MIN(maker->runs->list.count - index, NEIGHBOURS + 1);
    while (span.first > least && span.first[-1].job_hash == own->job_hash)
        span.first--;
    while (span.end < most && span.end->job_hash == own->job_hash)
        span.end++;
    return span;
}

static void choose_peers(void *context, struct arena *arena, size_t index)
{
    const struct member_maker *maker = context;
    const struct member *own = &maker->members[index];
    struct span span = neighbours_of(maker, index);
    for (const struct member *other = span.first; other < span.end; other++)
        if (other != own && changes_count(own->profile, other->profile) <= MOST_DIFFERENCES)
            LIST_PUSH(arena, maker->peers[own->run].list, other->profile);
}

struct peers *siblings_find(struct arena *arena, const struct rules *rules, struct pool *pool,
                            const struct runs *runs)
{
    size_t count = runs->list.count;
    struct member_maker maker = {rules, runs,
                                 .peers = arena_alloc(arena, count, sizeof(struct peers))};
    bool any_died = false;
    for (size_t i = 0; i < count && !any_died; i++)
        any_died = fatal_failure(&runs->list.items[i]) != NULL;
    if (count < 2 || !any_died)
        return maker.peers;
    maker.members = arena_take(arena, count, sizeof *maker.members);
    pool_for_each(pool, count, make_member, &maker);
    list_sort(maker.members, count, sizeof *maker.members, compare_members);
    for (size_t i = 0; i < count; i++)
        for (struct span span = neighbours_of(&maker, i); span.first < span.end; span.first++)
            span.first->is_compared = true;
    pool_for_many(pool, arena, count, keep_profile, &maker);
    pool_for_many(pool, arena, count, choose_peers, &maker);
    return maker.peers;
}
