/* Facts: their types, who wins, and names that nobody declares. */
#include "rules/loader/conditions.h"
#include "rules/loader/fact_check.h"
#include "tests/support/unit.h"

static void a_statement_sets_its_typed_member(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct facts facts = {.arena = &arena, .next_batch = 4};
    facts_state_words(&facts, WITNESS_OWN_LOG,
                      "batch=1,024 lora eager=false queue=short limit=2GiB");
    assert_int_equal(facts.batch, 1024);
    assert_int_equal(facts.limit.bytes, 2 * GIB);
    assert_true(facts.lora && !facts.eager);
    assert_true(facts_satisfy(&facts, "queue=long|short !eager next_batch=4 !eval_batch"));
    arena_free(&arena);
}

static void the_better_witness_wins_in_either_order(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct facts facts = {.arena = &arena};
    facts_state_words(&facts, WITNESS_OTHER_FILE, "batch=8");
    facts_state_words(&facts, WITNESS_OWN_LOG, "batch=16 workers=2");
    facts_state_words(&facts, WITNESS_OTHER_FILE, "workers=4");
    assert_int_equal(facts.batch, 16);
    assert_int_equal(facts.workers, 2);
    arena_free(&arena);
}

static void expect_warnings(const char *json, const char *wanted)
{
    struct buf error = {0};
    struct rules *rules = rules_new(&built_in_rules);
    assert_true(rules_add_text(rules, "site.json", str_of(json), &error));
    assert_string_equal(rules_warnings(rules).ptr, wanted);
    rules_free(rules);
}

static void a_site_is_warned_of_a_misspelt_fact(void **state)
{
    (void)state;
    expect_warnings(
        "{\"remedies\": [{\"id\": \"no-grad\", \"needs\": \"!trainng\", \"why\": \"${cahced}\"}]}",
        "site.json: no-grad: no fact is called \"trainng\"; the nearest is \"training\"\n"
        "site.json: no-grad: no fact is called \"cahced\"; the nearest is \"cached\"\n");
}

static void a_site_may_define_facts_and_hide_remedies(void **state)
{
    (void)state;
    expect_warnings(
        "{\"remedies\": [{\"id\": \"no-grad\", \"needs\": \"off\"},"
        " {\"id\": \"larger-gpu\", \"needs\": \"queue=long ours scheduler=orbit\"}],"
        " \"frames\": [{\"id\": \"a\", \"files\": \"ours/\", \"facts\": \"ours\"}],"
        " \"settings\": [{\"id\": \"queue\", \"literals\": \"queue\", \"pattern\": \"queue\"}]}",
        "");
}

static void built_in_rules_may_define_no_name_and_no_word(void **state)
{
    (void)state;
    struct rules *rules = rules_new(NULL);
    assert_true(rules_add_text(
        rules, "a.json",
        str_of("{\"frames\": [{\"id\": \"a\", \"facts\": \"lorra os=windoze batch=1\"}]}"),
        &(struct buf){0}));
    assert_string_equal(rules_warnings(rules).ptr,
                        "a.json: a: no fact is called \"lorra\"; the nearest is \"lora\"\n"
                        "a.json: a: the fact \"os\" is never \"windoze\"\n");
    rules_free(rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_statement_sets_its_typed_member),
        cmocka_unit_test(the_better_witness_wins_in_either_order),
        cmocka_unit_test(a_site_is_warned_of_a_misspelt_fact),
        cmocka_unit_test(a_site_may_define_facts_and_hide_remedies),
        cmocka_unit_test(built_in_rules_may_define_no_name_and_no_word),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
