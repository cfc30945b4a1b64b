#include "parser/log/recipe.h"

enum { GROUP_BITS = 11, SPANNING_GROUP_BITS = 9 };

struct recipes recipes_new(struct arena *arena, bool span_logs)
{
    int bits = span_logs ? SPANNING_GROUP_BITS : GROUP_BITS;
    return (struct recipes){
        arena, arena_alloc(arena, (size_t)RECIPE_PLACES << bits, sizeof(struct recipe_slot)), bits,
        span_logs};
}

static struct recipe *new_recipe(const struct recipes *recipes)
{
    struct recipe *recipe = arena_alloc(recipes->arena, 1, sizeof *recipe);
    if (recipes->span_logs)
        recipe->print.own_shape = arena_alloc(recipes->arena, 1, sizeof *recipe->print.own_shape);
    return recipe;
}

struct recipe *recipes_add(const struct recipes *recipes, struct recipe_slot *group, uint64_t key,
                           uint16_t line_bytes)
{
    struct recipe *recipe = group[RECIPE_PLACES - 1].recipe;
    if (!recipe)
        recipe = new_recipe(recipes);
    memmove(group + 1, group, (RECIPE_PLACES - 1) * sizeof *group);
    group[0] = (struct recipe_slot){key, recipe};
    recipe->knows_hits = false;
    recipe->misses = 0;
    recipe->line_bytes = line_bytes;
    return recipe;
}
