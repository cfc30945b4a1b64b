/* What --redact does to paths, and to the names that a report states. */
#include "base/search/regex.h"
#include "report/redact/pseudonym.h"
#include "report/redact/sanitize.h"
#include "tests/support/unit.h"

/* Redacting it again must change nothing. */
static cJSON *redacted(cJSON *value)
{
    assert_non_null(value);
    sanitize_json(value, true);
    cJSON *again = cJSON_Duplicate(value, true);
    sanitize_json(again, true);
    assert_true(cJSON_Compare(value, again, true));
    cJSON_Delete(again);
    return value;
}

/* `expected` has "@" for a folder's pseudonym; NULL: the text stays. */
static void check_path(const char *key, const char *text, const char *expected)
{
    static struct regex folder = {.pattern = "\\[dir-[0-9a-f]{10}\\]"};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, key, text);
    struct str rest = str_of(json_string(redacted(object), key));
    struct buf shape = {0};
    for (struct match match; regex_find(&folder, rest, 0, &match); rest = str_from(rest, match.end))
        buf_printf(&shape, "%.*s@", (int)match.start, rest.ptr);
    buf_add(&shape, rest);
    assert_string_equal(shape.ptr, expected ? expected : text);
    buf_free(&shape);
    cJSON_Delete(object);
}

static void a_path_keeps_only_its_file(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"/home/lab/ada/train.py", "@/train.py"},
        {"/data/ada/train.py", "@/train.py"},
        {"/gpfs/a/b/c/d/e/ada/train.py", "@/train.py"},
        {"/mnt/x/users/ada", "@"},
        {"/scratch/ada.l", "@"},
        {"/opt/ada/x.py", "@/x.py"},
        {"/usr/people/ada/x.py", "@/x.py"},
        {"/dev/shm/ada/x.pt", "@/x.pt"},
        {"/content/drive/My Drive/ada/x.ipynb", "@/x.ipynb"},
        {"C:\\Users\\Ada Lovelace\\x.py", "@\\x.py"},
        {"D:\\\\ada\\\\x.py", "@\\\\x.py"},
        {"\\\\filer\\ada\\x.py", "@\\x.py"},
        {"~ada/x.py", "@/x.py"},
        {"~/.conda/envs/ada/lib/python3.12/site-packages/torch/a.py", "@/site-packages/torch/a.py"},
        {"/data/ada/env/lib/python3.12/runpy.py", "@/lib/python3.12/runpy.py"},
        {"...da/envs/ada/bin/python3.12", "@/bin/python3.12"},
        {"../../ada/x.py", "@/x.py"},
        {"/data/ada/models/Qwen3-8B-Base", "@/Qwen3-8B-Base"},
        {"data/ada/slurm-7.out", "@/slurm-7.out"},
        {"a.zip/data/ada/x.log", "a.zip/@/x.log"},
        {"copy/gpfs/p1/ada/x.log", "copy/@/x.log"},
        {"/home/[user]/[path]/ada/x.py", "@/x.py"},
        {"/usr/bin/python /data/ada/x.py --out=/work/ada", "/usr/bin/python @/x.py --out=@"},
        {"/data/ada/x.py:88 in step", "@/x.py:88 in step"},
        {"/usr/local/lib/python3.12/dist-packages/torch/a.py", NULL},
        {"/workspace/train.py", NULL},
        {"torch/utils/data/_utils/worker.py", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        check_path("text", examples[i][0], examples[i][1]);
        check_path("name", examples[i][0], examples[i][1]);
    }
    check_path("source", "/data/x, y & z/ada/a.log", "@/a.log");
    check_path("file", "/data/ada/x.ipynb Cell 8", "@/x.ipynb Cell 8");
}

static void paths_are_found_in_prose_and_code(void **state)
{
    (void)state;
    check_path("text", "[rank0]:/data/ada/x.py:4: see /data/ada.", "[rank0]:@/x.py:4: see @.");
    check_path("text", "4it/s]/data/ada/x.py", "4it/s]@/x.py");
    check_path("text", "PATH=/usr/bin/:/data/ada/bin", "PATH=/usr/bin/:@");
    check_path("text", "/home/ada/x.py, by ada", "@/x.py, by [user]");
    check_path("text", "s3://bucket/ada/x.pt", "s3://[host]/@/x.pt");
    check_path("text", "file:///data/ada/x.pt", "file:///@/x.pt");
    check_path("diff", "--- a/data/ada/x.py\n+load('/data/ada/w.pt')\n",
               "--- a/@/x.py\n+load('@/w.pt')\n");
    check_path("text", "a / b // c, 3/10 [4 it/s] n //2 and/or f(x)/y/z; /dev/shm is full", NULL);
}

static void folders_that_differ_stay_apart(void **state)
{
    (void)state;
    cJSON *run = redacted(cJSON_Parse("{\"name\": \"/d/run1/a.log\", \"text\": \"/d/run1/a.log\","
                                      "\"source\": \"/d/run2/a.log\"}"));
    assert_string_equal(json_string(run, "name"), json_string(run, "text"));
    assert_string_not_equal(json_string(run, "name"), json_string(run, "source"));
    cJSON_Delete(run);
}

#define ALIAS(kind, value) pseudonym_of(ALIAS_##kind, str_of(value)).text

static void assert_text(const cJSON *object, const char *key, const char *format, const char *first,
                        const char *second)
{
    struct buf expected = {0};
    const char *names[] = {first, second};
    for (size_t used = 0; *format; format++)
        if (*format == '@')
            buf_puts(&expected, names[used++]);
        else
            buf_putc(&expected, *format);
    assert_string_equal(json_string(object, key), expected.ptr);
    buf_free(&expected);
}

static void a_jobs_names_are_replaced_throughout_its_run(void **state)
{
    (void)state;
    cJSON *run = redacted(cJSON_Parse(
        "{\"name\": \"logs/yz/forward-47.out\", \"headline\": \"in the forward pass\","
        "\"text\": \"srun: error: cn7: task 0, USER=yz\", \"file\": \"yz_train.py\","
        "\"devices\": [{\"name\": \"L4\", \"host\": \"cn7\"}],"
        "\"job\": {\"id\": \"47_1\", \"name\": \"forward\", \"node\": \"cn7\", \"user\": \"yz\","
        "\"program\": \"/data/bob/t.py\"}}"));
    const cJSON *job = json_get(run, "job");
    assert_string_equal(json_string(job, "id"), "47_1");
    assert_string_equal(json_string(job, "user"), ALIAS(USER, "yz"));
    assert_string_equal(json_string(job, "node"), ALIAS(NODE, "cn7"));
    assert_string_equal(json_string(job, "name"), ALIAS(JOB, "forward"));
    assert_text(job, "program", "[@]/t.py", ALIAS(FOLDER, "/data/bob"), NULL);
    assert_text(run, "name", "logs/@/@-47.out", ALIAS(USER, "yz"), ALIAS(JOB, "forward"));
    assert_text(run, "text", "srun: error: @: task 0, USER=@", ALIAS(NODE, "cn7"),
                ALIAS(USER, "yz"));
    assert_text(run, "file", "@_train.py", ALIAS(USER, "yz"), NULL);
    assert_string_equal(json_string(run, "headline"), "in the forward pass");
    assert_string_equal(json_string(json_get(run, "devices")->child, "host"), ALIAS(NODE, "cn7"));
    assert_string_equal(json_string(json_get(run, "devices")->child, "name"), "L4");
    cJSON_Delete(run);
}

static void pods_lists_of_nodes_and_nulls(void **state)
{
    (void)state;
    cJSON *run = redacted(
        cJSON_Parse("{\"name\": \"ml_ada-0_x/0.log\", \"text\": \"cn02 and big1 failed\", \"job\":"
                    "{\"id\": \"ada-0\", \"node\": \"cn[01-04,07],big1\", \"user\": null}}"));
    assert_text(run, "name", "ml_@_x/0.log", ALIAS(POD, "ada-0"), NULL);
    assert_text(run, "text", "@ and @ failed", ALIAS(NODE, "cn02"), ALIAS(NODE, "big1"));
    assert_null(json_get(json_get(run, "job"), "user"));
    cJSON_Delete(run);

    run = redacted(cJSON_Parse("{\"job\": {\"id\": \"k3v9x2ab\", \"node\": \"node-000123\"}}"));
    assert_string_equal(json_string(json_get(run, "job"), "id"), "k3v9x2ab");
    assert_string_not_equal(json_string(json_get(run, "job"), "node"), "node-000123");
    cJSON_Delete(run);
}

static void suspects_match_their_runs(void **state)
{
    (void)state;
    cJSON *summary = redacted(cJSON_Parse(
        "{\"suspects\": [{\"kind\": \"node\", \"name\": \"cn7\"}, {\"name\": \"yz\", \"kind\":"
        "\"user\"}, {\"kind\": \"neighbour\", \"name\": \"yz-notebook\"}]}"));
    const cJSON *suspect = json_get(summary, "suspects")->child;
    assert_string_equal(json_string(suspect, "name"), ALIAS(NODE, "cn7"));
    assert_string_equal(json_string(suspect->next, "name"), ALIAS(USER, "yz"));
    assert_string_equal(json_string(suspect->next->next, "name"), ALIAS(JOB, "yz-notebook"));
    cJSON_Delete(summary);
}

/* The first digits of FNV-1a over "adauser-" and "cn7node-". */
static void pseudonyms_never_change(void **state)
{
    (void)state;
    assert_string_equal(ALIAS(USER, "ada"), "user-6b6c58");
    assert_string_equal(ALIAS(NODE, "cn7"), "node-54dcd4");
}

static void a_patch_is_spared_only_if_nothing_in_it_was_masked(void **state)
{
    (void)state;
    static const char patch[] = "whyoom: id\n\n--- a/x.py\n+\tload('/data/ada/w.pt')\r\n";
    for (int redact = 0; redact < 2; redact++) {
        cJSON *run = cJSON_CreateObject();
        cJSON_AddStringToObject(run, "diff", strstr(patch, "---"));
        sanitize_json(run, redact);
        assert_int_equal(sanitize_spared_patch(run, patch), !redact);
        cJSON_Delete(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_keeps_only_its_file),
        cmocka_unit_test(paths_are_found_in_prose_and_code),
        cmocka_unit_test(folders_that_differ_stay_apart),
        cmocka_unit_test(a_jobs_names_are_replaced_throughout_its_run),
        cmocka_unit_test(pods_lists_of_nodes_and_nulls),
        cmocka_unit_test(suspects_match_their_runs),
        cmocka_unit_test(pseudonyms_never_change),
        cmocka_unit_test(a_patch_is_spared_only_if_nothing_in_it_was_masked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
