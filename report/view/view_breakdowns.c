/* Who holds the memory: the ledger, a monitor's devices and processes, and a trace's holders. */
#include "report/view/view_parts.h"

#include <inttypes.h>

#include "report/fleet/phrases.h"
#include "report/store/limits.h"

static const char *const basis_ids[] = {NULL, "stated", "derived", "guessed"};

const char *basis_name(enum basis basis)
{
    return basis > BASIS_STATED ? basis_ids[basis] : "";
}

double share_fraction(const struct share *share)
{
    if (!known(share->size) || share->whole_bytes <= 0)
        return -1;
    return MIN((double)share->size.bytes / (double)share->whole_bytes, 1);
}

const char *share_percent(struct arena *arena, const struct share *share)
{
    double percent = 100 * share_fraction(share);
    if (percent < 0)
        return "";
    if (percent > 0 && percent < 1)
        return "<1%";
    return arena_printf(arena, "%.0f%%", percent < 100 ? MIN(percent, 99) : 100);
}

static int64_t total_bytes(const cJSON *first)
{
    int64_t total = 0;
    for (const cJSON *item = first; item; item = item->next)
        total += json_figure(item, "bytes").bytes;
    return total;
}

static void add_parts(struct view *view, const cJSON *ledger)
{
    for (const cJSON *part = view_first(ledger, "parts"); part; part = part->next) {
        struct figure size = json_figure(part, "bytes");
        size.basis = known(size) ? BASIS_DERIVED : BASIS_UNKNOWN;
        LIST_PUSH(&view->arena, view->ledger.shares,
                  (struct share){view_text(view, part, "id"), "", .size = size,
                                 .whole_bytes = view->capacity.bytes, .nested = true});
    }
}

static void add_ledger(struct view *view, const cJSON *ledger)
{
    view->ledger.title = view_text(view, ledger, "title");
    view->ledger.cite = view_cite(view, ledger);
    view->requested = json_figure(ledger, "requested");
    view->capacity = json_figure(ledger, "capacity");
    for (const cJSON *row = view_first(ledger, "rows"); row; row = row->next) {
        struct figure size = json_figure(row, "bytes");
        int basis = str_index(str_of(json_string(row, "basis")), basis_ids, COUNT_OF(basis_ids));
        if (known(size) && basis > 0)
            size.basis = (enum basis)basis;
        bool is_empty_rest = size.basis == BASIS_DERIVED && size.bytes == 0;
        LIST_PUSH(&view->arena, view->ledger.shares,
                  (struct share){view_text(view, row, "id"), view_text(view, row, "note"),
                                 .size = size, .whole_bytes = view->capacity.bytes,
                                 .minor = is_empty_rest && !json_get(row, "note")});
        if (str_is(str_of(json_string(row, "id")), "allocated"))
            add_parts(view, ledger);
    }
}

static const char *numbered(struct view *view, const char *noun, const cJSON *object,
                            const char *key)
{
    int64_t number = json_int(object, key, -1);
    return number < 0 ? noun : arena_printf(&view->arena, "%s %" PRId64, noun, number);
}

static void add_processes(struct view *view, const cJSON *first, struct share like, size_t shown)
{
    size_t count = 0;
    for (const cJSON *process = first; process; process = process->next) {
        bool graphics = cJSON_IsTrue(json_get(process, "graphics"));
        like.label = numbered(view, json_get(process, "pid") ? "pid" : "process", process, "pid");
        like.note =
            view_join(view, view_text(view, process, "name"), " ", graphics ? "(graphics)" : "");
        like.size = json_figure(process, "used");
        like.minor = ++count > shown;
        LIST_PUSH(&view->arena, view->devices.shares, like);
    }
}

/* What is in use beyond the processes that are listed, unless one of them has no figure. */
static void add_unlisted(struct view *view, const cJSON *device, int64_t capacity_bytes)
{
    enum { LEAST_PERCENT = 5 };
    const cJSON *first = view_first(device, "processes");
    int64_t rest_bytes = json_figure(device, "used").bytes;
    for (const cJSON *process = first; process; process = process->next) {
        struct figure used = json_figure(process, "used");
        rest_bytes = known(used) ? MAX(rest_bytes - used.bytes, 0) : 0;
    }
    if (first && capacity_bytes > 0 && rest_bytes * 100 >= capacity_bytes * LEAST_PERCENT)
        LIST_PUSH(&view->arena, view->devices.shares,
                  (struct share){"the rest", "held by no listed process",
                                 .size = figure_of(BASIS_DERIVED, (double)rest_bytes),
                                 .whole_bytes = capacity_bytes, .nested = true});
}

static bool is_idle(const cJSON *device)
{
    enum { IDLE_PERCENT = 2 };
    int64_t most_bytes =
        MAX(json_figure(device, "used").bytes, json_figure(device, "peak_used").bytes);
    return !view_first(device, "processes") && !view_first(device, "instances") &&
           most_bytes * 100 < json_figure(device, "capacity").bytes * IDLE_PERCENT;
}

static void add_device(struct view *view, const cJSON *device, size_t processes_shown)
{
    struct figure used = json_figure(device, "used");
    struct figure capacity = json_figure(device, "capacity");
    struct figure peak = json_figure(device, "peak_used");
    const char *label = numbered(view, "GPU", device, "index");
    const char *note = view_join(view, view_size(view, "of ", capacity, ""), ", ",
                                 view_size(view, "", json_figure(device, "free"), " free"));
    if (peak.bytes > used.bytes)
        note = view_join(view, note, ", ", view_size(view, "peak ", peak, ""));
    note = view_join(view, note, "; ", view_text(view, device, "name"));
    bool minor =
        view->status <= STATUS_POSSIBLE_OOM && view->devices.shares.count && is_idle(device);
    LIST_PUSH(&view->arena, view->devices.shares,
              (struct share){label, note, used, .whole_bytes = capacity.bytes, .minor = minor});
    for (const cJSON *part = view_first(device, "instances"); part; part = part->next) {
        struct figure room = json_figure(part, "capacity");
        LIST_PUSH(&view->arena, view->devices.shares,
                  (struct share){numbered(view, "MIG", part, "id"),
                                 view_size(view, "of ", room, ""),
                                 .size = json_figure(part, "used"), .whole_bytes = room.bytes,
                                 .nested = true});
    }
    add_processes(view, view_first(device, "processes"),
                  (struct share){.whole_bytes = capacity.bytes, .nested = true}, processes_shown);
    add_unlisted(view, device, capacity.bytes);
    const char *remark = view_text(view, device, "note");
    if (*remark)
        LIST_PUSH(&view->arena, view->notes,
                  (struct claim){"", "", "", view_join(view, label, ": ", remark),
                                 view_cite(view, device)});
}

static void add_devices(struct view *view, const cJSON *run)
{
    const cJSON *first = view_first(run, "devices");
    const cJSON *loose = view_first(run, "processes");
    bool has_room = !json_get(run, "diagnosis") && !(first && first->next && first->next->next);
    view->devices.title = first ? "Devices, as last seen" : loose ? "Processes, as last seen" : "";
    view->devices.cite = view_cite(view, first ? first : loose);
    for (const cJSON *device = first; device; device = device->next)
        add_device(view, device, has_room ? SCREEN_ROWS : SCREEN_ROWS / 2);
    add_processes(view, loose, (struct share){0}, SCREEN_ROWS);
}

static void add_holders(struct view *view, const cJSON *run)
{
    const cJSON *holders = json_get(run, "holders");
    const cJSON *sites = view_first(holders, "sites");
    const cJSON *categories = view_first(holders, "categories");
    const char *moment =
        str_is(str_of(json_string(holders, "at")), "failure") ? "at the failure" : "at the peak";
    view->holders.title = sites ? view_join(view, "Largest holders", " ", moment) : "";
    view->categories.title = categories ? view_join(view, "Memory by kind", " ", moment) : "";
    view->holders.cite = view->categories.cite = view_cite(view, holders);

    int64_t whole_bytes = MAX(total_bytes(sites), total_bytes(categories));
    size_t shown = json_get(run, "diagnosis") ? SCREEN_ROWS / 2 : SCREEN_ROWS;
    for (const cJSON *site = sites; site; site = site->next) {
        int64_t count = json_int(site, "count", 0);
        struct figure growth = json_figure(site, "bytes_per_step");
        const char *note = growth.bytes ? view_size(view, "+", growth, " a step")
                           : count > 0  ? count_of(&view->arena, count, "block")
                                        : "";
        bool minor = view->holders.shares.count >= shown && !growth.bytes;
        LIST_PUSH(&view->arena, view->holders.shares,
                  (struct share){view_text(view, site, "name"), note,
                                 .size = json_figure(site, "bytes"), .whole_bytes = whole_bytes,
                                 .minor = minor});
    }
    for (const cJSON *category = categories; category; category = category->next)
        LIST_PUSH(&view->arena, view->categories.shares,
                  (struct share){view_text(view, category, "name"), "",
                                 .size = json_figure(category, "bytes"),
                                 .whole_bytes = whole_bytes});
}

void view_add_breakdowns(struct view *view, const cJSON *run)
{
    add_ledger(view, json_get(json_get(run, "diagnosis"), "ledger"));
    add_devices(view, run);
    add_holders(view, run);
}
