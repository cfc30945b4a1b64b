#!/bin/bash
# usage: bench.sh FOLDER [PART]...
# Times $WHYOOM beside its peers, on inputs that FOLDER/generate writes into FOLDER, and prints
# Markdown tables. Fails if a diagnosis is not the planted one; a missed target is only marked.
set -euo pipefail
export LC_ALL=C

CORPUS=$PWD/corpus
cd "$1"
shift
ROUNDS=${ROUNDS:-5}
MB=1000000
STYLES=(gauges ranks keras json-lines megatron unique prose)
SEARCH="rg --no-config -c -F -f literals"

die() {
    echo "bench: $*" >&2
    exit 1
}

for tool in rg hyperfine jq zip python3 time; do
    type -P $tool >/dev/null || die "$tool is missing; run: make setup bench"
done
# The interpreter itself: a version manager's shim takes longer to start than Python does.
PYTHON=$(python3 -c 'import sys; print(sys.executable)')

printf '%s\n' 'out of memory' OutOfMemoryError ResourceExhaustedError RESOURCE_EXHAUSTED \
    'OOM when allocating' CUBLAS_STATUS_ALLOC_FAILED CUDNN_STATUS_ALLOC_FAILED std::bad_alloc \
    'Cannot allocate memory' DefaultCPUAllocator oom-kill 'Killed process' >literals

# make_input FILE COMMAND...: keeps what the command prints, until the generator changes.
make_input() {
    local file=$1
    shift
    [ "$file" -nt generate ] || { "$@" >draft && mv draft "$file" && sync; }
}

# expect_planted RUNS [CAUSE]: in report.json, that many runs died asking for the planted 96 MiB.
expect_planted() {
    jq -e --argjson runs "$1" --arg cause "${2-leak}" '.problems == [] and $runs == ([.runs[]
        | select(.failures[0].fatal and .failures[0].figures.requested == 96 * 1048576)
        | select($cause == "" or (.diagnosis.cause == $cause and .diagnosis.onset == "gradual"))]
        | length)' report.json >/dev/null || die "not the planted diagnosis: see $PWD/report.json"
}

# peak_mib COMMAND: runs it with its output in report.json.
peak_mib() {
    eval "command time -f %M -o peak $1" >report.json
    awk '{ printf "%.0f", $1 / 1024 }' peak
}

# race RUNS COMMAND COMMAND: the median seconds of each. They take turns, so that they meet the
# same load, and a round counts its best run.
race() {
    for _ in $(seq "$ROUNDS"); do
        hyperfine -N -r "$1" --output pipe --export-json round.json "$2" "$3" >/dev/null 2>&1 ||
            die "failed: $2, or $3"
        cat round.json
    done | jq -rs 'def median(i): map(.results[i].min) | sort | .[length / 2 | floor];
        "\(median(0)) \(median(1))"'
}

# row WORK PEER 'OURS THEIRS' MIB MOST_MIB KIND MUST AIM
# KIND: "share" of the peer's time, at most; times "faster", at least; "paste", whose aim is in ms.
row() {
    awk -v work="$1" -v peer="$2" -v times="$3" -v mib="$4" -v most_mib="$5" -v kind="$6" \
        -v must="$7" -v aim="$8" '
        function show(s) { return s < 0.1 ? sprintf("%.1f ms", s * 1000) : sprintf("%.2f s", s) }
        function mark(text, holds) { return text (holds ? ": met" : ": **missed**") }
        function reaches(goal) { return kind == "share" ? ratio <= goal : ratio >= goal }
        BEGIN {
            split(times, t, " ")
            ratio = kind == "share" ? t[1] / t[2] : t[2] / t[1]
            unit = kind == "share" ? "x its time" : "x faster"
            must_text = mark(must "x" (most_mib ? ", " most_mib " MiB" : ""),
                             reaches(must) && (!most_mib || mib + 0 <= most_mib + 0))
            aim_text = kind == "paste" ? mark(aim " ms", t[1] * 1000 <= aim) : mark(aim "x", reaches(aim))
            printf "| %s | %s | %s | %s | %.2f%s | %d MiB |", work, show(t[1]), peer, show(t[2]),
                   ratio, unit, mib
            print must ? " " must_text " | " aim_text " |" : " | |"
        }'
}

# contest WORK FILE PEER_NAME PEER_COMMAND MOST_MIB KIND MUST AIM
contest() {
    local ours="$WHYOOM -f json $2" mib times
    mib=$(peak_mib "$ours")
    expect_planted 1
    times=$(race 1 "$ours" "$4 $2")
    row "$1" "$3" "$times" "$mib" "${@:5}"
}

bench_logs() {
    make_input dense.log ./generate dense $((400 * MB))
    make_input sparse.log ./generate sparse $((400 * MB))
    contest "400 MB dense log" dense.log ripgrep "$SEARCH" 32 share 2.5 1
    contest "400 MB sparse log" sparse.log ripgrep "$SEARCH" 32 share 1.5 0.7
}

bench_gzip() {
    make_input dense.log ./generate dense $((400 * MB))
    make_input dense.log.gz gzip -c dense.log
    contest "the dense log, gzipped" dense.log.gz "\`rg -z\`" "$SEARCH -z" 32 share 0.35 0.25
}

bench_trace() {
    make_input trace.json ./generate trace $((300 * MB))
    ROUNDS=3 contest "300 MB profiler trace" trace.json "\`json.load\`" \
        "$PYTHON -c 'import json, sys; json.load(open(sys.argv[1]))'" 96 faster 8 25
}

bench_snapshot() {
    local peer="$PYTHON -c 'import pickle, sys; pickle.load(open(sys.argv[1], \"rb\"))'" peer_mib
    make_input snapshot.pickle ./generate snapshot $((100 * MB))
    peer_mib=$(peak_mib "$peer snapshot.pickle")
    ROUNDS=3 contest "100 MB snapshot" snapshot.pickle "\`pickle.load\`, $peer_mib MiB" "$peer" \
        $((peer_mib / 2)) faster 2 5
}

bench_paste() {
    local mib times
    make_input paste.log ./generate dense 0
    mib=$(peak_mib "$WHYOOM -f json paste.log")
    expect_planted 1 ''
    times=$(race 40 "$WHYOOM paste.log" "$PYTHON -c pass")
    row "one pasted traceback" "\`python3 -c pass\`" "$times" "$mib" 0 paste 1 3
    [ -x "$STATIC" ] || return 0
    mib=$(peak_mib "$STATIC -f json paste.log")
    expect_planted 1 ''
    times=$(race 40 "$STATIC paste.log" "$PYTHON -c pass")
    row "the same, by the static file" "\`python3 -c pass\`" "$times" "$mib" 0 paste 1 3
}

bench_source() {
    local i
    mkdir -p checkout/src/jobs checkout/pkg{1..50}
    cp "$CORPUS/demo/train.py" checkout/src/jobs
    for i in {1..4999}; do cp "$CORPUS/demo/train.py" "checkout/pkg$((i % 50 + 1))/m$i.py"; done
    local ours="$WHYOOM -f json --source checkout $CORPUS/demo/train.log"
    $ours | jq -e '.runs[0].diagnosis.faults[0].line == 20' >/dev/null || die "the fault was not found"
    race 20 "$ours" "$ours --no-source" | awk '{ printf "\nWith a checkout of 5,000 files: %.1f ms; with --no-source: %.1f ms.\n", $1 * 1000, $2 * 1000 }'
}

write_small_logs() {
    mkdir -p jobs
    ./generate folder 10000 jobs
    zip -qr - jobs
}

bench_batch() {
    local input mib times
    make_input jobs.zip write_small_logs
    for input in folder:jobs zip:jobs.zip; do
        mib=$(peak_mib "$WHYOOM -f json -j2 ${input#*:}")
        expect_planted 10000
        times=$(race 1 "$WHYOOM -j2 ${input#*:}" "$WHYOOM -j1 ${input#*:}")
        row "10,000 small logs in a ${input%:*}, \`-j2\`" "\`-j1\`" "$times" "$mib" 0 faster 1.6 1.9
    done
}

# Of 20 to 60 steps each. Every other one prints its memory, and one in 32 dies.
write_fleet() {
    mkdir -p fleet/{0..99}
    ./generate dense 0 | sed -n '/^Traceback/,$p' | awk '{ crash = crash $0 "\n" } END {
        for (job = 0; job < 100000; job++) {
            file = "fleet/" job % 100 "/slurm-" 500000 + job ".out"
            print "Namespace(batch_size=" 8 * (1 + job % 4) ", lr=0.0002, seed=" job ")" >file
            for (step = 1; step <= 20 + job % 41; step++)
                printf "2026-03-07 20:%02d:42 INFO step %d/60 loss=%.4f%s\n", step - 1, step, 2 / step,
                    job % 2 ? " max_mem=" 9000 + job % 5000 " MiB" : "" >file
            printf "%s", job % 32 ? "Training finished\n" : crash >file
            close(file)
        }
        print "written"
    }'
}

bench_fleet() {
    local options mib times
    make_input fleet.written write_fleet
    for options in '-j2' '-j2 -f json' '-j16 -f json'; do
        mib=$(peak_mib "$WHYOOM $options fleet")
        [ "$options" = -j2 ] || expect_planted 3125 ''
        times=$(race 1 "$WHYOOM $options fleet" "$SEARCH -j2 fleet")
        row "a fleet of 100,000 small logs, \`$options\`" ripgrep "$times" "$mib" 286 share 4 2
    done
}

bench_styles() {
    local style
    for style in "${STYLES[@]}"; do
        make_input "$style.log" ./generate "$style" $((200 * MB))
        contest "200 MB log, style \`$style\`" "$style.log" ripgrep "$SEARCH" 0 share 0 0
    done
}

# repeat FILE LINES: its first lines over and over to 60 MB, then the rest once.
repeat() {
    "$PYTHON" -c 'import sys
lines = open(sys.argv[1], "rb").readlines()
head, rest = b"".join(lines[:int(sys.argv[2])]), b"".join(lines[int(sys.argv[2]):])
sys.stdout.buffer.write(head * (60_000_000 // len(head)) + rest)' "$@"
}

# real FILE MUST AIM: what precedes the first failure in a file of the corpus, repeated.
real() {
    local name=${1//\//-} lines times mib
    lines=$(awk '/Traceback|out of memory/ { exit } { count = NR } END { print count }' "$CORPUS/$1")
    make_input "$name" repeat "$CORPUS/$1" "$lines"
    mib=$(peak_mib "$WHYOOM -f json $name")
    jq -e '.runs[0] | .failures + .series != []' report.json >/dev/null || die "nothing found in $name"
    times=$(race 1 "$WHYOOM -f json $name" "$SEARCH -e NVIDIA -e MiB $name")
    row "60 MB of \`$1\`" ripgrep "$times" "$mib" 32 share "$2" "$3"
}

bench_real() {
    real recorded/torch-leak/train.log 2.5 1
    real logs/leak-printed-memory.log 2.5 1
    real logs/tensorflow-keras2-rebuild-loop.log 2.5 1
    real monitors/loop-leak.log 30 10
    real monitors/csv-plateau.csv 30 10
    real monitors/query.txt 30 10
}

# piped KIND MEGABYTES: processor seconds and peak MiB. The generator is the slower end of the
# pipe, so the wall clock would time that.
piped() {
    ./generate "$1" $(($2 * MB)) | command time -f '%U %S %M' -o usage "$WHYOOM" -f json >report.json
    expect_planted 1
    awk '{ print $1 + $2, $3 / 1024 }' usage
}

bench_scaling() {
    local input small large
    printf '\n| Input | Size | CPU time | Peak memory | At ten times: CPU time | Peak memory |\n'
    echo '|---|---|---|---|---|---|'
    for input in dense:400 sparse:400 trace:300 snapshot:100; do
        small=$(piped "${input%:*}" "${input#*:}")
        large=$(piped "${input%:*}" "${input#*:}0")
        echo "${input/:/ } $small $large" | awk '{
            printf "| %s | %d MB | %.2f s | %.0f MiB | %.2f s (%.1fx) | %.0f MiB |\n",
                   $1, $2, $3, $4, $5, $5 / $3, $6 }'
    done
}

[ $# -gt 0 ] || set -- logs gzip trace snapshot paste batch fleet source styles real scaling
echo "$(getconf _NPROCESSORS_ONLN) cores, $(uname -m); $(rg --version | sed -n 1p); $($PYTHON -V)"
printf '\n| Work | whyoom | Peer | Its time | Ratio | Peak memory | Must reach | Aim |\n'
echo '|---|---|---|---|---|---|---|---|'
for part in "$@"; do
    declare -F "bench_$part" >/dev/null || die "no part is called '$part': see mk/bench.mk"
    "bench_$part"
done
