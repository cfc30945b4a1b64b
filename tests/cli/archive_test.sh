#!/bin/bash
# Archives: nested, piped, damaged and hostile.
. tests/support/lib.sh
. tests/support/inputs.sh

# offset_of FILE TEXT: of its first occurrence.
offset_of() {
    grep -abo -F -- "$2" "$1" | head -1 | cut -d: -f1
}

test_nested_archives_are_read_from_a_file_and_from_a_pipe() {
    put crash a.log b.log c.log
    tar czf ddp.tar.gz ./a.log
    bsdtar --format 7zip -cf inner.7z b.log
    zip -q inner.zip c.log
    zip -q artifacts.zip ddp.tar.gz inner.7z inner.zip
    mkdir tmp
    TMPDIR=$PWD/tmp report 0 artifacts.zip
    expect_crashes "$(printf 'artifacts.zip/%s:4 ' ddp.tar.gz/a.log inner.7z/b.log)artifacts.zip/inner.zip/c.log:4"
    expect_equal "$(ls -A tmp)" ''
    gzip <artifacts.zip | report 0
    expect_crashes 'stdin/ddp.tar.gz/a.log:4 stdin/inner.7z/b.log:4 stdin/inner.zip/c.log:4'
    report 0 <inner.7z
    expect_crashes 'stdin/b.log:4'
}

test_a_zip_written_as_a_stream_is_read_by_its_index() {
    put crash a.log b.log
    zip -q -0 inner.zip a.log
    # Stored, with sizes left for later: only the index tells where the inner zip ends.
    bsdtar --format zip --options zip:compression=store -cf - inner.zip b.log | report 0
    expect_crashes 'stdin/b.log:4 stdin/inner.zip/a.log:4'
    crash | zip -q | cat >piped.zip
    report 0 piped.zip
    expect_crashes 'piped.zip/-:4'
}

test_names_are_utf8_in_any_locale() {
    put crash 训练.log
    LC_ALL=C.UTF-8 bsdtar --format zip -cf a.zip 训练.log
    LC_ALL=C.UTF-8 bsdtar --format 7zip -cf a.7z 训练.log
    LC_ALL=C report 0 a.zip a.7z
    expect_crashes 'a.7z/训练.log:4 a.zip/训练.log:4'
}

test_checkpoints_links_and_reports_are_passed_over() {
    put crash job/train.log model/data.pkl
    zip -q job/model.pt model/data.pkl
    { printf '\100\0\1\0\0\0\0\0{"a":' && crash; } >job/model.safetensors
    head -c 100000 /dev/zero >job/weights.bin
    printf '\200\2cmodels\nNet\n)R.' >job/model.pkl
    ln -s train.log job/latest.log
    : >job/empty.err
    "$WHYOOM" job/train.log -o job/old.json
    tar cf job.tar job
    zip -qry job.zip job
    local input
    for input in job job.tar job.zip; do
        report 0 "$input"
        expect_json out '[(.runs | length), .passed_over.files]' '[1,7]'
    done
}

test_a_damaged_member_costs_nothing_else() {
    put crash a.log c.log
    steps 5000 >b.log
    zip -q whole.zip a.log b.log c.log
    local jobs
    for jobs in 1 3; do
        cp whole.zip data.zip
        overwrite data.zip "$(($(offset_of data.zip b.log) + 200))" "$(seq 100)"
        report 2 -j "$jobs" data.zip
        expect_crashes 'data.zip/a.log:4 data.zip/c.log:4'
        expect_problem data.zip/b.log unreadable
        cp whole.zip header.zip
        overwrite header.zip "$(($(offset_of header.zip b.log) - 30))" XX
        report 2 -j "$jobs" header.zip
        expect_crashes 'header.zip/a.log:4 header.zip/c.log:4'
        expect_problem header.zip damaged
    done
}

test_an_archive_cut_short_gives_its_first_members() {
    put crash a.log
    steps 50000 >b.log
    zip -q whole.zip a.log b.log
    tar czf whole.tgz a.log b.log
    head -c 20000 whole.zip >short.zip
    head -c 20000 whole.tgz >short.tgz
    report 2 short.zip short.tgz
    expect_crashes 'short.tgz/a.log:4 short.zip/a.log:4'
    expect_problem short.zip truncated
    expect_problem short.tgz truncated
}

test_an_encrypted_member_is_a_problem() {
    put crash a.log b.log
    zip -q -P secret a.zip a.log
    zip -q a.zip b.log
    report 2 a.zip
    expect_crashes 'a.zip/b.log:4'
    expect_problem a.zip/a.log encrypted
}

test_nesting_is_limited() {
    put crash a.log
    cp a.log inner
    for _ in $(seq 12); do
        zip -q outer.zip inner
        mv outer.zip inner
    done
    zip -q deep.zip inner a.log
    report 2 deep.zip
    expect_crashes 'deep.zip/a.log:4'
    expect_text err 'limit of 10'
}

test_an_archive_that_branches_without_end_is_given_up() {
    put crash a.log
    cp a.log left
    for _ in $(seq 11); do
        cp left right
        zip -q next.zip left right
        mv next.zip left
    done
    tar cf branches.tar left a.log
    report 2 branches.tar
    expect_crashes 'branches.tar/a.log:4'
    expect_text err '64 members are past the limit'
}

run_tests
