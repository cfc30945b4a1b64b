#include "parser/log/progress/progress_line.h"

#include "base/search/regex.h"
#include "parser/log/text/prefix.h"

enum { SEARCH_BYTES = 2048, LABEL_BYTES = 200, DOWNLOAD_DIGITS = 7 };
enum { GROUP_VALUE = 1, GROUP_TOTAL, GROUP_RATE };

#define COUNT "(\\d[\\d.]*[kM]?)"
#define GROUPED "(\\d{1,3}(?:,\\d{3}){1,2}(?![\\d.])|\\d{1,12})"

/* Epoch 2:  7%|█   | 37/500 [00:41<08:33,  1.11s/it]        37it [00:04,  9.25it/s] */
static struct regex tqdm_bar = {.pattern = "(?<![\\w.])(?|" COUNT "[A-Za-z]{0,3}/" COUNT
                                           "[A-Za-z]{0,3}|" COUNT "()[A-Za-z]{2,8})"
                                           " \\[\\d+:\\d\\d([^\\]]{0,48})"};
/* 1/6 [====>....] - ETA: 19s        2/25 ━━━━ 7s 310ms/step        3/3 - 0s - loss: 0.75
 * 12% ━╸──── 100/925 3.1it/s        [>>>     ] 37/500, 10.2 task/s */
static struct regex drawn_bar = {
    .pattern = "(?<![\\w.])(\\d+)/(?:(\\d+)(?: \\[[=>.]{5}| \\xE2\\x94\\x81| - \\d+s|"
               ",? [\\d.]+(?:it/s|s/it| task/s))|Unknown)"};
#define BEFORE_LOSS "(?=.{0,80}loss\\w*['\"]?[ :=]+\\d)"
/* step 12/200     iter: 199     'global_step': 10     100/228 batches     Epoch [3][50/800]
 * [2,  400] loss: 0.9     Batch 40 of 900.     (epoch: 1, iters: 400     iter: 1,200, lr */
static struct regex plain_counter = {
    .options = REGEX_NOCASE,
    .pattern = "(?|(?<![\\w/-])(?:(?:global|train)[_ /]step|step|iter(?:ation|\\(train\\))?|itr?|"
               "num_updates|episode|batch(?=[ :=#\\[]*\\d+ *(?:/|of )|.{0,200}loss)|"
               "(?:processing|training) batch|epoch: \\d+, \\Kiters|"
               "(?<![a-z] )(?:(?:global_)?steps|iters|batch_?idx|update)" BEFORE_LOSS ")"
               "[\"']?[ :=#\\[]+" GROUPED "(?![\\d.]\\d|\\w)(?: *(?:/|of) *" GROUPED ")?"
               "|epoch\\D{0,12}\\d+(?:/\\d+)?[^\\w/]{1,8}(\\d{1,12}) ?/ ?(\\d+)"
               "|^(?:\\[\\d+/\\d+\\])?\\[(?:\\d+, *)?(\\d{1,12})(?:/(\\d+))?\\]\\s+loss"
               "|^\\s*(\\d+)\\s+images/sec)"};
/* A fraction with no name, beside a loss:  Train: [0/300][100/1251] loss 6.9     37/500, loss=0.3
 */
static struct regex bare_counter = {
    .options = REGEX_NOCASE,
    .pattern =
        "(?|(?<!epoch|epoch.|epoch..)\\[ *(\\d{1,12})/ *(\\d+)(?:\\](?!\\[ *\\d)| \\()" BEFORE_LOSS
        "|^ *(\\d{1,12})/(\\d+),? \\w*loss|^loss: [\\d.]+ +\\[ *(\\d{1,12})/ *(\\d+)\\])"};
static struct regex trainer_record = {
    .pattern = "\\{'(?!eval_|test_|train_runtime)[\\w/]+': [^{}]*'epoch': "};
static struct regex epoch_number = {
    .options = REGEX_NOCASE,
    .pattern =
        "(?<![\\w-]|total |max |num )(?:epoch(?:\\(train\\))?|^(?:epochs|ep|round)" BEFORE_LOSS ")"
        "[\"']?[ :=#\\[]*(\\d{1,9})(?![\\d.]\\d)(?: ?(?:/|of) ?(\\d{1,9}))?"};

/* tqdm may scale its counts: "1.20k". Others group them: "1,200". */
static int64_t read_written_count(struct str text)
{
    double value = 0;
    double scale = str_ends(text, "k") ? 1e3 : str_ends(text, "M") ? 1e6 : 1;
    bool valid = str_to_double(str_slice(text, 0, text.len - (scale > 1)), &value);
    return valid && value * scale < 1e12 ? (int64_t)(value * scale) : -1;
}

static bool is_plain_count(const char *line, struct line_part part)
{
    enum { MOST_DIGITS = 12 };
    return part.len <= MOST_DIGITS && str_skip_digits(line_part_in(line, part), 0) == part.len;
}

/* Of a part that is not empty. */
static inline int64_t read_digits(const char *line, struct line_part part)
{
    const char *digit = line + part.at;
    int64_t count = *digit++ & 0x0F;
    for (const char *end = line + part.at + part.len; digit < end; digit++)
        count = count * 10 + (*digit & 0x0F);
    return count;
}

NOT_INLINE static void read_written_counts(struct progress_line *progress)
{
    const char *text = progress->text.ptr;
    int64_t value = read_written_count(line_part_in(text, progress->parts.value));
    progress->value = MAX(value, 0);
    progress->total = read_written_count(line_part_in(text, progress->parts.total));
}

static enum activity activity_of(struct str label, struct str rate)
{
    static struct regex loading = {.options = REGEX_NOCASE,
                                   .pattern =
                                       "Loading (?:\\w+ )?(?:checkpoint|weights|pipeline|model)"};
    static struct regex preparing = {
        .options = REGEX_NOCASE,
        .pattern =
            "load|fetch|\\bmap\\b|filter|tokeniz|extract|scanning|caching|resolving|preproc|"
            "split|capturing|prepar|convert|reading|saving|writing|\\.(?:safetensors|bin|json)"};
    static struct regex unit = {.pattern = "[Bb]/s|examples/s|files/s|ba/s"};
    static struct regex evaluating = {
        .options = REGEX_NOCASE,
        .pattern = "(?<![a-z_/])(?:val|valid\\w*|eval\\w*|test(?:ing)?|predict\\w*|sanity)\\b(?! "
                   "?(?:loss|acc|l\\d|err|/|\\.py))"};
    if (regex_test(&loading, label))
        return ACTIVITY_LOADING_MODEL;
    if (rate.len && !str_has_nocase(rate, "loss") &&
        (regex_test(&preparing, label) || regex_test(&unit, rate)))
        return ACTIVITY_PREPARING;
    return regex_test(&evaluating, label) ? ACTIVITY_EVALUATING : ACTIVITY_TRAINING;
}

/* A flattened log has counter after counter on a line. Returns where the next of this kind is. */
static size_t next_of_kind(struct regex *regex, struct str line, const struct match *match)
{
    struct match next;
    bool found = regex_find(regex, line, match->end, &next);
    char opening = line.ptr[match->start];
    return found && (is_digit(opening) || line.ptr[next.start] == opening) ? next.start : line.len;
}

static enum counter_style find_counter(struct str line, struct match *match, size_t *next_at)
{
    static const struct {
        struct regex *pattern;
        enum counter_style style;
        const char *literal; /* that every match needs; NULL: none */
    } kinds[] = {{&tqdm_bar, COUNTER_BAR, NULL},
                 {&drawn_bar, COUNTER_BAR, "/"},
                 {&plain_counter, COUNTER_PLAIN, NULL},
                 {&bare_counter, COUNTER_PLAIN, "oss"},
                 {&trainer_record, COUNTER_TALLY, "{"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].literal && !str_has(line, kinds[i].literal))
            continue;
        if (regex_find(kinds[i].pattern, line, 0, match)) {
            *next_at = next_of_kind(kinds[i].pattern, line, match);
            return kinds[i].style;
        }
    }
    return COUNTER_NONE;
}

static uint64_t hash_of_next_words(struct str text)
{
    enum { WORDS_BYTES = 24 };
    size_t len = 0;
    while (len < MIN(text.len, WORDS_BYTES) && !is_digit(text.ptr[len]) && text.ptr[len] != '-')
        len++;
    return str_hash(STR_HASH_START, str_trim(str_slice(text, 0, len)));
}

/* What the template lacks stays unknown from the first reading. */
void progress_line_reread(struct progress_line *progress, const char *text)
{
    progress->text.ptr = text;
    if (progress->parts.epoch.len)
        progress->epoch = read_digits(text, progress->parts.epoch);
    if (progress->parts.epoch_total.len)
        progress->epoch_total = read_digits(text, progress->parts.epoch_total);
    if (progress->parts.rank.len)
        progress->rank = (int)read_digits(text, progress->parts.rank);
    progress->about_to_end = str_starts(line_part_in(text, progress->parts.rate), "<00:00");
    if (!progress->is_plain) {
        read_written_counts(progress);
        return;
    }
    if (progress->parts.value.len)
        progress->value = read_digits(text, progress->parts.value);
    if (progress->parts.total.len)
        progress->total = read_digits(text, progress->parts.total);
}

static void describe_counter(struct progress_line *progress, struct str line,
                             const struct match *match)
{
    struct str rate = match_group(match, GROUP_RATE);
    progress->parts.value = line_part_of(line.ptr, match_group(match, GROUP_VALUE));
    progress->parts.total = line_part_of(line.ptr, match_group(match, GROUP_TOTAL));
    progress->parts.rate = line_part_of(line.ptr, rate);
    progress->just_opened = str_has(rate, "?");
    progress->words_hash = hash_of_next_words(str_from(line, match->end));
    progress->activity = activity_of(
        str_slice(line, match->start - MIN(match->start, LABEL_BYTES), match->start), rate);
    /* Keras draws a download as it does an epoch, with bytes for steps. */
    if (progress->parts.total.len >= DOWNLOAD_DIGITS && progress->style == COUNTER_BAR && !rate.len)
        progress->activity = ACTIVITY_PREPARING;
}

bool progress_line_read(struct str *rest, struct progress_line *progress)
{
    static struct regex results = {
        .options = REGEX_NOCASE,
        .pattern = "(?:loss|acc|reward)(?:[^,]{0,24}?(?:\\d\\.\\d|nan)|\\W{1,3}\\d{2})|/sec"};
    struct str line = str_slice(*rest, 0, SEARCH_BYTES);
    /* The searches overlap, so that none misses a counter at its edge. */
    *rest = str_from(*rest, rest->len > SEARCH_BYTES ? SEARCH_BYTES - LABEL_BYTES : rest->len);

    struct match match;
    size_t next_at = line.len;
    *progress = (struct progress_line){.style = find_counter(line, &match, &next_at),
                                       .total = -1,
                                       .epoch = -1,
                                       .epoch_total = -1,
                                       .rank = -1};
    if (progress->style != COUNTER_NONE) {
        const char *resume = line.ptr + match.end;
        if (next_at < line.len || resume > rest->ptr)
            *rest = (struct str){resume, (size_t)(rest->ptr + rest->len - resume)};
        line.len = next_at;
        describe_counter(progress, line, &match);
    }
    if (regex_find(&epoch_number, line, 0, &match)) {
        progress->parts.epoch = line_part_of(line.ptr, match_group(&match, GROUP_VALUE));
        progress->parts.epoch_total = line_part_of(line.ptr, match_group(&match, GROUP_TOTAL));
    } else if (progress->style == COUNTER_NONE) {
        return false;
    }
    progress->text = line;
    progress->has_results = regex_test(&results, line);
    progress->names_loss = str_has_nocase(line, "loss");
    progress->parts.rank = line_part_of(line.ptr, prefix_peel(line).rank_digits);
    progress->is_plain = is_plain_count(line.ptr, progress->parts.value) &&
                         is_plain_count(line.ptr, progress->parts.total);
    progress_line_reread(progress, line.ptr);
    return true;
}
