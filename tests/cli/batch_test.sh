#!/bin/bash
# Folders, runs, threads, and reports as input.
. tests/support/lib.sh
. tests/support/inputs.sh

make_night() {
    local number
    for number in $(seq 10 49); do
        mkdir -p "night/job$number"
        { steps "$number" && crash; } | sed "s/train_epoch/part$((number % 3))/" \
            >"night/job$number/train.log"
    done
    put healthy night/fine/train.log night/ddp/rank0.log
    put crash night/ddp/rank1.log
    put monitor night/job10/gpu.csv
    put trace night/job11/trace.json
    { steps 300000 && crash; } | gzip >night/long.log.gz
    head -c 300000 night/long.log.gz >night/short.log.gz
}

test_output_is_the_same_for_any_thread_count() {
    make_night
    zip -qr night.zip night
    tar czf night.tgz night
    local input jobs
    for input in night night.zip night.tgz; do
        report 2 -j1 "$input"
        mv out serial
        expect_json serial '.runs | length' 44
        for jobs in 2 7; do
            report 2 -j "$jobs" "$input"
            cmp serial out
        done
    done
}

# Enough to be read in bundles, kept in slabs, and printed in several rounds.
test_a_large_folder_gives_each_job_once_and_in_order() {
    put crash fleet/slurm-12000.out
    awk 'BEGIN { for (job = 10000; job <= 15002; job++) if (job != 12000) {
        file = "fleet/slurm-" job ".out"
        print "Namespace(batch_size=8)\nstep 1/2 loss=2\nstep 2/2 loss=1" >file
        close(file) } }'
    report 0 -j1 fleet
    mv out serial
    expect_json serial '[.runs[].job.id] == [range(10000; 15003) | tostring]' true
    expect_json serial '.runs[] | select(.status != "no-oom") | .name' '"fleet/slurm-12000.out"'
    report 0 -j5 fleet
    cmp serial out
}

test_links_loops_and_special_files_are_not_followed() {
    put crash outside/secret.log job/train.log job/.git/logs/HEAD
    ln -s ../outside job/folder
    ln -s ../outside/secret.log job/file.log
    ln -s . job/loop
    mkfifo job/pipe
    report 0 job/
    expect_crashes 'job/train.log:4'
    expect_json out .passed_over.files 4
    report 0 job/file.log
    expect_crashes 'job/file.log:4'
}

test_a_file_named_twice_counts_once() {
    put crash job/train.log
    report 0 job job/train.log job/train.log
    expect_crashes 'job/train.log:4'
}

test_ranks_make_one_run_and_know_their_rank() {
    put healthy ddp/rank0.log
    put crash ddp/rank1.log
    report 0 ddp
    expect_runs ddp
    expect_json out '.runs[0].failures[0].rank' 1
}

test_a_log_a_monitor_and_a_trace_named_together_make_one_run() {
    put crash logs/train.log
    put monitor elsewhere/smi.csv
    put trace third/place.json
    report 0 logs/train.log elsewhere/smi.csv third/place.json
    expect_runs logs/train.log
    expect_json out '.runs[0].devices[0].source' '"elsewhere/smi.csv"'
    expect_json out '.runs[0].series | any(.source == "third/place.json")' true
}

test_group_overrides_the_automatic_choice() {
    put crash a/x.log a/y.log b/job.out b/job.err
    report 0 a b
    expect_runs 'a/x.log a/y.log b'
    report 0 --group file a b
    expect_runs 'a/x.log a/y.log b/job.err b/job.out'
    report 0 --group dir a b
    expect_runs 'a b'
    report 0 --group all a b
    expect_json out '.runs | length' 1
}

test_a_github_log_zip_counts_a_crash_once() {
    put crash '0_train (gpu).txt' 'train (gpu)/3_Run.txt'
    put healthy 'train (gpu)/1_Set up job.txt' 'train (gpu)/system.txt' 1_lint.txt
    zip -qr logs.zip .
    report 0 logs.zip
    expect_runs 'logs.zip/0_train (gpu).txt logs.zip/1_lint.txt'
    expect_crashes 'logs.zip/0_train (gpu).txt:4'
}

test_shards_from_gnu_parallel_merge_into_the_report_of_one_pass() {
    make_night
    head -c 4096 /dev/zero >night/job12/weights.bin
    printf '%s\n' night/* |
        PARALLEL_HOME=$PWD parallel --will-cite -j2 -n 9 "$WHYOOM" -o 'shard-{#}.json' '{}' 2>shards.err ||
        expect_text shards.err short.log.gz
    gzip shard-2.json
    local format
    for format in json text html; do
        expect_status 2 "$WHYOOM" -f "$format" night/*
        mv out whole
        expect_status 2 "$WHYOOM" -f "$format" shard-*
        cmp whole out
    done
}

test_a_baseline_may_be_replaced_by_the_new_report() {
    put crash a.log
    echo MemoryError >b.log
    "$WHYOOM" a.log -o last.json
    expect_status 0 "$WHYOOM" a.log b.log --baseline last.json -o last.json
    expect_json last.json '[.groups[] | .runs[0] + " " + .baseline] | sort' '["a.log known","b.log new"]'
    report 2 a.log --baseline b.log
    expect_crashes 'a.log:4'
    expect_problem b.log baseline
}

run_tests
