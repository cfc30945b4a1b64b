#include <stdlib.h>
#include <string.h>

#include "analyzers/runs/runs.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

static int compare_inputs(const void *a, const void *b)
{
    return strcmp(((const struct run_input *)a)->evidence->source,
                  ((const struct run_input *)b)->evidence->source);
}

/* A file's kind is told by its name here: .csv is a monitor, .trace and .pickle are two formats of
 * trace, and the rest are logs, which show steps unless they are called "quiet". */
static struct run_input make_input(struct arena *arena, struct str path)
{
    struct evidence *evidence = evidence_new(arena_copy(arena, path));
    if (str_ends(path, ".csv") || str_ends(path, ".trace") || str_ends(path, ".pickle")) {
        evidence->kind = str_ends(path, ".csv") ? SOURCE_MONITOR : SOURCE_TRACE;
        evidence->format = strrchr(evidence->source, '.');
    } else if (!str_has(path, "quiet")) {
        evidence->steps = 10;
    }
    return (struct run_input){.evidence = evidence, .named = false};
}

static void describe(struct buf *out, const struct run *run)
{
    for (size_t i = 0; i < run->source_count; i++) {
        buf_printf(out, "%s%s", i ? " " : out->len ? " | " : "", run->sources[i]->source);
        if (run->sources[i]->rank >= 0)
            buf_printf(out, "=%d", run->sources[i]->rank);
    }
}

/* `expected` lists runs between bars, each file with "=RANK" if it has one. Those files and the
 * ones in `left_out` are the input. */
static void expect_runs_without(const char *expected, const char *left_out)
{
    struct arena arena = {0};
    LIST(struct run_input) inputs = {0};
    struct str rest = str_of(arena_printf(&arena, "%s %s", expected, left_out));
    for (struct str word; (word = str_word(&rest)).len;)
        if (!str_is(word, "|"))
            LIST_PUSH(&arena, inputs, make_input(&arena, str_cut(&word, '=')));
    if (inputs.count > 1)
        qsort(inputs.items, inputs.count, sizeof *inputs.items, compare_inputs);
    struct pool *pool = pool_new(1);
    struct runs runs = runs_assemble(test_rules(), pool, inputs.items, inputs.count, GROUP_AUTO);
    pool_free(pool);
    struct buf got = {0};
    for (size_t i = 0; i < runs.list.count; i++)
        describe(&got, &runs.list.items[i]);
    assert_string_equal(buf_str(&got).ptr, expected);
    buf_free(&got);
    runs_free(&runs);
    for (size_t i = 0; i < inputs.count; i++)
        evidence_free(inputs.items[i].evidence);
    arena_free(&arena);
}

static void expect_runs(const char *expected)
{
    expect_runs_without(expected, "");
}

static void ranks_join(void **state)
{
    (void)state;
    expect_runs("rank0.log=0 rank2.log=2 rank10.log.gz=10");
    expect_runs("a.rank_0.txt=0 a.rank_1.txt=1 | b-rank-0.txt=0 b-rank-1.txt=1");
    expect_runs("log.txt log.txt.rank1=1");
    expect_runs("node1_rank0_pid71.log=0 node2_rank8_local_rank0_pid93.log=8");
    expect_runs("workerlog.0=0 workerlog.1=1");
    expect_runs("worker-0.log worker-1.log");
    expect_runs("j/rank0/train.log=0 j/rank1/train.log=1");
    expect_runs("j/attempt_0/0/stderr.log=0 j/attempt_0/0/stdout.log=0 "
                "j/attempt_0/1/error.json=1 j/attempt_0/1/stderr.log=1 | "
                "j/attempt_1/0/stderr.log=0");
}

static void twins_join(void **state)
{
    (void)state;
    expect_runs("slurm-1.err slurm-1.out | slurm-2.err slurm-2.out");
    expect_runs("job.e77 job.o77 | job.o78");
    expect_runs("stderr.txt stdout.txt");
}

static void unrelated_logs_stay_apart(void **state)
{
    (void)state;
    expect_runs("job1.log | job2.log | train.log | train.log.gz");
    expect_runs("a/rank0.log=0 | b/rank1.log=1");
    expect_runs("lora_rank2.log | lora_rank3.log");
    expect_runs("rank16.log | rank8.log");
    expect_runs("sweep/0/train.log | sweep/1/train.log");
    expect_runs("cuda.log | cuda_error.log");
}

static void recordings_join_the_only_job(void **state)
{
    (void)state;
    expect_runs("j/train.log j/gpu.csv j/x.trace | k/train.log");
    expect_runs("quiet.log | train.log gpu.csv");
    expect_runs("quiet.log gpu.csv");
    expect_runs("n/monitor/gpu.csv | n/quiet.log");
    expect_runs("train.log plugins/profile/2026_01_01/box.trace traces/a.trace");
    expect_runs("train.log exp7/plugins/profile/2026_01_01/box.trace");
    expect_runs("j/logs/train.log j/profiler/a.trace");
    expect_runs("j/rank0.log=0 j/rank1.log=1 j/gpu.csv j/rank1.trace=1");
}

static void recordings_choose_among_jobs_by_name(void **state)
{
    (void)state;
    expect_runs("job1.log job1_gpu.csv | job10.log job10/a.trace");
    expect_runs("slurm-701.out gpu-701.csv | slurm-702.out");
    expect_runs("a.log | b.log | gpu.csv");
    expect_runs("case1/a.trace | case2/a.trace | summary.log");
}

static void recordings_without_a_log_join_each_other(void **state)
{
    (void)state;
    expect_runs("n_7.1700000000001.pt.trace n_7.1700000000002.pt.trace | n_8.1700000000003.trace");
    expect_runs("step9.trace step10.trace");
    expect_runs("gpu.csv a.pickle b.trace");
    expect_runs("run1.trace | run2.trace");
    expect_runs("quiet.txt | run1.trace | run2.trace");
    expect_runs("after.csv | before.csv");
}

static void copies_and_bystanders_are_left_out(void **state)
{
    (void)state;
    expect_runs_without("0_gpu.txt | 1_cpu.txt", "gpu/1_Setup.txt gpu/2_Run.txt gpu/system.txt");
    expect_runs("gpu/1_Setup.txt gpu/2_Run.txt gpu/system.txt");
    expect_runs_without("train.log", "quiet.yaml quiet.py");
    expect_runs("docker.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_join),
        cmocka_unit_test(twins_join),
        cmocka_unit_test(unrelated_logs_stay_apart),
        cmocka_unit_test(recordings_join_the_only_job),
        cmocka_unit_test(recordings_choose_among_jobs_by_name),
        cmocka_unit_test(recordings_without_a_log_join_each_other),
        cmocka_unit_test(copies_and_bystanders_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
