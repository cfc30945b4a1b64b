#!/bin/bash
# One run for each job: layouts, schedulers' tables, metrics, and what is passed over.
. tests/support/lib.sh
. tests/support/jobs.sh
JOBS='.runs | map([.job.id, .job.outcome])'

fleet() {
    "$WHYOOM" -f json "$@" >report.json
}

test_a_tracker_and_slurm_tell_of_one_job() {
    local run=in/wandb/run-20260101_010203-ab12cd34
    { steps 3 && crash /a/asr/train.py; } | put in/slurm-5001.out $run/files/output.log
    echo '{"host": "n5", "gpu_count": 8, "slurm": {"job_id": "5001", "job_name": "asr", "job_user": "u2",
        "gpus_on_node": "2", "mem_per_node": "2048"}}' | put $run/files/wandb-metadata.json
    echo '{"_runtime": 600.5}' | put $run/files/wandb-summary.json
    other_error | put $run/logs/debug-internal.log in/wandb/debug.log
    cp -r $run in/wandb/latest-run
    fleet in
    expect_json report.json '.runs | map(.job | [.id, .name, .user, .node, .seconds, .gpus, .memory_limit, .gpu_seconds])' \
        '[["5001","asr","u2","n5",600,2,2147483648,1200]]'
    rm -r $run in/slurm-5001.out
    fleet in
    expect_json report.json "$JOBS" '[["5001","oom"]]'
}

test_submitit_tasks_and_an_array_that_shares_its_script() {
    printf '#SBATCH --job-name=sweep\n#SBATCH --mem=8GB\n#SBATCH --gres=gpu:a100:4\n' | put in/600_submission.sh
    finished | put in/600_0_0_log.out in/600_1_0_log.out in/601_0_log.out
    crash /a/b/train.py | put in/600_1_1_log.err
    other_error | put in/601_0_log.err
    fleet in
    expect_json report.json "$JOBS" '[["600_0","finished"],["600_1","oom"],["601","failed"]]'
    expect_json report.json '.runs[1] | [.job.name, .job.gpus, .job.memory_limit, .failures[0].rank]' '["sweep",4,8589934592,1]'
}

test_hydra_owns_its_folder_and_joins_submitit_by_id() {
    for n in 0 1; do
        printf 'hydra:\n  job:\n    name: fit\n    id: 700_%s\n' $n | put in/$n/.hydra/hydra.yaml
        steps 2 | put in/$n/fit.log in/$n/csv/version_0/more.log
        echo 'submitit INFO (2026-01-01 00:00:00,000) - Job completed successfully' | put in/.submitit/700_$n/700_${n}_0_log.out
    done
    crash /a/b/fit.py | put in/.submitit/700_1/700_1_0_log.err
    echo 'a: 1' | put in/multirun.yaml
    fleet in
    expect_json report.json "$JOBS" '[["700_0","finished"],["700_1","oom"]]'
}

test_the_progress_is_in_one_stream_and_the_crash_in_the_other() {
    steps 40 | put in/out/a-1.out in/out/a-2.out
    crash /a/b/train.py | put in/err/a-1.err
    echo 'slurmstepd: error: *** JOB 802 ON n2 CANCELLED AT 2026-01-01T00:00:00 DUE TO TIME LIMIT ***' | put in/err/a-2.err
    fleet in
    expect_json report.json '.runs | map([.diagnosis.steps_finished, .job.node, .job.error])' '[[40,null,null],[null,"n2","TIME LIMIT"]]'
    expect_json <("$WHYOOM" -f json --group file in) .totals.runs 4
}

test_torchrun_attempts_and_their_console() {
    crash /a/b/train.py | put in/logs/none_ab12cd34/attempt_{0,1}/1/stderr.log
    steps 2 | put in/logs/none_ab12cd34/attempt_{0,1}/{0,1}/stdout.log in/logs/none_zz12cd34/attempt_0/0/stdout.log
    echo '  error_file: /x/none_ab12cd34/attempt_1/1/error.json' | put in/console.log
    fleet in
    expect_json report.json '.runs | map(.sources | length) | sort' '[1,7]'
}

test_sacct_is_cut_at_its_dashes() {
    put in/table <<'EOF'
$ sacct -S today
JobID           JobName      State    Elapsed     ReqMem     MaxRSS      NCPUS        NodeList
------------ ---------- ---------- ---------- ---------- ---------- ---------- ---------------
900_1         two words OUT_OF_ME+ 1-00:00:01     4000Mc                     4              n1
900_1.batch       batch OUT_OF_ME+ 1-00:00:01     4000Mc     15000M          4              n1
900_[2-5]           big    PENDING   00:00:00       64Gn                     1   None assigned
901                   a     FAILED   00:01:00       64Gn                     1        n[2-3]
901.0            python OUT_OF_ME+   00:01:00       64Gn                     1        n[2-3]
902                   b CANCELLED+   00:01:00         0n                     1              n1
903                   c  COMPLETED   00:01:00        10G                     1              n1
903.extern       extern OUT_OF_ME+   00:01:00                  9.50G          1              n1
EOF
    steps 7 | put in/logs/words_900_1.out
    fleet in
    expect_json report.json '.runs | map(.job | [.id, .name, .outcome, .seconds, .memory_limit])' \
        '[["900_1","two words","oom",86401,16777216000],["901","a","oom",60,68719476736],["902","b",null,60,null],["903","c","finished",60,10737418240]]'
    expect_json report.json '.runs[0] | [.diagnosis.steps_finished, .job.memory_peak]' '[7,15728640000]'
    expect_json report.json '.runs[1].diagnosis.remedies[] | select(.id == "raise-host-memory") | .snippet' \
        '"#SBATCH --mem=96G  # it had 64.00 GiB"'
    expect_json <("$WHYOOM" -f json --group file in) .totals.runs 2
}

test_a_table_as_it_is_pasted() {
    local how
    printf '%s\n' 'NAME      READY   STATUS      RESTARTS   AGE' 'embed-0   1/1     Running     0          2m' \
        'embed-1   0/1     OOMKilled   0          2m' >plain
    sed 's/ /\xC2\xA0/g' plain >from-a-page
    sed 's/[^ ]\+/\x1B[32m&\x1B[0m/g' plain >coloured
    tr '\n' '\r' <plain >only-cr
    for how in plain from-a-page coloured only-cr; do
        "$WHYOOM" -f json $how >report.json
        expect_json report.json '[.runs[] | .job.id, .status]' '["embed-0","no-oom","embed-1","oom"]'
    done
}

test_tres_is_for_all_nodes_and_repeats_its_gpus() {
    printf 'JobID|State|AllocTRES\r\n1000|TIMEOUT|cpu=8,gres/gpu:a100=8,gres/gpu=8,mem=200G,node=2\r\n' | fleet
    expect_json report.json '.runs[0].job | [.gpus, .memory_limit, .outcome]' '[8,107374182400,"failed"]'
    printf '1000|a|OUT_OF_MEMORY|0:125\n1001|b|COMPLETED|0:0\n' | fleet
    expect_json report.json "$JOBS" '[["1000","oom"],["1001","finished"]]'
}

test_a_log_after_a_table_is_still_read() {
    { printf 'JobID|State\n1000|FAILED\n' && crash /a/b/train.py; } | fleet
    expect_json report.json '.runs | map(.failures[0].memory)' '["gpu"]'
}

test_scontrol_joins_by_the_output_path_and_seff_by_the_array_id() {
    printf 'JobId=%s JobName=j%s\n   UserId=u1(1001)\n   JobState=FAILED\n   RunTime=00:03:07\n   StdOut=/r/%s/train.log\n\n' \
        1100 0 a 1101 1 b | put in/scontrol.txt
    printf 'Job ID: 1203\nArray Job ID: 1200_2\nCluster: c\nState: OUT_OF_MEMORY (exit code 0)\nNodes: 2\nMemory Efficiency: 99%% of 8.00 GB\n' |
        put in/seff/1203.txt
    crash /a/b/train.py | put in/b/train.log
    steps 2 | put in/a/train.log in/slurm-1200_2.out
    fleet in
    expect_json report.json '.runs | map([.name, .job.id, .job.outcome, .job.memory_limit])' \
        '[["in/a/train.log","1100","failed",null],["in/b/train.log","1101","oom",null],["in/slurm-1200_2.out","1200_2","oom",4294967296]]'
}

test_a_job_that_prints_its_own_record_has_no_run_time_yet() {
    { printf 'JobId=1300 JobName=a\n   JobState=RUNNING\n   RunTime=00:00:01\n   MinMemoryNode=2G\n' && crash /a/b/t.py; } | fleet
    expect_json report.json '.runs | map(.job | [.id, .seconds, .memory_limit])' '[["1300",null,2147483648]]'
}

pod_description() {
    cat <<EOF
Name:         $1
Namespace:    ml
Node:         n3/10.0.0.3
Status:       Running
Containers:
  shipper:
    State:    Running
    Limits:
      memory: 1Gi
  trainer:
    State:          Running
      Started:      Thu, 01 Jan 2026 09:00:00 +0000
    Last State:     Terminated
      Reason:       $2
      Exit Code:    137
      Started:      Wed, 31 Dec 2025 23:59:00 +0000
      Finished:     Thu, 01 Jan 2026 00:01:00 +0000
    Limits:
      memory:          32G
      nvidia.com/gpu:  2
    Requests:
      memory:          8Gi

EOF
}

test_pods_from_kubectl() {
    { pod_description a-0 OOMKilled && pod_description b-0 Error; } | put in/describe.txt
    printf '%s\n' 'NAME   READY   STATUS      RESTARTS      AGE' 'a-0    1/1     Running     1 (5m ago)    3h' \
        'c-0    0/1     Completed   0             3h' | put in/pods.txt
    steps 2 | put in/logs/b-0.log in/logs/b-0.previous.log
    fleet in
    expect_json report.json "$JOBS" '[["a-0","oom"],["b-0","failed"],["c-0","finished"]]'
    expect_json report.json '.runs[0].job | [.node, .seconds, .gpus, .memory_limit]' '["n3",120,2,32000000000]'
}

test_containers_are_matched_by_name_and_metrics_by_label() {
    local pod=in/pods/ml_a-0_01234567-89ab-cdef-0123-456789abcdef
    put in/pods.json <<'EOF'
{"apiVersion": "v1", "items": [{"kind": "Pod", "metadata": {"name": "a-0"},
  "spec": {"containers": [{"name": "t", "resources": {"limits": {"memory": "129e6"}}}, {"name": "s"}]},
  "status": {"containerStatuses": [{"name": "s", "state": {"running": {}}},
    {"name": "t", "state": {"terminated": {"exitCode": 1, "reason": "Error"}}}]}}], "kind": "List"}
EOF
    crash /a/b/t.py | put $pod/t/0.log
    steps 2 | put $pod/t/1.log $pod/s/0.log
    for mib in $(seq 4000 1000 23000); do
        printf 'DCGM_FI_DEV_FB_USED{gpu="%s",UUID="GPU-%s",Hostname="n1",pod="%s"} %s\n' 0 a a-0 "$mib" 1 b other-0 5000
    done | put in/metrics/scrapes.prom
    fleet in
    expect_json report.json '.runs | map([.job.id, .job.memory_limit, (.series | length), .diagnosis.onset])' '[["a-0",129000000,1,"gradual"]]'
}

test_a_pod_whose_keys_are_in_another_order() {
    put in/pod.json <<'EOF'
{"status": {"containerStatuses": [{"state": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}, "name": "t"}]},
 "spec": {"containers": [{"name": "t"}]}, "metadata": {"name": "a-0"}, "kind": "Pod", "apiVersion": "v1"}
EOF
    fleet in
    expect_json report.json "$JOBS" '[["a-0","oom"]]'
}

test_an_id_that_comes_again_elsewhere_is_another_job() {
    for night in mon tue; do
        pod_description a-0 Error | put in/$night/describe.txt
        steps 2 | put in/$night/logs/a-0.log
        echo 'srun: Terminating StepId=77.0' | put in/$night/copy-{1,2}.log
    done
    fleet in
    expect_json report.json '.runs | map(.sources | length)' '[1,1,2,1,1,2]'
}

test_what_only_quotes_a_crash_is_passed_over() {
    crash /a/b/train.py | put in/README.md in/docs/cluster.txt in/src/retry.py in/tests/fixtures/oom.log in/tests/logs/real.log
    for format in text markdown html jira github csv junit; do
        "$WHYOOM" -f $format in/README.md >in/one-$format.txt
        "$WHYOOM" -f $format --color always in/README.md in/docs/cluster.txt >in/two-$format.txt
    done
    fleet in
    expect_json report.json '[.runs[].name, .passed_over.files]' '["in/tests/logs/real.log",18]'
    fleet in/docs in/README.md
    expect_json report.json .totals.oom 2
}

test_exclude() {
    crash /a/b/train.py | put old/in/{a.log,b.bak,old/c.log,x/y/d.log}
    tar cf in.tar -C old in
    for input in old/in in.tar; do
        fleet --exclude '*.bak' --exclude old --exclude '**/x/y/' $input
        expect_json report.json '[(.runs[].name | split("/") | last), .passed_over.files]' '["a.log",3]'
    done
}

test_a_job_that_failed_otherwise_is_not_healthy() {
    other_error | put in/failed.log
    { other_error && steps 3; } | put in/went-on.log
    { finished && echo 'Exception ignored in: <function f>' && other_error; } | put in/at-exit.log
    fleet in
    expect_json report.json '.runs | map([.status, .job.outcome, .job.error])' \
        "[[\"no-oom\",\"finished\",null],[\"no-oom\",\"failed\",\"KeyError: 'label'\"],[\"no-oom\",null,null]]"
    "$WHYOOM" in >report.txt
    expect_text report.txt '1 failed otherwise, 2 no OOM'
}

test_a_site_adds_a_layout() {
    # shellcheck disable=SC2016 # backticks of Markdown
    sed -n '/^```json/,/^```$/p' "$ROOT/docs/jobs.md" | sed '1d;$d' >site.json
    steps 2 | put in/exp-4711/{a,b/c}.log
    fleet --rules site.json in
    expect_json report.json '.runs | map(.job.id)' '["4711"]'
}

run_tests
