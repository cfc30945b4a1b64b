/* Taking out of a text what must not be published. Masking a masked text changes nothing, so a
 * stored report can be masked again. All text must be printable already. */
#ifndef WHYOOM_REPORT_REDACT_MASK_H
#define WHYOOM_REPORT_REDACT_MASK_H

#include "base/buf.h"
#include "base/json.h"
#include "base/list.h"
#include "report/redact/pseudonym.h"

/* Error messages and our advice point to these, and they say nothing about the reader. */
#define PUBLIC_HOST                                                                                \
    "(?:[a-z]++\\.)?(?:pytorch\\.org|tensorflow\\.org|huggingface\\.co|nvidia\\.com|"              \
    "github\\.com|ray\\.io|vllm\\.ai|jax\\.dev)(?![\\w-]|\\.\\w)"

/* Replaces tokens, keys and passwords by "***". A quote may have been cut short, so there even the
 * stump of a token at its end is masked. */
void mask_secrets(struct buf *text, bool is_quote);
/* A quick test: if not, mask_secrets would change nothing. */
bool may_hold_secret(struct str text);

/* The user and host names that context has given away so far. Zeroed, it is empty. */
struct identities {
    struct arena arena;
    LIST(struct identity) names;
};

/* Learns a name that the report states, to be replaced by its pseudonym. */
void identities_add_stated(struct identities *learned, enum alias alias, struct str name);

/* Replaces the names that a report states as such by pseudonyms, at any depth of `value`, which may
 * be NULL, and learns them. */
void mask_fields(cJSON *value, struct identities *learned);

/* Replaces the folders of paths by a pseudonym, and learns the names in them. In a text that
 * `is_path`, a folder's name may hold any character. */
void mask_paths(struct buf *text, bool is_path, struct identities *learned);
/* Replaces what context shows to be a user, host or address by "[user]", "[host]", "[ip]" or
 * "[email]", and learns the names. */
void mask_identities(struct buf *text, struct identities *learned);
/* Replaces the learned names wherever they stand as words. A job's name may be any word, such as
 * "forward", so it is replaced only `with_job_name`. */
void mask_learned(struct buf *text, const struct identities *learned, bool with_job_name);

/* `head`, which is taken over, is the new form of the text's first `old_len` bytes. */
void mask_replace_head(struct buf *text, size_t old_len, struct buf head);

#endif
