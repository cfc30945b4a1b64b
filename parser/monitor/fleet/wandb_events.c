/* wandb-events.jsonl: a sample to a line, its keys in any order.
 *
 * {"system.gpu.0.memoryAllocatedBytes": 9563013120, "_timestamp": 1767225600.5, "_runtime": 30} */
#include "parser/monitor/fleet/fleet_formats.h"
#include "parser/monitor/fleet/wandb_keys.h"
#include "parser/monitor/sample/members.h"

static const struct tool tool = {"W&B", "W&B events", WANDB_ADVICE};

static int64_t time_under(struct str object, const char *quoted_key)
{
    struct str rest = str_from(object, str_find(object, quoted_key));
    struct member member;
    return members_next(&rest, &member) ? fleet_time_ms(fleet_number(member.value)) : 0;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct fleet *fleet = state;
    struct str object = str_trim(line->text);
    if (!str_starts(object, "{") || !str_ends(object, "}") || !str_has(object, "\"system."))
        return false;
    int64_t time_ms = time_under(object, "\"_timestamp\"");
    time_ms = time_ms ? time_ms : time_under(object, "\"_runtime\"");
    fleet_use(fleet, evidence, &tool);
    for (struct member member; members_next(&object, &member);)
        wandb_measure(fleet, wandb_key_of(fleet, member.key, 0), fleet_number(member.value),
                      line->number, time_ms);
    return true;
}

static const char *const literals[] = {"\"system.gpu.", "\"system.proc.", NULL};

const struct dialect wandb_events_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct fleet),
    .read_line = read_line,
    .finish = fleet_finish,
    .is_monitor = true,
};
