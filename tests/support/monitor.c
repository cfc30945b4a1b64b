#include "tests/support/monitor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parser/format.h"

struct fixture {
    struct rules *rules;
    struct evidence *evidence;
};

int monitor_setup(void **state)
{
    struct fixture *fixture = xcalloc(1, sizeof *fixture);
    fixture->rules = rules_new(&built_in_rules);
    *state = fixture;
    return 0;
}

int monitor_teardown(void **state)
{
    struct fixture *fixture = *state;
    evidence_free(fixture->evidence);
    rules_free(fixture->rules);
    free(fixture);
    return 0;
}

const struct evidence *read_monitor_text(void **state, const char *text)
{
    struct fixture *fixture = *state;
    evidence_free(fixture->evidence);
    fixture->evidence = evidence_new("monitor");
    struct stream *stream = stream_from_memory(str_of(text), SIZE_MAX);
    const struct format *format = format_detect(stream);
    assert_non_null(format);
    format_parse(format, fixture->rules, stream, fixture->evidence);
    stream_close(stream);
    return fixture->evidence;
}

const struct evidence *read_monitor_file(void **state, const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "corpus/monitors/%s", name);
    struct buf text = read_test_file(path);
    const struct evidence *evidence = read_monitor_text(state, text.ptr);
    buf_free(&text);
    return evidence;
}

int64_t mib_of(struct figure figure)
{
    return known(figure) ? figure.bytes / MIB : UNKNOWN;
}

const struct device *device_of(const struct evidence *evidence, int index)
{
    for (size_t i = 0; i < evidence->devices.count; i++)
        if (evidence->devices.items[i]->index == index)
            return evidence->devices.items[i];
    fail_msg("no device %d", index);
    abort();
}

const struct series *used_series_of(const struct evidence *evidence, int device)
{
    for (size_t i = 0; i < evidence->series.count; i++) {
        const struct series *series = evidence->series.items[i];
        if (series->quantity == QUANTITY_USED && series->device == device)
            return series;
    }
    fail_msg("no series of device %d", device);
    abort();
}

const char *setting_of(const struct evidence *evidence, const char *name)
{
    const struct setting *setting = evidence_setting(evidence, name);
    return setting ? setting->value : "";
}

bool has_note(const struct evidence *evidence, const char *part)
{
    for (size_t i = 0; i < evidence->notes.count; i++)
        if (strstr(evidence->notes.items[i].text, part))
            return true;
    return false;
}

void assert_device(const struct evidence *evidence, int index, int64_t used_mib,
                   int64_t capacity_mib)
{
    const struct device *device = device_of(evidence, index);
    assert_int_equal(mib_of(device->last.used), used_mib);
    assert_int_equal(mib_of(device->capacity), capacity_mib);
}

void assert_process(struct process process, int64_t pid, const char *name, int64_t used_mib)
{
    assert_int_equal(process.pid, pid);
    assert_string_equal(process.name ? process.name : "", name);
    assert_int_equal(mib_of(process.used), used_mib);
}
