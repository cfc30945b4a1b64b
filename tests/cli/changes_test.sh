#!/bin/bash
# What changed since a run that fitted: one that is named, a sibling, or an earlier attempt.
. tests/support/lib.sh
CRASH='torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 512.00 MiB. GPU 0 has a total capacity of 23.64 GiB of which 90.00 MiB is free. Of the allocated memory 23.00 GiB is allocated by PyTorch, and 50.00 MiB is reserved by PyTorch but unallocated.'
CHANGES='.runs[0].diagnosis.changes | map([.setting, .good, .bad])'

# fitted SETTINGS [PEAK_MIB]
fitted() {
    local step
    echo "$1"
    for step in 1 2 3 4; do echo "step $step/4 loss 0.$step max_memory_allocated: ${2:-9000} MiB"; done
    echo 'Training complete'
}

died() {
    printf '%s\n' "$1" "$CRASH"
}

# expect_change GOOD BAD CHANGES
expect_change() {
    fitted "$1" >good.log
    died "$2" | "$WHYOOM" -f json --good good.log >report.json
    expect_json report.json "$CHANGES" "$3"
}

test_every_form_of_settings_is_compared() {
    expect_change 'Namespace(seed=1, bs=8, out="a")' 'Namespace(seed=2, bs=32, out="b")' '[["bs","8","32"]]'
    expect_change 'python t.py --fp16 --lr 1 --crop-size 64' 'python t.py --lr 2 --crop-size 64 --workers 2' '[["fp16","true","off"]]'
    expect_change $'fit:\n  depth: 4\neval:\n  depth: 2' $'fit:\n  depth: 4\neval:\n  depth: 9' '[["eval.depth","2","9"]]'
    expect_change "{'zero_optimization': {'stage': 3}, 'stage': 1}" "{'zero_optimization': {'stage': 1}, 'stage': 2}" '[["zero_optimization.stage","3","1"]]'
    expect_change '[INFO] Sequence length:  512' '[INFO] Sequence length:  2048' '[["Sequence length","512","2048"]]'
    expect_change '2026-03-02T09:14:07.1234567Z Sequence length: 512' '2026-03-03 10:00:01 Sequence length: 2048' '[["Sequence length","512","2048"]]'
    expect_change $'rich==13.0.0\npeft==0.11.1' $'rich==14.0.0\npeft==0.12.0' '[["peft","0.11.1","0.12.0"]]'
}

test_a_carriage_return_ends_a_line_of_settings() {
    expect_change $'fit:\r  depth: 4\r\nseed: 1' $'fit:\r  depth: 9\r\nseed: 1' '[["fit.depth","4","9"]]'
    expect_change 'img_size=128' $'img_size=\e[1m512\e[0m\rUserWarning: slow' '[["img_size","128","512"]]'
}

test_the_advice_in_a_crash_is_no_setting() {
    local advice='If reserved but unallocated memory is large try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True to avoid fragmentation.'
    local joint
    for joint in $'\r' ' '; do
        { printf '  File "t.py", line 7, in step%.0s'"$joint" {1..8} && echo "$CRASH $advice"; } |
            "$WHYOOM" -f json >report.json
        expect_json report.json '.runs[0].profile.settings | map(.name)' '["gpu_capacity_gib"]'
    done
}

test_a_change_for_the_worse_comes_first_and_is_undone() {
    expect_change 'batch_size=16, img_size=128' 'batch_size=8, img_size=512' '[["img_size","128","512"],["batch_size","16","8"]]'
    expect_json report.json '.runs[0].diagnosis | [.cause_reason, .remedies[0].title]' \
        '["img_size went from 128 to 512 since a run that fitted","Take img_size from 512 back to 128"]'
}

test_a_counter_is_no_setting() {
    expect_change $'batch: 1\nbatch: 2\nbatch: 3' $'batch: 7\nbatch: 8\nbatch: 9' '[]'
}

test_a_stored_report_serves() {
    fitted 'batch_size=8' | "$WHYOOM" -o good.json
    died 'batch_size=64' >bad.log
    "$WHYOOM" -f json --good good.json bad.log >report.json
    expect_json report.json "$CHANGES" '[["batch_size","8","64"]]'
    jq 'del(.runs[0].profile)' good.json >old.json
    "$WHYOOM" -f json --good old.json bad.log >report.json
    expect_json report.json '.runs[0].diagnosis.changes[0].good' '"8"'
}

test_a_run_that_died_cannot_serve() {
    died 'batch_size=64' >bad.log
    expect_status 2 "$WHYOOM" --good bad.log bad.log
    expect_text err 'holds no run that fitted'
    expect_text out 'ran out of memory'
}

test_a_sweep_shows_its_border() {
    local size
    for size in 8 16 32; do fitted "batch_size=$size" >"trial$size.log"; done
    for size in 64 128; do died "batch_size=$size" >"trial$size.log"; done
    fitted 'batch_size=48' >unrelated.log
    "$WHYOOM" . -o report.json
    expect_json report.json "$CHANGES" '[["batch_size","32","128"]]'
    expect_text report.json 'Of 5 runs, batch_size up to 32 fitted; 64 and over died.'
}

test_an_earlier_attempt_serves() {
    { fitted $'world_size: 1\nmax_length: 256' && died $'world_size: 1\nmax_length: 4096'; } | "$WHYOOM" -f json >report.json
    expect_json report.json "$CHANGES" '[["max_length","256","4096"]]'
}

test_two_peaks_give_the_batch_that_fits() {
    local model='model=gpt2, dtype=float32, batch_size'
    fitted "$model=8" 8000 >8.log
    fitted "$model=16" 14000 >16.log
    # 750 MiB a sample; 90% of the card leaves 7786 MiB above the larger peak.
    died "$model=64" | "$WHYOOM" --good 8.log --good 16.log -o r.json -o r.html
    expect_text r.json 'a batch of 26 should fit'
}

test_both_curves_are_on_one_chart() {
    fitted 'batch_size=8' >good.log
    { fitted 'batch_size=64' 22000 | head -n 4 && echo "$CRASH"; } | "$WHYOOM" --good good.log -o r.html
    expect_text r.html 'class="curve good"'
}

run_tests
