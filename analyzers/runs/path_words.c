#include "analyzers/runs/path_words.h"

#include <string.h>

#include "base/buf.h"

enum { RANK_DIGITS = 5, JOB_NUMBER_DIGITS = 3, TIMESTAMP_DIGITS = 10 };

/* Each list has a space before and after every word. */
static const char extensions[] = " log logs txt json jsonl gz bz xz zst zip tar tgz ";
static const char streams[] = " out err stdout stderr ";
static const char rank_words[] = " rank localrank globalrank workerlog ";
static const char process_words[] = " pid node host gpu ";
static const char time_words[] = " step iter iteration epoch cycle ";
static const char recording_words[] =
    " csv tsv xml pt pb pickle pkl raw xplane trace traces timeline snapshot snapshots prof "
    "profile profiles profiler profiling plugins tb tensorboard mem memory gpu gpus cuda nvidia "
    "smi dmon monitor monitors monitoring metrics stats usage torch pytorch ";
static const char sorting_words[] = " out output outputs artifacts results debug ";

static bool is_among(struct str word, const char *list)
{
    char spaced[24] = " ";
    if (word.len == 0 || word.len > sizeof spaced - 3 || is_digit(word.ptr[0]))
        return false;
    for (size_t i = 0; i < word.len; i++)
        spaced[i + 1] = to_lower(word.ptr[i]);
    spaced[word.len + 1] = ' ';
    return str_search(str_of(list), (struct str){spaced, word.len + 2}) != STR_NOT_FOUND;
}

static bool is_wordy(char c)
{
    return is_letter(c) || (unsigned char)c >= 0x80;
}

/* Removes and returns the next run of letters or of digits; empty at the end. */
static struct str next_word(struct str *rest)
{
    size_t start = 0;
    while (start < rest->len && !is_wordy(rest->ptr[start]) && !is_digit(rest->ptr[start]))
        start++;
    size_t end = str_skip_digits(*rest, start);
    for (bool is_word = end == start; is_word && end < rest->len && is_wordy(rest->ptr[end]);)
        end++;
    struct str word = str_slice(*rest, start, end);
    *rest = str_from(*rest, end);
    return word;
}

static bool is_number(struct str word)
{
    return word.len > 0 && is_digit(word.ptr[0]);
}

/* Removes the next word if it is a number, and returns it. */
static struct str take_number(struct str *rest)
{
    struct str after = *rest;
    struct str word = next_word(&after);
    if (!is_number(word))
        return str_of("");
    *rest = after;
    return word;
}

static int rank_of(struct str number)
{
    int64_t rank = -1;
    return number.len <= RANK_DIGITS && str_to_int(number, &rank) ? (int)rank : -1;
}

static void add_word(struct buf *words, struct str word)
{
    if (words->len)
        buf_putc(words, ' ');
    buf_add(words, word);
}

/* "rank3", "train.rank_3", "workerlog.3", "worker-3"; but "lora_rank8" is a hyperparameter. */
static bool take_process(struct path_reading *path, struct str word, struct str before,
                         struct str *rest)
{
    bool is_rank = is_among(word, rank_words) && !is_among(before, " lora low svd ");
    struct str number = is_rank || is_among(word, " worker ") ? take_number(rest) : str_of("");
    /* A local rank stands in where the name has no other. */
    if (number.len && is_rank && (path->rank < 0 || !is_among(before, " local node ")))
        path->rank = rank_of(number);
    path->is_part |= number.len > 0;
    return number.len > 0;
}

/* "job.err", "stderr.log", PBS's "job.e1234", torchrun's "error.json". */
static bool is_stream(struct str word, struct str name, struct str rest)
{
    bool opens = word.ptr == name.ptr;
    if (is_among(word, " o e "))
        return !opens && word.ptr[-1] == '.' && rest.len > 0 && is_digit(rest.ptr[0]);
    return is_among(word, streams) ||
           (opens && str_starts(rest, ".") && is_among(word, " output error "));
}

/* The first word of "local_rank". */
static bool is_rank_scope(struct str word, struct str rest)
{
    return is_among(word, " local global ") && is_among(next_word(&rest), rank_words);
}

static void read_name(struct path_reading *path, struct str name, struct buf *stem)
{
    struct str rest = name;
    struct str before = {0};
    for (struct str word; (word = next_word(&rest)).len; before = word) {
        if (is_number(word)) {
            add_word(stem, word);
            continue;
        }
        if (take_process(path, word, before, &rest))
            continue;
        if (is_stream(word, name, rest))
            path->is_part = true;
        else if (str_is(word, "bz"))
            take_number(&rest);
        else if (!is_among(word, extensions) && !is_rank_scope(word, rest))
            add_word(stem, word);
    }
}

/* The ranks of one job differ in these: "node2_rank9_pid4711". */
static struct str without_processes(struct arena *arena, struct str stem)
{
    struct buf kept = {0};
    for (struct str word; (word = next_word(&stem)).len;)
        if (!is_among(word, process_words) || !take_number(&stem).len)
            add_word(&kept, word);
    struct str result = str_of(arena_copy(arena, buf_str(&kept)));
    buf_free(&kept);
    return result;
}

static struct str subject_of(struct arena *arena, struct str stem)
{
    struct buf kept = {0};
    for (struct str word; (word = next_word(&stem)).len;) {
        bool is_time = is_number(word) ? word.len >= TIMESTAMP_DIGITS
                                       : is_among(word, time_words) && take_number(&stem).len;
        if (!is_time && !is_among(word, recording_words))
            add_word(&kept, word);
    }
    struct str result = str_of(arena_copy(arena, buf_str(&kept)));
    buf_free(&kept);
    return result;
}

static struct str job_number_of(struct str stem)
{
    struct str longest = str_of("");
    for (struct str word; (word = next_word(&stem)).len;)
        if (is_number(word) && word.len >= JOB_NUMBER_DIGITS && word.len > longest.len)
            longest = word;
    return longest;
}

/* The length of `path` up to and including its last slash. */
static size_t folder_length(struct str path)
{
    return path.len - path_tail(path, 1).len;
}

struct str path_parent(struct str folder)
{
    return str_slice(folder, 0,
                     folder.len ? folder_length(str_slice(folder, 0, folder.len - 1)) : 0);
}

static struct str own_name(struct str folder)
{
    return str_slice(folder, path_parent(folder).len, folder.len ? folder.len - 1 : 0);
}

static bool is_attempt(struct str folder)
{
    return str_starts(own_name(folder), "attempt_");
}

/* torchrun's "attempt_0/3/", or "rank3/". Any other words of the name go to the stem. */
static bool read_rank_folder(struct path_reading *path, struct buf *stem)
{
    struct str name = own_name(path->folder);
    if (is_attempt(path_parent(path->folder)) && rank_of(name) >= 0) {
        path->rank = rank_of(name);
        path->is_part = true;
        return true;
    }
    if (!str_has_nocase(name, "rank") && !str_has_nocase(name, "worker"))
        return false;
    struct str rest = name;
    struct str before = {0};
    for (struct str word; (word = next_word(&rest)).len; before = word)
        if (!take_process(path, word, before, &rest) && !is_among(word, extensions))
            add_word(stem, word);
    if (!path->is_part)
        buf_resize(stem, 0);
    return path->is_part;
}

struct path_reading path_read(struct arena *arena, const char *path)
{
    struct str whole = str_of(path);
    while (str_starts(whole, "./"))
        whole = str_from(whole, 2);
    size_t file_at = folder_length(whole);
    struct path_reading reading = {
        .folder = str_slice(whole, 0, file_at),
        .file = str_from(whole, file_at),
        .rank = -1,
    };
    struct buf stem = {0};
    reading.home = read_rank_folder(&reading, &stem) ? path_parent(reading.folder) : reading.folder;
    read_name(&reading, reading.file, &stem);
    reading.stem = reading.rank >= 0 ? without_processes(arena, buf_str(&stem))
                                     : str_of(arena_copy(arena, buf_str(&stem)));
    reading.subject = subject_of(arena, reading.stem);
    reading.job_number = job_number_of(reading.subject);
    buf_free(&stem);
    return reading;
}

struct str path_folder_subject(struct arena *arena, struct str folder)
{
    return path_read(arena, arena_copy(arena, own_name(folder))).subject;
}

static bool only_sorts_files(struct str name)
{
    struct path_reading unused = {0};
    size_t count = 0;
    for (struct str word; (word = next_word(&name)).len; count++)
        if (!is_among(word, recording_words) && !is_among(word, extensions) &&
            !is_among(word, sorting_words) && !take_process(&unused, word, str_of(""), &name))
            return false;
    return count > 0;
}

struct str path_owner(struct str folder)
{
    struct str parent = path_parent(folder);
    bool is_capture = str_ends(parent, "plugins/profile/");
    return is_capture || is_attempt(folder) || only_sorts_files(own_name(folder)) ? parent : folder;
}

int path_compare_naturally(const char *a, const char *b)
{
    for (; *a && *b; a++, b++) {
        size_t a_digits = strspn(a, "0123456789");
        size_t b_digits = strspn(b, "0123456789");
        if (a_digits && b_digits && a_digits != b_digits)
            return a_digits < b_digits ? -1 : 1;
        if (*a != *b)
            break;
    }
    return (unsigned char)*a - (unsigned char)*b;
}
