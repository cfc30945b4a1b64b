/* Recognises the message at a literal by the rules' wordings, and reads what it states. */
#ifndef WHYOOM_PARSER_LOG_MESSAGE_MESSAGE_H
#define WHYOOM_PARSER_LOG_MESSAGE_MESSAGE_H

#include "parser/log/scan/triggers.h"

struct message {
    const struct wording *wording;
    size_t start; /* in the log's text */
    size_t end;
    bool is_of_one_line; /* no other had any say in it */
    /* Its figures and so on, as a failure not yet recorded. Its parts are in the scratch arena. */
    struct failure stated;
};

/* A wording whose literal is an everyday word is not looked for again in text that was just
 * searched. */
struct wording_misses {
    int64_t count;
    int64_t writer;       /* whose lines that text was, as prefix.h has it */
    int64_t absent_until; /* in the whole log */
};

struct message_reader {
    const struct rules *rules;
    const struct triggers *triggers;
    struct arena *scratch;
    struct str text;
    struct hit_range hits;         /* all in the text */
    int64_t bytes_before;          /* of the log, before the text */
    struct wording_misses *misses; /* one for each wording; may be NULL */
};

/* `hit` is one of the reader's hits. */
bool message_read(const struct message_reader *reader, const struct hit *hit,
                  struct message *message);

#endif
