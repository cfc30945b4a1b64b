/* Every value is packed on its way to the printer. */
#include <math.h>

#include "report/store/json_print.h"
#include "tests/support/unit.h"

static void expect_printed(const cJSON *value, const char *wanted)
{
    struct buf text = {0};
    json_print(&text, value, 0);
    assert_string_equal(text.ptr, wanted);
    buf_free(&text);
}

static void parsed_values_print_as_they_were_written(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "[0, -1, 63, 64, -64, -65, 8192, 85899345920, -85899345920, 0.25, 1e+300]",
        "{\"\": \"\", \"a\": null, \"b\": true, \"c\": false, \"d\": []}",
        "{\n  \"rows\": [[1, 2], [3]],\n  \"list\": [\n    {\"text\": \"a\\\"b\\n\"}\n  ]\n}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cJSON *value = json_parse(str_of(texts[i]), NULL);
        expect_printed(value, texts[i]);
        cJSON_Delete(value);
    }
}

static void constant_keys_and_rows_are_kept(void **state)
{
    (void)state;
    static const char keys[][2] = {"a", "b", "c"};
    struct arena arena = {0};
    cJSON *object = json_new_object(&arena);
    cJSON *rows = json_add_array(object, keys[2]);
    json_append_row(rows, (double[]){1, 2.5, -3});
    json_append_row(rows, (double[]){NAN, 4, 5});
    json_add_array(object, keys[0]);
    json_add_string(object, keys[1], "x");
    expect_printed(object,
                   "{\n  \"c\": [[1, 2.5, -3], [null, 4, 5]],\n  \"a\": [],\n  \"b\": \"x\"\n}");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsed_values_print_as_they_were_written),
        cmocka_unit_test(constant_keys_and_rows_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
