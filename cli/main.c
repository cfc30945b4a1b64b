#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/live.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/outputs.h"
#include "cli/paste.h"
#include "cli/progress.h"
#include "cli/save.h"

enum status { STATUS_CLEAN = 0, STATUS_OOM = 1, STATUS_TROUBLE = 2 };

static void prepare_process(void)
{
    /* A closed pipe or a file size limit is then a write error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* We show no local time, but libarchive looks the zone up again for each member of a zip. */
    setenv("TZ", "UTC0", 1);
#ifdef __GLIBC__
    /* It would grow a thread's heap by single pages, and hand them back after each file. With much
     * larger steps, a batch's freed tables would never go back to the system. */
    enum { HEAP_STEP_BYTES = 4 * 1024 * 1024 };
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
#endif
}

static enum status print(const struct whyoom *whyoom, const char *text)
{
    if (!succeeded(whyoom, text != NULL))
        return STATUS_TROUBLE;
    fputs(text, stdout);
    return save_printed() ? STATUS_CLEAN : STATUS_TROUBLE;
}

static bool load_rules(struct whyoom *whyoom)
{
    const char *warnings = whyoom_load_rules(whyoom);
    for (const char *end; warnings && (end = strchr(warnings, '\n')); warnings = end + 1)
        complain("warning: %.*s", (int)(end - warnings), warnings);
    return succeeded(whyoom, warnings != NULL);
}

static bool add_standard_input(struct whyoom *whyoom, struct paste *paste, struct live_input *live)
{
    struct stat status;
    if (isatty(STDIN_FILENO)) {
        *paste = paste_read();
        return whyoom_add_bytes(whyoom, "stdin", paste->bytes, paste->size);
    }
    if (!live->tees && fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode))
        return whyoom_add_path(whyoom, "-");
    return whyoom_add_reader(whyoom, "stdin", live_read, live);
}

/* Gives the problems, or NULL on failure. */
static const char *read_inputs(struct whyoom *whyoom, const struct options *options)
{
    struct paste paste = {0};
    struct live_input live = {.tees = options->tee};
    bool added = true;
    for (size_t i = 0; added && i < options->path_count; i++)
        added = strcmp(options->paths[i], "-") == 0 ? add_standard_input(whyoom, &paste, &live)
                                                    : whyoom_add_path(whyoom, options->paths[i]);
    struct progress progress;
    progress_start(&progress);
    /* What writes into a pipe may be drawing on the same terminal. */
    if (!options->reads_stdin && is_capable_terminal(STDERR_FILENO))
        whyoom_on_progress(whyoom, progress_add, &progress);
    interrupt_catch(whyoom);
    const char *problems = added ? whyoom_problems(whyoom) : NULL;
    progress_finish(&progress);
    free(paste.bytes);
    return problems;
}

static enum status diagnose(struct whyoom *whyoom, const struct options *options)
{
    if (!outputs_spare_inputs(options))
        return STATUS_TROUBLE;
    outputs_hide_from_inputs(options, whyoom);
    if (!succeeded(whyoom, read_inputs(whyoom, options) != NULL))
        return STATUS_TROUBLE;
    bool written = outputs_write(options, whyoom);
    const char *problems = whyoom_problems(whyoom);
    if (problems && !outputs_show_on_stderr_terminal(options))
        fputs(problems, stderr);
    bool has_trouble = !written || !problems || problems[0];
    bool broken = false;
    const char *gate = options->has_gate ? whyoom_gate(whyoom, &broken) : "";
    if (gate && !outputs_show_on_stderr_terminal(options))
        fputs(gate, stderr);
    if (has_trouble || !succeeded(whyoom, gate != NULL))
        return STATUS_TROUBLE;
    return broken || (options->fail_on_oom && whyoom_found_oom(whyoom)) ? STATUS_OOM : STATUS_CLEAN;
}

static enum status act(struct whyoom *whyoom, const struct options *options)
{
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION) {
        if (options->action == ACTION_HELP)
            options_help();
        else
            printf("whyoom %s\n", whyoom_version());
        return save_printed() ? STATUS_CLEAN : STATUS_TROUBLE;
    }
    if (!load_rules(whyoom))
        return STATUS_TROUBLE;
    if (options->action == ACTION_EXPLAIN)
        return print(whyoom, whyoom_explain(whyoom, options->explain_id));
    return diagnose(whyoom, options);
}

int main(int argc, char **argv)
{
    prepare_process();
    struct whyoom *whyoom = or_quit(whyoom_new());
    struct options options;
    enum status status = STATUS_TROUBLE;
    if (options_parse(&options, whyoom, argc, argv))
        status = act(whyoom, &options);
    else
        fputs("Usage: whyoom [OPTION]... [PATH]...    'whyoom --help' lists the options.\n",
              stderr);
    interrupt_pass_on();
    free(options.outputs);
    whyoom_free(whyoom);
    return (int)status;
}
