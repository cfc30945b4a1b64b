#include "parser/log/progress/progress.h"

#include "base/alloc.h"

/* Keeps sums of absurd counters inside int64_t. */
#define MOST_STEPS INT64_C(1000000000000)

/* A bar that has moved this often with no other inside it counts steps, not epochs. */
enum { UPDATES_OF_A_STEP_BAR = 3 };

void progress_reset(struct progress *progress)
{
    *progress = (struct progress){.steps = -1, .first_epoch = -1, .epoch = -1};
}

static inline struct counter *find_counter(struct progress *progress,
                                           const struct progress_line *line)
{
    for (struct counter *c = progress->counters; c < progress->counters + progress->counter_count;
         c++)
        if (c->style == line->style && c->total == line->total)
            return c;
    return NULL;
}

static int64_t steps_of(const struct counter *counter)
{
    return MAX(counter->earlier_steps + counter->value, 0);
}

/* The last update of a fast bar is often not drawn. */
static bool is_under_way(const struct counter *counter)
{
    return counter->value < counter->total && !counter->about_to_end;
}

/* The Trainer gives its evaluation's bar no label. */
static bool opens_aside(const struct progress *progress, const struct progress_line *line)
{
    bool within_steps = false;
    for (size_t i = 0; i < progress->counter_count; i++) {
        const struct counter *c = &progress->counters[i];
        if (c->style == COUNTER_BAR && !c->is_aside && c->restarts && !is_under_way(c))
            return false; /* the steps are an inner bar's, whose total may vary */
        within_steps |= c->style == COUNTER_BAR && !c->is_aside && is_under_way(c) &&
                        c->updates >= UPDATES_OF_A_STEP_BAR;
    }
    return within_steps && line->style == COUNTER_BAR && line->epoch < 0 && !line->has_results;
}

static struct counter *open_counter(struct progress *progress, const struct progress_line *line,
                                    struct counter *slot)
{
    bool is_aside = slot ? slot->is_aside : opens_aside(progress, line);
    if (!slot && progress->counter_count < PROGRESS_COUNTERS)
        slot = &progress->counters[progress->counter_count++];
    if (!slot) {
        slot = progress->counters;
        for (struct counter *c = slot; c < progress->counters + PROGRESS_COUNTERS; c++)
            slot = c->line < slot->line ? c : slot;
    }
    bool plain = line->style == COUNTER_PLAIN;
    *slot = (struct counter){
        .style = line->style,
        .total = line->total,
        .epoch = progress->epoch,
        .earlier_steps = line->just_opened ? -line->value : plain && line->value == 0,
        .words_hash = line->words_hash,
        .confirmed = !plain || line->has_results,
        .is_aside = is_aside,
    };
    return slot;
}

/* An outer bar still counts while an inner one runs. A finished bar was some earlier task. */
static inline int64_t count_steps(const struct progress *progress, const struct counter *latest)
{
    int64_t steps = -1;
    for (const struct counter *c = progress->counters;
         c < progress->counters + progress->counter_count; c++)
        if (c->confirmed && !c->is_aside &&
            (c == latest || is_under_way(c) || (c->restarts && c->total > 0) ||
             (c->total < 0 && c->style != COUNTER_BAR)))
            steps = MAX(steps, steps_of(c));
    return steps;
}

static bool has_epoch(const struct progress_line *line)
{
    return line->epoch >= 0 && line->style != COUNTER_TALLY;
}

static void follow_epoch(struct progress *progress, const struct progress_line *line)
{
    if (!has_epoch(line))
        return;
    /* A log that opens at a later epoch is an excerpt, unless the run says that it resumed. */
    if (progress->first_epoch < 0) {
        bool may_be_setting = line->total < 0 && !line->has_results && line->epoch_total < 0;
        progress->first_epoch =
            progress->resumed || may_be_setting ? line->epoch : MIN(line->epoch, 1);
        if (line->epoch <= 1)
            progress->steps = count_steps(progress, NULL);
    }
    progress->epoch_finished = line->style == COUNTER_NONE && line->has_results;
    progress->epoch = line->epoch;
    progress->epoch_total = line->epoch_total < 0 ? progress->epoch_total : line->epoch_total;
}

/* Whether the counter's fall, or the new epoch, opens another pass over the data. */
static inline bool opens_next_pass(const struct progress *progress, const struct counter *counter,
                                   const struct progress_line *line)
{
    bool fell = line->value < counter->value;
    if (line->style == COUNTER_TALLY)
        return false;
    if ((has_epoch(line) ? line->epoch : progress->epoch) > counter->epoch)
        return fell || counter->restarts;
    bool was_near_end = counter->total < 0 || counter->value * 10 >= counter->total * 9;
    return fell && (was_near_end || counter->is_aside) && !progress->interrupted &&
           line->style == COUNTER_BAR;
}

/* Ranks print the same steps in no set order. Without prefixes, a small step back shows that. */
static inline bool lags(const struct progress *progress, const struct counter *counter,
                        const struct progress_line *line)
{
    enum { MOST_LAG = 2 };
    int64_t epoch = has_epoch(line) ? line->epoch : progress->epoch;
    if (progress->interrupted || line->style == COUNTER_TALLY || epoch > counter->epoch)
        return false;
    if (epoch < counter->epoch)
        return line->rank != counter->rank && line->value > counter->value;
    int64_t lag = counter->value - line->value;
    return lag >= 0 && (line->rank != counter->rank || (lag <= MOST_LAG && line->value > 0)) &&
           !opens_next_pass(progress, counter, line);
}

enum turn progress_turn(struct progress *progress, const struct progress_line *line)
{
    const struct counter *counter = find_counter(progress, line);
    bool epoch_moves = has_epoch(line) && progress->epoch >= 0 && line->epoch != progress->epoch;
    if (counter && lags(progress, counter, line))
        return TURN_NONE;
    /* "Epoch 10/10", then "Epoch 11/20": fine-tuning is new work, though it counts on. */
    bool extends = has_epoch(line) && progress->epoch > 1 &&
                   progress->epoch == progress->epoch_total && line->epoch >= progress->epoch &&
                   line->epoch_total > progress->epoch_total;
    if (extends || (epoch_moves && line->epoch < progress->epoch && line->epoch <= 1))
        return TURN_FIRST_EPOCH;
    if (epoch_moves && line->epoch > progress->epoch && (counter || line->style == COUNTER_NONE))
        return TURN_ON;
    if (line->style == COUNTER_NONE)
        return progress->epoch < 0 || (line->epoch <= 1 && !line->has_results) ? TURN_NEW
                                                                               : TURN_NONE;
    if (counter && (line->style == COUNTER_TALLY || line->value > counter->value))
        return TURN_ON;
    if (counter && opens_next_pass(progress, counter, line))
        return progress->epoch > counter->epoch ? TURN_ON : TURN_NEXT_PASS;
    if (counter && line->value == counter->value)
        return TURN_NONE;
    bool falls_far = counter && counter->confirmed && line->value * 2 < counter->value;
    /* A stray "step 19" after an error, as in a summary, starts nothing. */
    bool is_real = counter || line->style == COUNTER_BAR || line->has_results;
    return line->style != COUNTER_TALLY && ((progress->interrupted && is_real) || falls_far)
               ? TURN_BACK
               : TURN_NEW;
}

static void add_passes(const struct progress *progress, struct counter *counter)
{
    double passes = counter->epoch < 0 ? 1 : (double)MAX(progress->epoch - counter->epoch, 1);
    double steps =
        (double)counter->earlier_steps + passes * (double)MAX(counter->total, counter->value);
    counter->earlier_steps = (int64_t)MIN(steps, (double)MOST_STEPS);
    counter->restarts = true;
}

static inline void move_counter(struct progress *progress, struct counter *counter,
                                const struct progress_line *line, int64_t value)
{
    if (progress->resumed && value > 0 && counter->value == 0 && !line->just_opened &&
        !counter->restarts)
        counter->earlier_steps = 1 - value;
    counter->is_aside &= !line->has_results;
    counter->words_hash = line->words_hash;
    counter->about_to_end = line->about_to_end;
    counter->value = value;
    counter->rank = line->rank;
    counter->epoch = progress->epoch;
    progress->interrupted &= !counter->confirmed;
    progress->steps = count_steps(progress, counter);
}

static enum progress_event follow_counter(struct progress *progress, struct counter *counter,
                                          const struct progress_line *line, int64_t line_number)
{
    int64_t value = line->style != COUNTER_TALLY ? line->value : counter ? counter->value + 1 : 1;
    bool next_pass = counter && opens_next_pass(progress, counter, line);
    bool continued = next_pass || (counter && value > counter->value);
    if (counter && !continued && value == counter->value) {
        counter->line = line_number;
        progress->evaluating = counter->is_aside && is_under_way(counter);
        return PROGRESS_NONE;
    }
    if (next_pass)
        add_passes(progress, counter);
    if (!continued)
        counter = open_counter(progress, line, counter);
    bool had_steps = continued && steps_of(counter) > 0;
    /* A loop repeats its words. "Step 1: load the data", "Step 2: build the model" are headings. */
    counter->confirmed |=
        continued && (line->has_results || line->words_hash == counter->words_hash);
    counter->updates += continued;
    counter->line = line_number;
    move_counter(progress, counter, line, value);
    progress->evaluating = counter->is_aside && is_under_way(counter);
    if (!counter->confirmed || steps_of(counter) == 0)
        return PROGRESS_NONE;
    return had_steps ? PROGRESS_CONTINUED : PROGRESS_STARTED;
}

static enum progress_event follow_training(struct progress *progress,
                                           const struct progress_line *line, int64_t line_number)
{
    struct counter *counter = find_counter(progress, line);
    if (counter && line->value != counter->value && lags(progress, counter, line))
        return PROGRESS_NONE;
    int64_t earlier_epoch = progress->epoch;
    follow_epoch(progress, line);
    progress->has_results |= line->has_results;
    if (line->style != COUNTER_NONE) {
        progress->epochs_follow_error = false;
        return follow_counter(progress, counter, line, line_number);
    }
    bool opens_again = progress->epoch == earlier_epoch && line->epoch <= 1 && !line->has_results;
    if (earlier_epoch < 0 || progress->epoch < earlier_epoch || opens_again) {
        progress->epochs_follow_error = progress->interrupted;
        return PROGRESS_NONE;
    }
    if (progress->epoch == earlier_epoch)
        return PROGRESS_NONE;
    bool is_new = progress->epochs_follow_error;
    progress->epochs_follow_error = false;
    return is_new ? PROGRESS_STARTED : PROGRESS_CONTINUED;
}

static inline void note_line(struct progress *progress, const struct progress_line *line,
                             int64_t line_number)
{
    progress->on_bar = line->style == COUNTER_BAR;
    progress->names_loss = line->names_loss;
    progress->line = line_number;
    progress->quote = line->text;
}

void progress_keep_quote(struct progress *progress)
{
    struct str quote = progress_quote(progress);
    progress->quote = (struct str){memmove(progress->kept_quote, quote.ptr, quote.len), quote.len};
}

enum progress_event progress_follow(struct progress *progress, const struct progress_line *line,
                                    int64_t line_number)
{
    progress->evaluating = line->activity == ACTIVITY_EVALUATING && line->style == COUNTER_BAR &&
                           line->value < line->total;
    enum progress_event event = line->activity == ACTIVITY_TRAINING
                                    ? follow_training(progress, line, line_number)
                                    : PROGRESS_NONE;
    note_line(progress, line, line_number);
    return event;
}

static bool is_in_same_epoch(const struct progress *progress, const struct counter *counter,
                             const struct progress_line *line)
{
    return counter->epoch == progress->epoch &&
           (line->epoch < 0 ||
            (line->epoch == progress->epoch &&
             (line->epoch_total < 0 || line->epoch_total == progress->epoch_total) &&
             !progress->epoch_finished));
}

bool progress_follow_routine(struct progress *progress, const struct progress_line *line,
                             int64_t line_number, enum progress_event *event)
{
    struct counter *counter = find_counter(progress, line);
    if (!counter || !counter->confirmed || counter->is_aside || counter->value <= 0 ||
        steps_of(counter) == 0 || line->value < counter->value || line->style == COUNTER_TALLY ||
        progress->interrupted || !is_in_same_epoch(progress, counter, line))
        return false;
    progress->has_results |= line->has_results;
    progress->evaluating = progress->epochs_follow_error = false;
    counter->line = line_number;
    *event = line->value > counter->value ? PROGRESS_CONTINUED : PROGRESS_NONE;
    if (*event == PROGRESS_CONTINUED) {
        counter->updates++;
        move_counter(progress, counter, line, line->value);
    }
    note_line(progress, line, line_number);
    return true;
}

bool progress_is_complete(const struct progress *progress)
{
    const struct counter *latest = NULL;
    for (const struct counter *c = progress->counters;
         c < progress->counters + progress->counter_count; c++)
        latest = !c->is_aside && c->total > 0 && (!latest || c->line > latest->line) ? c : latest;
    bool in_last_epoch = progress->epoch_total > 0 && progress->epoch >= progress->epoch_total;
    if (progress->epoch >= 0 && !in_last_epoch)
        return false;
    return latest ? !is_under_way(latest) : in_last_epoch && progress->epoch_finished;
}

/* A bar that ran to its end, once and with no loss beside it, counted an earlier task: preparing
 * the data, or sampling the image that is now being decoded. */
int64_t progress_steps(const struct progress *progress)
{
    for (const struct counter *c = progress->counters;
         c < progress->counters + progress->counter_count; c++)
        if (c->line == progress->line && c->style == COUNTER_BAR && c->value >= c->total &&
            c->total > 0 && !c->restarts && progress->epoch < 0 && !progress->names_loss)
            return count_steps(progress, NULL);
    return progress->steps;
}

int64_t progress_epochs(const struct progress *progress)
{
    if (progress->epoch < 0)
        return -1;
    return MAX(progress->epoch - progress->first_epoch, 0) + progress->epoch_finished;
}
