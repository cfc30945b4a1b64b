/* The faults in a run's code, the files that were read, and the patch. */
#include <inttypes.h>

#include "base/text.h"
#include "report/view/view_parts.h"

static const char *path_of(struct view *view, const cJSON *place)
{
    const char *file = view_text(view, place, "file");
    return *file ? view_join(view, view_text(view, place, "root"), "", file) : "";
}

const char *view_place(struct view *view, const cJSON *place)
{
    const char *path = path_of(view, place);
    int64_t line = json_int(place, "line", 0);
    return *path && line > 0 ? arena_printf(&view->arena, "%s:%" PRId64, path, line) : path;
}

/*  38 | total += loss
 *     |          ^^^^
 * fix | total += loss.detach() */
static const char *excerpt_of(struct view *view, const cJSON *fault)
{
    const char *code = view_text(view, fault, "code");
    const char *mark = view_text(view, fault, "mark");
    const char *number = arena_printf(&view->arena, "%3" PRId64, json_int(fault, "line", 0));
    int width = (int)strlen(number);
    struct buf text = {0};
    buf_printf(&text, "%s | %s\n%*s | ", number, code, width, "");
    /* A sum names its holder first, and what it adds last. */
    const char *marked = *mark ? strstr(code, mark) : NULL;
    for (const char *later = marked; later; later = strstr(later + strlen(mark), mark))
        marked = is_letter(later[strlen(mark)]) || later[strlen(mark)] == '_' ? marked : later;
    buf_printf(&text, "%*s",
               marked ? (int)text_length((struct str){code, (size_t)(marked - code)}) : 0, "");
    for (size_t left = marked ? text_length(str_of(mark)) : 1; left; left--)
        buf_putc(&text, '^');
    const char *label = "fix";
    for (struct str rest = str_of(view_text(view, fault, "mended")); rest.len; label = "") {
        buf_printf(&text, "\n%*s | ", width, label);
        buf_add(&text, str_cut(&rest, '\n'));
    }
    const char *excerpt = arena_copy(&view->arena, buf_str(&text));
    buf_free(&text);
    return excerpt;
}

void view_add_code(struct view *view, const cJSON *diagnosis)
{
    for (const cJSON *fault = view_first(diagnosis, "faults"); fault; fault = fault->next)
        LIST_PUSH(&view->arena, view->faults,
                  (struct shown_fault){view_text(view, fault, "kind"), path_of(view, fault),
                                       MAX(json_int(fault, "line", 0), 0), view_place(view, fault),
                                       view_text(view, fault, "reason"), excerpt_of(view, fault),
                                       cJSON_IsTrue(json_get(fault, "heavy"))});
    for (const cJSON *file = view_first(diagnosis, "code_read"); file; file = file->next)
        LIST_PUSH(&view->arena, view->sources,
                  (struct claim){"", path_of(view, file), "", "code", ""});
    const char *note = view_text(view, diagnosis, "code_note");
    if (*note)
        LIST_PUSH(&view->arena, view->notes, (struct claim){"", "", "", note, ""});
    const cJSON *patch = json_get(diagnosis, "patch");
    const char *changes = view_text(view, patch, "changes");
    view->diff = view_text(view, patch, "diff");
    view->diff_caption = *changes ? arena_printf(&view->arena, "The patch changes %s", changes)
                                  : "The patch leaves the results as they are";
}
