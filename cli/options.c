#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/message.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MOST_DEFAULT_JOBS = 16 }; /* each thread has its buffers, and storage keeps up with few */

/* An option without a letter has a code above any letter's. Those that only go to the handle share
 * one, so getopt knows a long option by its row. */
enum { FOR_HANDLE = 256, FAIL_ON_OOM, FAIL_ON, TEE, EXPLAIN, COLOR, VERSION, FIRST_ROW };

struct option_row {
    int code;
    const char *name;
    const char *value; /* NULL: takes none. In brackets: optional */
    const char *help;
};

#define COLORS "auto|always|never"

static const struct option_row table[] = {
    {'f', "format", "FORMAT",
     "text (default), markdown, json, html, jira, github,\npatch, csv or junit"},
    {'o', "output", "FILE",
     "write the report here; may be repeated. The ending\n"
     ".md, .json, .html, .jira, .patch, .csv or .xml sets\nits format"},
    {FOR_HANDLE, "source", "DIR",
     "the job's code; may be repeated (default: the working\n"
     "directory and the log's, where the traceback matches)"},
    {FOR_HANDLE, "no-source", NULL, "open no code"},
    {FOR_HANDLE, "good", "PATH", "a run of the same job that fitted, or its report"},
    {FOR_HANDLE, "group", "HOW", "auto|file|dir|all: which inputs make one run"},
    {FOR_HANDLE, "exclude", "GLOB", "pass over these files and folders; may be repeated"},
    {FAIL_ON, "fail-on", "WHAT",
     "exit with 1 on any of: oom,new,growth,peak=PERCENT,\nheadroom=PERCENT"},
    {FAIL_ON_OOM, "fail-on-oom", NULL, "exit with 1 if a run died out of memory"},
    {TEE, "tee", NULL, "copy standard input to standard error as it comes"},
    {FOR_HANDLE, "encoding", "NAME", "the logs are not UTF-8 (PowerShell's are UTF-16)"},
    {FOR_HANDLE, "redact", NULL, "mask folders, users, hosts, jobs and addresses"},
    {FOR_HANDLE, "baseline", "REPORT", "mark groups new, known or gone since a JSON report"},
    {FOR_HANDLE, "rules", "PATH", "add a rule file or a folder of them; may be repeated"},
    {EXPLAIN, "explain", "[ID]", "explain a cause or a remedy; without an ID, list them"},
    {'j', "jobs", "N", "use N threads (default: one for each core)"},
    {'v', "verbose", NULL, "show more of the evidence and the remedies"},
    {COLOR, "color", "WHEN", COLORS " (auto: on a terminal)"},
    {'h', "help", NULL, "show this help"},
    {VERSION, "version", NULL, "show the version"},
};

static void print_help_row(const struct option_row *row)
{
    enum { HELP_COLUMN = 25 };
    int column = row->code < FOR_HANDLE ? printf("  -%c, ", row->code) : printf("      ");
    column += printf("--%s %s", row->name, row->value ? row->value : "");
    for (const char *line = row->help; *line; column = 0) {
        int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] != '\0');
    }
}

void options_help(void)
{
    printf("Usage: whyoom [OPTION]... [PATH]...\n"
           "Say why a machine-learning run ran out of memory, and what to try first.\n\n"
           "A PATH is a log, a monitor's output, a trace, a snapshot, a folder, an archive\n"
           "or a stored JSON report. With no PATH, or with -, read standard input.\n\n");
    for (size_t i = 0; i < COUNT_OF(table); i++)
        print_help_row(&table[i]);
    printf("\nExamples:\n"
           "  whyoom                                   paste an error, then press Ctrl-D\n"
           "  whyoom train.log gpu.csv trace.json.gz   one run, from all that it left\n"
           "  whyoom artifacts.zip -o oom.html -o oom.json\n\n"
           "Exit status: 0, all was read and reported; 1, only with --fail-on[-oom];\n"
           "2, bad usage, or something could not be read or written.\n");
}

static const struct option_row *find_row(int code)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].code == code || FIRST_ROW + (int)i == code)
            return &table[i];
    return NULL;
}

/* False, after saying what the choices are, if the word is none of them. */
static bool is_choice(const char *name, const char *choices, const char *word)
{
    for (const char *choice = choices; *choice; choice += *choice == '|') {
        size_t length = strcspn(choice, "|");
        if (strlen(word) == length && strncmp(choice, word, length) == 0)
            return true;
        choice += length;
    }
    complain("--%s takes %s, not '%s'", name, choices, word);
    return false;
}

static bool apply(struct options *options, struct whyoom *whyoom, const struct option_row *row,
                  const char *value)
{
    switch (row->code) {
    case 'f':
        options->format = value;
        return is_choice(row->name, WHYOOM_FORMATS, value);
    case COLOR:
        options->color = value;
        return is_choice(row->name, COLORS, value);
    case 'o':
        options->outputs[options->output_count++].path = value;
        return true;
    case EXPLAIN:
        options->action = options->action ? options->action : ACTION_EXPLAIN;
        options->explain_id = value;
        return true;
    case 'h':
    case VERSION:
        options->action = row->code == 'h' ? ACTION_HELP : ACTION_VERSION;
        return true;
    case TEE:
        options->tee = true;
        return true;
    case FAIL_ON_OOM:
        options->fail_on_oom = true;
        return true;
    default:
        options->has_gate |= row->code == FAIL_ON;
        return succeeded(whyoom, whyoom_set(whyoom, row->name, value ? value : "true"));
    }
}

static void explain_bad_option(int code, const char *word)
{
    const struct option_row *row = find_row(optopt);
    if (row && code == ':')
        complain("--%s needs a value: %s", row->name, row->value);
    else if (row)
        complain("--%s takes no value", row->name);
    else if (optopt)
        complain("unknown option '-%c'", optopt);
    else
        complain("unknown option '%s'", word);
}

static bool read_arguments(struct options *options, struct whyoom *whyoom, int argc,
                           char *const *argv)
{
    struct option longs[COUNT_OF(table) + 1] = {0};
    char letters[2 * COUNT_OF(table) + 2] = ":";
    char *end = letters + 1;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const struct option_row *row = &table[i];
        int need = !row->value            ? no_argument
                   : row->value[0] == '[' ? optional_argument
                                          : required_argument;
        longs[i] = (struct option){row->name, need, NULL, FIRST_ROW + (int)i};
        if (row->code < FOR_HANDLE)
            *end++ = (char)row->code;
        if (row->code < FOR_HANDLE && row->value)
            *end++ = ':';
    }
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            explain_bad_option(code, argv[optind - 1]);
            return false;
        }
        if (!apply(options, whyoom, find_row(code), optarg))
            return false;
    }
    options->paths = (const char *const *)argv + optind;
    options->path_count = (size_t)(argc - optind);
    return true;
}

/* ".txt" names no format, since it suits Jira markup as well as text. */
static const char *format_by_ending(const char *path, const char *fallback)
{
    static const char *const endings[][2] = {
        {".md", "markdown"}, {".markdown", "markdown"}, {".json", "json"},
        {".html", "html"},   {".htm", "html"},          {".jira", "jira"},
        {".patch", "patch"}, {".csv", "csv"},           {".xml", "junit"}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i][0]) == 0)
            return endings[i][1];
    return fallback;
}

/* Standard output gets a report if there is no -o, or if no -o takes up the format that -f gave. */
static void settle_outputs(struct options *options)
{
    const char *fallback = options->format ? options->format : "text";
    bool taken = false;
    for (size_t i = 0; i < options->output_count; i++) {
        options->outputs[i].format = format_by_ending(options->outputs[i].path, fallback);
        taken |= !options->format || strcmp(options->outputs[i].format, options->format) == 0;
    }
    if (!taken)
        options->outputs[options->output_count++] = (struct output){"-", fallback};
}

/* getopt takes an optional value only as --explain=ID, so in "--explain ID" it looks like a path.
 */
static bool settle_explain(struct options *options)
{
    if (options->path_count > (options->explain_id ? 0 : 1)) {
        complain("--explain takes one ID, and no PATH");
        return false;
    }
    if (options->path_count == 1)
        options->explain_id = options->paths[0];
    return true;
}

static bool settle_paths(struct options *options)
{
    static const char *const only_stdin[] = {"-"};
    if (options->path_count == 0) {
        options->paths = only_stdin;
        options->path_count = 1;
    }
    size_t stdin_count = 0;
    for (size_t i = 0; i < options->path_count; i++)
        stdin_count += strcmp(options->paths[i], "-") == 0;
    options->reads_stdin = stdin_count > 0;
    if (stdin_count > 1)
        complain("standard input can be named only once");
    if (options->tee && stdin_count == 0)
        complain("--tee copies standard input, which is not among the inputs; add -");
    return stdin_count == 1 || (stdin_count == 0 && !options->tee);
}

static void use_every_core(struct whyoom *whyoom)
{
    char jobs[32];
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    snprintf(jobs, sizeof jobs, "%ld",
             cores < 1                   ? 1
             : cores < MOST_DEFAULT_JOBS ? cores
                                         : MOST_DEFAULT_JOBS);
    whyoom_set(whyoom, "jobs", jobs);
}

bool options_parse(struct options *options, struct whyoom *whyoom, int argc, char *const *argv)
{
    *options = (struct options){.outputs = or_quit(calloc((size_t)argc + 1, sizeof(struct output))),
                                .color = "auto"};
    use_every_core(whyoom);
    if (!read_arguments(options, whyoom, argc, argv) ||
        (options->action == ACTION_EXPLAIN && !settle_explain(options)))
        return false;
    settle_outputs(options);
    return settle_paths(options);
}
