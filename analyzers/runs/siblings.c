#include "analyzers/runs/siblings.h"

#include "analyzers/fit/changes.h"
#include "analyzers/job/survival.h"

enum { NEIGHBOURS = 16, MOST_DIFFERENCES = 3, TELLING_KEYS = 3 };

struct member {
    uint64_t job_hash;
    size_t run;
    struct profile profile;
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
};

static void make_member(void *context, struct arena *arena, size_t index)
{
    const struct member_maker *maker = context;
    const struct run *run = &maker->runs->list.items[index];
    struct profile profile =
        profile_of_run(arena, maker->rules, run->sources, run->source_count, fatal_failure(run));
    profile.name = run->name;
    profile.curve = profile.died ? NULL : profile.curve;
    for (size_t i = 0; i < profile.values.count; i++)
        profile.values.items[i].at = (struct origin){0};
    maker->members[index] =
        (struct member){profile.fitted || profile.died ? hash_job(&profile) : 0, index, profile};
}

struct peers *siblings_find(struct arena *arena, const struct rules *rules, struct pool *pool,
                            const struct runs *runs)
{
    size_t count = runs->list.count;
    struct peers *peers = arena_alloc(arena, count, sizeof *peers);
    bool any_died = false;
    for (size_t i = 0; i < count && !any_died; i++)
        any_died = fatal_failure(&runs->list.items[i]) != NULL;
    if (count < 2 || !any_died)
        return peers;
    struct member *members = arena_take(arena, count, sizeof *members);
    pool_for_many(pool, arena, count, make_member, &(struct member_maker){rules, runs, members});
    list_sort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) {
        const struct member *own = &members[i];
        for (size_t j = i - MIN(i, NEIGHBOURS);
             own->job_hash && own->profile.died && j < MIN(i + NEIGHBOURS + 1, count); j++)
            if (j != i && members[j].job_hash == own->job_hash &&
                changes_count(&own->profile, &members[j].profile) <= MOST_DIFFERENCES)
                LIST_PUSH(arena, peers[own->run].list, &members[j].profile);
    }
    return peers;
}
