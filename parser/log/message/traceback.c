#include "parser/log/message/traceback.h"

#include "base/search/regex.h"
#include "parser/log/message/traceback_frames.h"
#include "parser/log/text/limits.h"
#include "parser/log/text/lines.h"
#include "parser/log/text/prefix.h"

enum {
    MOST_LINES_BETWEEN_FRAMES = 80, /* loguru and pytest print variables and whole functions */
    FOLLOWING_BYTES = 8192,
    MOST_LINES_TO_FOLLOWING = 8
};

static bool is_other_writer(struct peeled line, int64_t writer)
{
    return writer >= 0 && line.writer >= 0 && line.writer != writer;
}

/* Where a traceback's opening words are in the line. A worker's "Original Traceback" continues the
 * one above it, whose frames still tell training from evaluation. */
static size_t find_opening(struct str line)
{
    static struct regex opening = {.pattern = "(?<!Original )Traceback \\(most|^_{3,} \\S+ _{3,}$"};
    struct match match;
    size_t found = STR_NOT_FOUND;
    if (!str_starts(line, "___") && !str_has(line, "k (most"))
        return found;
    for (size_t from = 0; regex_find(&opening, line, from, &match); from = match.end)
        found = match.start;
    return found;
}

/* The last line of an earlier traceback, unless it only passes on the error below it. */
static bool ends_other_traceback(struct str line)
{
    static struct regex exception = {
        .pattern =
            "^[\\w.]*(?:Error|Exception|Interrupt)\\b(?!.*(?:Caught |Graph execution|root error|"
            "Traceback|RayTaskError|ray::|Exception enc|in user code|while running|:\\s*$))"};
    return regex_test(&exception, line);
}

/* Where the lines that may hold the message's traceback start. */
static size_t find_extent(struct str before, int64_t writer)
{
    enum { LINES_OF_OWN_MESSAGE = 3 };
    const char *base = before.ptr;
    size_t extent = before.len;
    for (int count = 0, idle = 0; before.len && idle < MOST_LINES_BETWEEN_FRAMES; count++) {
        struct str line = lines_take_last(&before);
        struct peeled peeled = prefix_peel(line);
        if (is_other_writer(peeled, writer))
            continue;
        size_t opening = find_opening(peeled.text);
        if (opening != STR_NOT_FOUND)
            return (size_t)(peeled.text.ptr - base) + opening;
        if (count >= LINES_OF_OWN_MESSAGE && ends_other_traceback(peeled.text))
            break;
        extent = (size_t)(line.ptr - base);
        idle = str_has(line, ".py") || str_has(line, "File ") ? 0 : idle + 1;
    }
    return extent;
}

/* │ /long/path/torch/optim/ada │   A path that fills rich's box goes on in the next row. */
static void add_unboxed(struct buf *joined, struct str line)
{
    static const char side[] = "\xE2\x94\x82";
    bool boxed = str_starts(line, side) && str_ends(line, side);
    struct str inner = boxed ? str_slice(line, sizeof side, line.len - sizeof side) : line;
    buf_add(joined, boxed ? str_trim(inner) : inner);
    bool path_goes_on = boxed && inner.len && !str_has(inner, " ");
    buf_puts(joined, path_goes_on ? "" : "\n");
}

static void read_frames(struct str lines, int64_t writer, struct arena *arena,
                        struct failure *failure)
{
    struct buf joined = {0};
    while (lines.len) {
        struct peeled peeled = prefix_peel(lines_take_first(&lines));
        if (!is_other_writer(peeled, writer))
            add_unboxed(&joined, peeled.text);
    }
    frames_read(buf_str(&joined), arena, failure);
    buf_free(&joined);
}

/* A logger prints the message above its traceback, and a paste may end before it comes again. */
static bool is_cut_traceback(struct str rest)
{
    while (rest.len) {
        struct str line = prefix_peel(lines_take_first(&rest)).text;
        if (ends_other_traceback(line) || find_opening(line) != STR_NOT_FOUND)
            return false;
    }
    return true;
}

/* ComfyUI's dialog and TensorFlow 1 put the frames below the message, with no opening words. */
static struct str following_frames(struct str after)
{
    struct str rest = after;
    bool found = false;
    for (int count = 0; rest.len && (found || count < MOST_LINES_TO_FOLLOWING); count++) {
        struct str line = lines_take_first(&rest);
        bool opens = find_opening(line) != STR_NOT_FOUND;
        if (opens && count <= 1 && is_cut_traceback(rest))
            return rest;
        if (opens)
            return str_slice(after, 0, found ? (size_t)(line.ptr - after.ptr) : 0);
        found |= str_has(line, "File \"");
    }
    return str_slice(after, 0, found ? after.len : 0);
}

/* Many pastes begin with the statement above the message, which still tells the phase. */
static void read_lone_statement(struct str before, struct arena *arena, struct failure *failure)
{
    static struct regex statement = {.pattern =
                                         "^(?:return |[\\w, ]{1,40} = )?\\(?[\\w.]+[(=].{0,160}$"};
    before = str_slice(before, 0, line_start(before, before.len));
    struct str line = str_trim(prefix_peel(lines_take_last(&before)).text);
    if (str_ends(line, "^"))
        line = str_trim(prefix_peel(lines_take_last(&before)).text);
    line = str_from(line, str_starts(line, "`")); /* pasted as inline code */
    if (regex_test(&statement, line))
        LIST_PUSH(arena, failure->frames,
                  (struct frame){"<statement>", "", arena_copy(arena, line), 0});
}

/* VS Code's debugger lists the innermost frame first. */
static void put_outermost_first(struct failure *failure)
{
    struct frame *frames = failure->frames.items;
    size_t count = failure->frames.count;
    if (count < 2 || !str_is(str_of(frames[count - 1].function), "<module>") ||
        str_is(str_of(frames[0].function), "<module>"))
        return;
    for (size_t i = 0; i < count / 2; i++) {
        struct frame inner = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = inner;
    }
}

void traceback_read(struct str text, size_t start, size_t end, struct arena *arena,
                    struct failure *failure)
{
    struct str before = str_slice(text, start - MIN(start, LOG_HISTORY_BYTES), start);
    int64_t writer = prefix_peel(str_from(before, line_start(before, before.len))).writer;
    read_frames(str_from(before, find_extent(before, writer)), writer, arena, failure);
    struct str after = str_slice(text, end, end + FOLLOWING_BYTES);
    frames_read_pytest_location(after, before, arena, failure);
    if (failure->frames.count == 0) {
        read_frames(following_frames(after), writer, arena, failure);
        put_outermost_first(failure);
    }
    if (failure->frames.count == 0 && failure->raised && failure->framework == FRAMEWORK_PYTORCH)
        read_lone_statement(before, arena, failure);
}
