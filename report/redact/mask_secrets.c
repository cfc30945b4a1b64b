#include "report/redact/mask.h"

#include <pthread.h>

#include "base/search/regex.h"

/* What a pattern matches, from its \K on, is the secret. It runs only on text that holds one of
 * its lower-case hints, of three bytes or more: most text holds none. */
struct secret_rule {
    const char *hints[11];
    struct regex regex;
    bool hints_end_words;
    bool only_in_quotes;
};

/* A token may be glued to an escape: "\nhf_...", "%3Dhf_...". */
#define WORD_START "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-F]{2}))"
#define CUT_SHORT "(?=(?: ?(?:\\.\\.\\.|\xE2\x80\xA6))?$)"
/* NAME=, "name":, \"name\":, environ["NAME"] = and name: str = */
#define ASSIGNED "\\\\?(?:[\"']\\]?)? {0,3}(?:: str =|=>|:=|=(?!=)|:(?!:)) {0,3}"
/* In quotes, up to the closing one if the text has it; or bare, up to a delimiter. */
#define QUOTED_VALUE(least)                                                                        \
    "\\\\\"\\K[^\"\\\\]{" least ",}+|\"\\K(?:[^\"\\\\]|\\\\.){" least ",}+|'\\K[^']{" least ",}+"
#define FLAG "(?<![\\w-])--[\\w-]{0,40}?"
#define NO_VALUE "(?!(?:true|false|none|null|str)\\b)"
#define PASSWORD_VALUE "(?:" QUOTED_VALUE("1") "|" NO_VALUE "\\K[^\\s\"'\\\\][^\\s\"']*+)"
/* Not code such as token=tokens[0], token=args.token or token=<pad>. */
#define TOKEN_VALUE                                                                                \
    "(?:" QUOTED_VALUE("4") "|" NO_VALUE "(?!(?:self|args|config|cfg|os)\\.|\\d{1,6}\\b(?![-:]))"  \
                            "\\K[^\\s\"'\\\\,;&()<>\\[\\]{}]{3,}+(?![(\\[]))"
#define PASSWORD_NAME                                                                              \
    "(?:pass(?:word|wd|phrase)|(?<!ward|first|second|multi|single|num)[_-]pass|[_-]pwd|;pwd)"
/* A tokenizer's special tokens, and counts for each token, are no secrets. */
#define TOKEN_NAME                                                                                 \
    "(?:(?<!eos.|bos.|pad.|unk.|sep.|cls.|mask.|next.|last.|first.|per.|max.|num.|stop.|start.|"   \
    "end.|image.|/|unexpected )token|secret|credentials?|"                                         \
    "(?:api|access|secret|private|account|auth|license|client|wandb)[_ -]?key(?:_id)?)"

static struct secret_rule rules[] = {
    {.hints = {"private key"},
     .regex = {.pattern = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----\\K(?s:.+)"}},
    /* Prefixes that mean a token whatever follows. */
    {.hints = {"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xox", "glpat-", "glrt-",
               "glcbt-"},
     .regex = {.pattern =
                   WORD_START "(?:gh[pousr]_|github_pat_|xox[abeprs]-|gl(?:pat|rt|cbt)-)[\\w-]++"}},
    {.hints = {"akia", "asia", "aiza", "ya29.", "eyj", "pypi-", "wandb_v1_", "nvapi-"},
     .regex = {.pattern = WORD_START "(?:AKIA[A-Z0-9]{4,}+|ASIA[A-Z0-9]{12,}+|"
                                     "(?:AIza|ya29\\.|pypi-AgE|wandb_v1_|nvapi-)[\\w-]{6,}+|"
                                     "eyJ[\\w-]{8,}+(?:\\.[\\w-]++){0,4})"}},
    /* Prefixes that ordinary names have too: hf_hub_download, hf_BigBird, sk-learn. */
    {.hints = {"hf_", "sk-", "sk_", "npm_", "api_org_", "dapi"},
     .regex = {.pattern = WORD_START "(?:(?:hf_|npm_|api_org_|dapi|g?sk_(?:live_|test_)?)"
                                     "[A-Za-z0-9]{20,}+|sk-(?:ant-|proj-|(?=[A-Za-z0-9]{20}))"
                                     "[\\w-]++)"}},
    {.hints = {"hf_", "sk-"},
     .regex = {.pattern = WORD_START "(?:hf_|sk-)(?=[a-z]*+[A-Z0-9])[A-Za-z0-9]{5,}+" CUT_SHORT},
     .only_in_quotes = true},
    /* https://user:PASSWORD@host, https://TOKEN@host, and a webhook's path. */
    {.hints = {"://"},
     .regex = {.pattern = "://(?:[^\\s/:@]{0,256}+:\\K(?!\\d+/)[^\\s\"']{1,256}(?=@[\\w\\[])|"
                          "\\K[\\w-]{16,256}+(?=@)|"
                          "(?:hooks\\.slack\\.com|discord\\.com/api/webhooks)/\\K[^\\s\"']++)"}},
    {.hints = {"://"},
     .regex = {.pattern = "://[\\w.-]{1,256}+:\\K(?!\\d{1,5}\\b)[^\\s/]++" CUT_SHORT},
     .only_in_quotes = true},
    {.hints = {"sig=", "signature=", "key=", "auth="},
     .regex = {.pattern = "[?&](?:[\\w-]{0,16}signature|sig|key|auth)=\\K[^\\s&\"']++",
               .options = REGEX_NOCASE}},
    {.hints = {"authorization", "bearer ", "cookie"},
     .regex = {.pattern = "(?:authorization" ASSIGNED "\\\\?[\"']?(?:(?:bearer|basic|token) )?+|"
                          "\\bbearer (?=[a-z]*+[\\d._-]|\\w{16}))\\K[^\\s\"'\\\\]++|"
                          "\\bcookie: \\K[^\"']++",
               .options = REGEX_NOCASE}},
    /* DB_PASSWORD=x, "password": "x", --password x */
    {.hints = {"passw", "passphrase", "_pass", "-pass", "pwd"},
     .regex = {.pattern = "(?:" PASSWORD_NAME ASSIGNED "|" FLAG
                          "pass(?:word|wd|phrase) ++(?!-))" PASSWORD_VALUE,
               .options = REGEX_NOCASE}},
    {.hints = {"token", "secret", "credential", "credentials", "key"},
     .hints_end_words = true,
     .regex = {.pattern = "(?:" TOKEN_NAME ASSIGNED "|" FLAG TOKEN_NAME
                          "(?: ++(?!-)|[\"'], ?))" TOKEN_VALUE,
               .options = REGEX_NOCASE}},
    {.hints = {"_key", "_pat", "_auth"},
     .regex = {.pattern = "[A-Z0-9]_(?:KEY|PAT|AUTH)" ASSIGNED TOKEN_VALUE}},
    /* Only with a literal, since PWD is a folder: pwd="x", auth=("ada", "x"), and
     * setdefault("HF_TOKEN", "x") */
    {.hints = {"pwd", "auth", "setdefault", "env("},
     .regex = {.pattern =
                   "(?:\\bpwd ?= ?|\\bauth ?= ?\\w*+\\([^,()]{1,80}, ?|"
                   "(?:setdefault|env)\\([\"']\\w{0,40}(?:TOKEN|SECRET|KEY|PASSWORD)[\"'], ?)"
                   "(?:" QUOTED_VALUE("1") ")"}},
    /* Commands that take a secret without naming it. */
    {.hints = {"login", "sshpass", "curl "},
     .regex = {.pattern = "\\b(?:wandb[ .]login[ (](?:--\\w++ |key=)?[\"']?\\K\\w[\\w-]{7,}+|"
                          "(?:sshpass|docker login)\\b.{0,80}? -p ?\\K\\S++|"
                          "curl .{0,200}?(?:-u|--user) [^\\s:]{1,80}:\\K[^\\s\"']++)"}},
};

/* For each hash of three bytes, in any case, the rules with a hint that opens with them. */
enum { OPENING_BYTES = 3, OPENING_HASH_BITS = 13 };
static uint16_t rules_by_opening[1 << OPENING_HASH_BITS];
_Static_assert(COUNT_OF(rules) <= 16, "a rule needs a bit of its own");

/* Of the last three bytes that were shifted into the word. */
static uint32_t hash_opening(uint32_t bytes)
{
    return (bytes | 0x202020U) * (0x9E3779B1U << 8) >> (32 - OPENING_HASH_BITS);
}

static uint32_t shift_in(uint32_t bytes, char next)
{
    return bytes << 8 | (unsigned char)next;
}

static void index_hints(void)
{
    for (size_t r = 0; r < COUNT_OF(rules); r++) {
        for (size_t i = 0; i < COUNT_OF(rules[r].hints) && rules[r].hints[i]; i++) {
            uint32_t bytes = 0;
            for (size_t at = 0; at < OPENING_BYTES; at++)
                bytes = shift_in(bytes, rules[r].hints[i][at]);
            rules_by_opening[hash_opening(bytes)] |= (uint16_t)(1U << r);
        }
    }
}

NOT_INLINE static unsigned rules_with_hint_at(struct str rest, unsigned candidates)
{
    unsigned found = 0;
    for (; candidates; candidates &= candidates - 1) {
        const struct secret_rule *rule = &rules[__builtin_ctz(candidates)];
        for (size_t i = 0; i < COUNT_OF(rule->hints) && rule->hints[i]; i++) {
            struct str hint = str_of(rule->hints[i]);
            if (str_starts_nocase(rest, hint) &&
                !(rule->hints_end_words && rest.len > hint.len && is_letter(rest.ptr[hint.len])))
                found |= 1U << (rule - rules);
        }
    }
    return found;
}

/* A bit for each rule whose hint the text holds: one pass in place of sixty searches. */
static unsigned hinted_rules(struct str text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_hints);
    unsigned found = 0;
    uint32_t bytes = 0;
    for (size_t at = 0; at < text.len; at++) {
        bytes = shift_in(bytes, text.ptr[at]);
        unsigned candidates = rules_by_opening[hash_opening(bytes)];
        if (candidates)
            found |= rules_with_hint_at(str_from(text, at + 1 - OPENING_BYTES), candidates);
    }
    return found;
}

bool may_hold_secret(struct str text)
{
    return hinted_rules(text) != 0;
}

static void mask_matches(struct buf *text, struct regex *regex)
{
    struct buf masked = {0};
    struct match match;
    size_t at = 0;
    for (; regex_find(regex, buf_str(text), at, &match); at = match.end) {
        buf_add(&masked, str_slice(buf_str(text), at, match.start));
        buf_puts(&masked, "***");
    }
    mask_replace_head(text, at, masked);
}

void mask_secrets(struct buf *text, bool is_quote)
{
    unsigned hinted = hinted_rules(buf_str(text));
    for (size_t r = 0; r < COUNT_OF(rules); r++)
        if (hinted >> r & 1 && (is_quote || !rules[r].only_in_quotes))
            mask_matches(text, &rules[r].regex);
}
