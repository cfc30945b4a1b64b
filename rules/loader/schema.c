#include "rules/loader/schema.h"

#define WORDS(names) names, COUNT_OF(names)
#define TYPE(type) sizeof(type), #type
#define NO_WORDS NULL, 0

const char *const effect_names[] = {"failure",  "logged",   "caught",   "detail",    "retry",
                                    "finished", "boundary", "pressure", "lookalike", "harmless"};

static const char literals_meaning[] =
    "Texts to search for, in any case. The pattern is tried only near one of them.";

#define AT(member) offsetof(struct rule, member), "rule." #member
const struct key common_keys[] = {
    {"id", KEY_TEXT, true, AT(id), "The rule's name within its section.", NO_WORDS},
    {"about", KEY_TEXT, false, AT(about),
     "What it is. For a failure, a pressure sign or a look-alike, the report shows this.",
     NO_WORDS},
    {"match", KEY_STRINGS, false, AT(match), "Examples to which it must apply.", NO_WORDS},
    {"no_match", KEY_STRINGS, false, AT(no_match), "Examples to which it must not.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct wording, member), #member
static const struct key wording_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning, NO_WORDS},
    {"pattern", KEY_SQUEEZED_PATTERN, true, AT(pattern),
     "The message. It must hold one of the literals.", NO_WORDS},
    {"line", KEY_PATTERN, false, AT(line_pattern),
     "A further test on the line as it stands, without its prefixes.", NO_WORDS},
    {"fields", KEY_SQUEEZED_PATTERNS, false, AT(fields),
     "Optional parts that follow the message, in any order.", NO_WORDS},
    {"effect", KEY_WORD, false, AT(effect), "What the message means.", WORDS(effect_names)},
    {"framework", KEY_WORD, false, AT(framework), "Who prints it.", WORDS(framework_names)},
    {"runtime", KEY_TEXT, false, AT(runtime), "The name to show for who prints it.", NO_WORDS},
    {"memory", KEY_WORD, false, AT(memory), "Which memory ran out.", WORDS(memory_names)},
    {"phase", KEY_WORD, false, AT(phase), "The phase that it proves.", WORDS(phase_names)},
    {"possible", KEY_BOOL, false, AT(possible), "It is only a symptom.", NO_WORDS},
    {"unit", KEY_UNIT, false, AT(unit), "Of figures printed without one. Default: bytes.",
     NO_WORDS},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes.", NO_WORDS},
    {"causes", KEY_CAUSE_POINTS, false, AT(causes),
     "Causes that it points to, each from 0 to 100. Every 15 add 1 to the log-odds.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct frame_rule, member), #member
static const struct key frame_keys[] = {
    {"files", KEY_STRINGS, false, AT(files),
     "Parts of the path, with forward slashes. `<op>` is the failing operator, whose name is its "
     "code.",
     NO_WORDS},
    {"functions", KEY_STRINGS, false, AT(functions), "Function names; `*` may open or close one.",
     NO_WORDS},
    {"code", KEY_STRINGS, false, AT(code), "Parts of the source line.", NO_WORDS},
    {"phase", KEY_WORD, false, AT(phase), "The phase that the frame shows.", WORDS(phase_names)},
    {"weak", KEY_BOOL, false, AT(weak), "The phase counts only if no other rule gives one.",
     NO_WORDS},
    {"tensor", KEY_TEXT, false, AT(tensor),
     "The role of a tensor that is made here, if the frame is among the innermost.", NO_WORDS},
    {"operation", KEY_TEXT, false, AT(operation),
     "What failed, if the frame is among the innermost. The fact `op` is then the rule's id.",
     NO_WORDS},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct gauge, member), #member
static const struct key gauge_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning, NO_WORDS},
    {"pattern", KEY_PATTERN, true, AT(pattern),
     "One line, with the number as `{value}`. It may depend on the line's words, not on its "
     "digits.",
     NO_WORDS},
    {"label", KEY_TEXT, false, AT(label), "The name of the series. Default: the id.", NO_WORDS},
    {"unit", KEY_UNIT, false, AT(unit), "Of the number. Default: bytes.", NO_WORDS},
    {"memory", KEY_WORD, false, AT(memory), "Which memory it measures.", WORDS(memory_names)},
    {"quantity", KEY_WORD, false, AT(quantity), "What it measures.", WORDS(quantity_names)},
    {"window", KEY_WORD, false, AT(window), "The time that a reading covers.", WORDS(window_names)},
    {"counts_down", KEY_BOOL, false, AT(counts_down),
     "The number is what is left, so it falls as use grows.", NO_WORDS},
    {"in_rows", KEY_BOOL, false, AT(in_rows),
     "The literal is in a header, and the pattern fits the rows below.", NO_WORDS},
    {"ignore", KEY_BOOL, false, AT(ignore), "The line only looks like a reading.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct setting_rule, member), #member
static const struct key setting_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning, NO_WORDS},
    {"pattern", KEY_PATTERN, true, AT(pattern),
     "Part of one line; the group `value` holds the value.", NO_WORDS},
    {"name", KEY_TEXT, false, AT(name), "The fact that it sets. Default: the id.", NO_WORDS},
    {"value", KEY_TEXT, false, AT(value),
     "The value, where the pattern captures none. Default: `true`.", NO_WORDS},
    {"at_start", KEY_BOOL, false, AT(at_start),
     "A job states it once, as it starts, so a second time is a sign of a new attempt.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct card, member), #member
static const struct key card_keys[] = {
    {"pattern", KEY_PATTERN, true, AT(pattern), "The card's name in a log.", NO_WORDS},
    {"from_mib", KEY_INT, false, AT(from_mib),
     "The least capacity that gives the card away without a name.", NO_WORDS},
    {"to_mib", KEY_INT, false, AT(to_mib), "The greatest.", NO_WORDS},
    {"bf16", KEY_BOOL, false, AT(bf16), "It computes in bfloat16 natively.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct cause_rule, member), #member
static const struct key cause_keys[] = {
    {"story", KEY_TEXT, true, AT(story), "What `--explain` prints.", NO_WORDS},
    {"settle", KEY_CHOICES, true, AT(settle), "The measurement that proves or disproves it.",
     NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct remedy, member), #member
static const struct key remedy_keys[] = {
    {"name", KEY_TEXT, true, AT(name), "A few words, for the list of what will not help.",
     NO_WORDS},
    {"title", KEY_CHOICES, true, AT(title), "What to do.", NO_WORDS},
    {"helps", KEY_CAUSE_POINTS, true, AT(helps), "Its chance of curing each cause, from 0 to 100.",
     NO_WORDS},
    {"needs", KEY_CONDITION, false, AT(needs), "A condition without which it is not mentioned.",
     NO_WORDS},
    {"never", KEY_CHOICES, false, AT(never),
     "Conditions that rule it out. With a text, it is listed as unable to help; `points` put it "
     "higher in that list.",
     NO_WORDS},
    {"aims", KEY_CHOICES, false, AT(aims),
     "Conditions under which it acts on the very thing that failed. If one holds, it misses a "
     "quarter as often.",
     NO_WORDS},
    {"doubts", KEY_CHOICES, false, AT(doubts),
     "Conditions under which it may not apply. Each halves its chance.", NO_WORDS},
    {"frees_about", KEY_CONDITION, false, AT(frees_about),
     "The fact that gives the bytes which it frees on this run.", NO_WORDS},
    {"frees_at_most", KEY_CONDITION, false, AT(frees_at_most),
     "The size that bounds what it frees. Its chance falls as that nears the shortfall.", NO_WORDS},
    {"boosts", KEY_CHOICES, false, AT(boosts),
     "`points` added to its chance for each condition that holds.", NO_WORDS},
    {"why", KEY_CHOICES, true, AT(why), "Why it fits this crash.", NO_WORDS},
    {"frees", KEY_CHOICES, true, AT(frees), "What it frees.", NO_WORDS},
    {"cost", KEY_CHOICES, true, AT(cost), "What it costs.", NO_WORDS},
    {"snippets", KEY_CHOICES, true, AT(snippets),
     "What to paste, with its `language`. If none holds, the remedy is not offered.", NO_WORDS},
    {"story", KEY_TEXT, false, AT(story), "What `--explain` prints.", NO_WORDS},
    {"link", KEY_TEXT, false, AT(link), "A web page to read, such as a site's runbook.", NO_WORDS},
    {0},
};
#undef AT

static const char *const cited_names[CITED_COUNT] = {"message", "progress", "trend", "others"};

#define AT(member) offsetof(struct evidence_rule, member), #member
static const struct key evidence_keys[] = {
    {"when", KEY_CONDITION, false, AT(when), "A condition without which it counts for nothing.",
     NO_WORDS},
    {"curves", KEY_CURVES, false, AT(curves), "Its strength, from 0 to 1: the product of these.",
     NO_WORDS},
    {"odds", KEY_CAUSE_ODDS, false, AT(odds),
     "What it adds to each cause's log-odds at full strength.", NO_WORDS},
    {"cause", KEY_WORD, false, AT(cause), "The cause that its reason speaks for.",
     WORDS(cause_names)},
    {"proves", KEY_BOOL, false, AT(proves),
     "It settles that cause, whatever the odds. Of two proofs the earlier wins.", NO_WORDS},
    {"reason", KEY_CHOICES, false, AT(reason),
     "What the report says if it is that cause's weightiest evidence.", NO_WORDS},
    {"cites", KEY_WORD, false, AT(cites), "The lines that show it.", WORDS(cited_names)},
    {0},
};
#undef AT

#define AT(member) offsetof(struct lever, member), #member
const struct key lever_keys[] = {
    {"remedy", KEY_TEXT, true, AT(remedy), "The remedy's id. Its first lever that applies is used.",
     NO_WORDS},
    {"setting", KEY_TEXT, true, AT(setting), "As the user writes it.", NO_WORDS},
    {"when", KEY_CONDITION, false, AT(when), "A condition for it to apply.", NO_WORDS},
    {"functions", KEY_STRINGS, false, AT(functions),
     "It applies only under one of these in the traceback.", NO_WORDS},
    {"with", KEY_TEXT, false, AT(with),
     "It applies only if the run states this setting, and not as false.", NO_WORDS},
    {"to", KEY_TEXT, false, AT(to),
     "The value to give it, which may quote facts; or `twice`. Default: half of its present one.",
     NO_WORDS},
    {"default", KEY_TEXT, false, AT(usual), "Its value unless the run states one.", NO_WORDS},
    {"fact", KEY_CONDITION, false, AT(fact), "The fact that has the same value.", NO_WORDS},
    {"partner", KEY_TEXT, false, AT(partner), "The accumulation that keeps the effective batch.",
     NO_WORDS},
    {"also", KEY_TEXT, false, AT(also), "Further lines of the snippet.", NO_WORDS},
    {"note", KEY_TEXT, false, AT(note), "Its trap.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct stack_rule, member), #member
static const struct key stack_keys[] = {
    {"files", KEY_STRINGS, false, AT(files),
     "Parts of a frame's path that show it. The first stack that is shown wins.", NO_WORDS},
    {"literals", KEY_LITERALS, false, AT(literals), "Texts in a log that show it.", NO_WORDS},
    {"when", KEY_CONDITION, false, AT(when), "A condition that shows it.", NO_WORDS},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes.", NO_WORDS},
    {"joins", KEY_TEXT, false, AT(joins),
     "What stands between a setting and its value. Without it, the remedies keep their own "
     "snippets.",
     NO_WORDS},
    {"language", KEY_TEXT, false, AT(language), "Of those lines. Default: `sh`.", NO_WORDS},
    {"levers", KEY_LEVERS, true, AT(levers), "For each remedy and phase, the setting.", NO_WORDS},
    {0},
};
#undef AT

static const char *const worse_names[] = {"any", "up", "down"};

#define AT(member) offsetof(struct dial, member), #member
static const struct key dial_keys[] = {
    {"keys", KEY_STRINGS, true, AT(keys),
     "Its keys, in lower case with `_` between words. `*` may open or close one, and `group.key` "
     "names the group too. The first dial that has a key takes it.",
     NO_WORDS},
    {"worse", KEY_WORD, false, AT(worse), "Which change needs more memory; on counts as above off.",
     WORDS(worse_names)},
    {"points", KEY_INT, false, AT(points),
     "How telling a change is, up to 100. With none it is not shown.", NO_WORDS},
    {"text", KEY_BOOL, false, AT(is_text),
     "Its value may be a word, not just a number or a switch.", NO_WORDS},
    {"fact", KEY_CONDITION, false, AT(fact),
     "The fact that it gives, unless a rule of `settings` does.", NO_WORDS},
    {"remedy", KEY_TEXT, false, AT(remedy),
     "The remedy that undoes a change. Default: `undo-change`.", NO_WORDS},
    {"blames", KEY_TEXT, false, AT(blames),
     "`step`, `model` or `room`: the fact `changed` after a change for the worse.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct model_shape, member), #member
static const struct key model_keys[] = {
    {"layers", KEY_INT, true, AT(layers),
     "Of the decoder, or the only stack. The id is the name, without owner, that a run's own name "
     "must hold.",
     NO_WORDS},
    {"hidden", KEY_INT, true, AT(hidden), "The hidden size.", NO_WORDS},
    {"intermediate", KEY_INT, true, AT(intermediate), "That of the MLP.", NO_WORDS},
    {"heads", KEY_INT, true, AT(heads), "Attention heads.", NO_WORDS},
    {"kv_heads", KEY_INT, false, AT(kv_heads), "Default: `heads`.", NO_WORDS},
    {"head_size", KEY_INT, false, AT(head_size), "Default: `hidden` over `heads`.", NO_WORDS},
    {"vocabulary", KEY_INT, true, AT(vocabulary), "Rows of the embedding.", NO_WORDS},
    {"mlp_matrices", KEY_INT, false, AT(mlp_matrices), "Default: 3, a gated MLP.", NO_WORDS},
    {"experts", KEY_INT, false, AT(experts), "MLPs in a layer.", NO_WORDS},
    {"encoder_layers", KEY_INT, false, AT(encoder_layers), "Of an encoder-decoder.", NO_WORDS},
    {"vision_millions", KEY_INT, false, AT(vision_millions), "Parameters of a vision tower.",
     NO_WORDS},
    {"tied", KEY_BOOL, false, AT(tied), "The head shares the embedding.", NO_WORDS},
    {0},
};
#undef AT

#define AT(member) offsetof(struct gpu_rule, member), #member
static const struct key gpu_keys[] = {
    {"mib", KEY_INT, true, AT(mib),
     "What PyTorch reports for the card, at the least. `about` is its name.", NO_WORDS},
    {0},
};
#undef AT

static const char *const role_names[LAYOUT_ROLE_COUNT] = {"log", "aside", "code", "copy", "quotes"};

#define AT(member) offsetof(struct layout, member), #member
static const struct key layout_keys[] = {
    {"literals", KEY_LITERALS, false, AT(literals),
     "Texts of which every such path holds one. They only save time.", NO_WORDS},
    {"path", KEY_PATTERN, true, AT(path),
     "Part of a file's path. Files are one job's if they agree in the group `job` and in what "
     "precedes the match. The groups `id` (Slurm's), `pod`, `tracker`, `launch` and `rank` say so "
     "much of the file; `hint` is an id only if a table has it.",
     NO_WORDS},
    {"role", KEY_WORD, false, AT(role),
     "What it is inside a folder. `aside`: no job, unless it shows one. `code`: only its settings "
     "count. `copy`: passed over if another job lies beside it. `quotes`: passed over.",
     WORDS(role_names)},
    {"owns_folder", KEY_BOOL, false, AT(owns_folder),
     "All in the folder that precedes the match is that job's.", NO_WORDS},
    {0},
};
#undef AT

const struct section_schema section_schemas[] = {
    [SECTION_WORDINGS] = {"wordings", TYPE(struct wording), wording_keys},
    [SECTION_FRAMES] = {"frames", TYPE(struct frame_rule), frame_keys},
    [SECTION_GAUGES] = {"gauges", TYPE(struct gauge), gauge_keys},
    [SECTION_SETTINGS] = {"settings", TYPE(struct setting_rule), setting_keys},
    [SECTION_CARDS] = {"cards", TYPE(struct card), card_keys},
    [SECTION_CAUSES] = {"causes", TYPE(struct cause_rule), cause_keys},
    [SECTION_REMEDIES] = {"remedies", TYPE(struct remedy), remedy_keys},
    [SECTION_EVIDENCE] = {"evidence", TYPE(struct evidence_rule), evidence_keys},
    [SECTION_STACKS] = {"stacks", TYPE(struct stack_rule), stack_keys},
    [SECTION_DIALS] = {"dials", TYPE(struct dial), dial_keys},
    [SECTION_MODELS] = {"models", TYPE(struct model_shape), model_keys},
    [SECTION_GPUS] = {"gpus", TYPE(struct gpu_rule), gpu_keys},
    [SECTION_LAYOUTS] = {"layouts", TYPE(struct layout), layout_keys},
};

const struct key *schema_find_key(const struct key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (same_name(keys->name, name))
            return keys;
    return NULL;
}
