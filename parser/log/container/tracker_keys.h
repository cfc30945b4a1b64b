/* What W&B's and Hydra's own files say of the job. */
#ifndef WHYOOM_PARSER_LOG_CONTAINER_TRACKER_KEYS_H
#define WHYOOM_PARSER_LOG_CONTAINER_TRACKER_KEYS_H

/* The fact that a key states in the file of this path, or NULL. `key` is "group.key", or ".key". */
const char *tracker_fact(const char *source, const char *key);

#endif
