#include "rules/loader/schema.h"

#define WORDS(names) names, COUNT_OF(names)
#define TYPE(type) sizeof(type), #type

const char *const effect_names[] = {"failure",  "logged",   "caught",   "detail",    "retry",
                                    "finished", "boundary", "pressure", "lookalike", "harmless"};

static const char literals_meaning[] =
    "Texts to search for, in any case. The pattern is tried only near one of them.";

#define AT(name) offsetof(struct rule, name), .member = "rule." #name
const struct key common_keys[] = {
    {"id", KEY_TEXT, true, AT(id), "The rule's name within its section."},
    {"about", KEY_TEXT, false, AT(about),
     "What it is. For a failure, a pressure sign or a look-alike, the report shows this."},
    {"match", KEY_STRINGS, false, AT(match), "Examples to which it must apply."},
    {"no_match", KEY_STRINGS, false, AT(no_match), "Examples to which it must not."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct wording, name), .member = #name
static const struct key wording_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning},
    {"pattern", KEY_SQUEEZED_PATTERN, true, AT(pattern),
     "The message. It must hold one of the literals."},
    {"line", KEY_PATTERN, false, AT(line_pattern),
     "A further test on the line as it stands, without its prefixes."},
    {"fields", KEY_SQUEEZED_PATTERNS, false, AT(fields),
     "Optional parts that follow the message, in any order."},
    {"effect", KEY_WORD, false, AT(effect), "What the message means.", WORDS(effect_names)},
    {"framework", KEY_WORD, false, AT(framework), "Who prints it.", WORDS(framework_names)},
    {"runtime", KEY_TEXT, false, AT(runtime), "The name to show for who prints it."},
    {"memory", KEY_WORD, false, AT(memory), "Which memory ran out.", WORDS(memory_names)},
    {"phase", KEY_WORD, false, AT(phase), "The phase that it proves.", WORDS(phase_names)},
    {"possible", KEY_BOOL, false, AT(possible), "It is only a symptom."},
    {"unit", KEY_UNIT, false, AT(unit), "Of figures printed without one. Default: bytes."},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes."},
    {"causes", KEY_CAUSE_POINTS, false, AT(causes),
     "Causes that it points to, each from 0 to 100. Every 15 add 1 to the log-odds."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct frame_rule, name), .member = #name
static const struct key frame_keys[] = {
    {"files", KEY_STRINGS, false, AT(files),
     "Parts of the path, with forward slashes. `<op>` is the failing operator, whose name is its "
     "code."},
    {"functions", KEY_STRINGS, false, AT(functions), "Function names; `*` may open or close one."},
    {"code", KEY_STRINGS, false, AT(code), "Parts of the source line."},
    {"phase", KEY_WORD, false, AT(phase), "The phase that the frame shows.", WORDS(phase_names)},
    {"weak", KEY_BOOL, false, AT(weak), "The phase counts only if no other rule gives one."},
    {"tensor", KEY_TEXT, false, AT(tensor),
     "The role of a tensor that is made here, if the frame is among the innermost."},
    {"operation", KEY_TEXT, false, AT(operation),
     "What failed, if the frame is among the innermost. The fact `op` is then the rule's id."},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct gauge, name), .member = #name
static const struct key gauge_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning},
    {"pattern", KEY_PATTERN, true, AT(pattern),
     "One line, with the number as `{value}`. It may depend on the line's words, not on its "
     "digits."},
    {"label", KEY_TEXT, false, AT(label), "The name of the series. Default: the id."},
    {"unit", KEY_UNIT, false, AT(unit), "Of the number. Default: bytes."},
    {"memory", KEY_WORD, false, AT(memory), "Which memory it measures.", WORDS(memory_names)},
    {"quantity", KEY_WORD, false, AT(quantity), "What it measures.", WORDS(quantity_names)},
    {"window", KEY_WORD, false, AT(window), "The time that a reading covers.", WORDS(window_names)},
    {"counts_down", KEY_BOOL, false, AT(counts_down),
     "The number is what is left, so it falls as use grows."},
    {"in_rows", KEY_BOOL, false, AT(in_rows),
     "The literal is in a header, and the pattern fits the rows below."},
    {"ignore", KEY_BOOL, false, AT(ignore), "The line only looks like a reading."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct setting_rule, name), .member = #name
static const struct key setting_keys[] = {
    {"literals", KEY_LITERALS, true, AT(literals), literals_meaning},
    {"pattern", KEY_PATTERN, true, AT(pattern),
     "Part of one line; the group `value` holds the value."},
    {"name", KEY_TEXT, false, AT(name), "The fact that it sets. Default: the id."},
    {"value", KEY_TEXT, false, AT(value),
     "The value, where the pattern captures none. Default: `true`."},
    {"at_start", KEY_BOOL, false, AT(at_start),
     "A job states it once, as it starts, so a second time is a sign of a new attempt."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct card, name), .member = #name
static const struct key card_keys[] = {
    {"pattern", KEY_PATTERN, true, AT(pattern), "The card's name in a log."},
    {"from_mib", KEY_INT, false, AT(from_mib),
     "The least capacity that gives the card away without a name."},
    {"to_mib", KEY_INT, false, AT(to_mib), "The greatest."},
    {"bf16", KEY_BOOL, false, AT(bf16), "It computes in bfloat16 natively."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct cause_rule, name), .member = #name
static const struct key cause_keys[] = {
    {"story", KEY_TEXT, true, AT(story), "What `--explain` prints."},
    {"settle", KEY_CHOICES, true, AT(settle), "The measurement that proves or disproves it."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct remedy, name), .member = #name
static const struct key remedy_keys[] = {
    {"name", KEY_TEXT, true, AT(name), "A few words, for the list of what will not help."},
    {"title", KEY_CHOICES, true, AT(title), "What to do."},
    {"helps", KEY_CAUSE_POINTS, true, AT(helps), "Its chance of curing each cause, from 0 to 100."},
    {"needs", KEY_CONDITION, false, AT(needs), "A condition without which it is not mentioned."},
    {"never", KEY_CHOICES, false, AT(never),
     "Conditions that rule it out. With a text, it is listed as unable to help; `points` put it "
     "higher in that list."},
    {"aims", KEY_CHOICES, false, AT(aims),
     "Conditions under which it acts on the very thing that failed. If one holds, it misses a "
     "quarter as often."},
    {"doubts", KEY_CHOICES, false, AT(doubts),
     "Conditions under which it may not apply. Each halves its chance."},
    {"frees_about", KEY_CONDITION, false, AT(frees_about),
     "The fact that gives the bytes which it frees on this run."},
    {"frees_at_most", KEY_CONDITION, false, AT(frees_at_most),
     "The size that bounds what it frees. Its chance falls as that nears the shortfall."},
    {"boosts", KEY_CHOICES, false, AT(boosts),
     "`points` added to its chance for each condition that holds."},
    {"why", KEY_CHOICES, true, AT(why), "Why it fits this crash."},
    {"frees", KEY_CHOICES, true, AT(frees), "What it frees."},
    {"cost", KEY_CHOICES, true, AT(cost), "What it costs."},
    {"snippets", KEY_CHOICES, true, AT(snippets),
     "What to paste, with its `language`. If none holds, the remedy is not offered."},
    {"story", KEY_TEXT, false, AT(story), "What `--explain` prints."},
    {"link", KEY_TEXT, false, AT(link), "A web page to read, such as a site's runbook."},
    {0},
};
#undef AT

static const char *const cited_names[CITED_COUNT] = {"message", "progress", "trend", "others"};

#define AT(name) offsetof(struct evidence_rule, name), .member = #name
static const struct key evidence_keys[] = {
    {"when", KEY_CONDITION, false, AT(when), "A condition without which it counts for nothing."},
    {"curves", KEY_CURVES, false, AT(curves), "Its strength, from 0 to 1: the product of these."},
    {"odds", KEY_CAUSE_ODDS, false, AT(odds),
     "What it adds to each cause's log-odds at full strength."},
    {"cause", KEY_WORD, false, AT(cause), "The cause that its reason speaks for.",
     WORDS(cause_names)},
    {"proves", KEY_BOOL, false, AT(proves),
     "It settles that cause, whatever the odds. Of two proofs the earlier wins."},
    {"reason", KEY_CHOICES, false, AT(reason),
     "What the report says if it is that cause's weightiest evidence."},
    {"cites", KEY_WORD, false, AT(cites), "The lines that show it.", WORDS(cited_names)},
    {0},
};
#undef AT

#define AT(name) offsetof(struct lever, name), .member = #name
const struct key lever_keys[] = {
    {"remedy", KEY_TEXT, true, AT(remedy),
     "The remedy's id. Its first lever that applies is used."},
    {"setting", KEY_TEXT, true, AT(setting), "As the user writes it."},
    {"when", KEY_CONDITION, false, AT(when), "A condition for it to apply."},
    {"functions", KEY_STRINGS, false, AT(functions),
     "It applies only under one of these in the traceback."},
    {"with", KEY_TEXT, false, AT(with),
     "It applies only if the run states this setting, and not as false."},
    {"to", KEY_TEXT, false, AT(to),
     "The value to give it, which may quote facts; or `twice`. Default: half of its present one."},
    {"default", KEY_TEXT, false, AT(usual), "Its value unless the run states one."},
    {"fact", KEY_CONDITION, false, AT(fact), "The fact that has the same value."},
    {"partner", KEY_TEXT, false, AT(partner), "The accumulation that keeps the effective batch."},
    {"also", KEY_TEXT, false, AT(also), "Further lines of the snippet."},
    {"note", KEY_TEXT, false, AT(note), "Its trap."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct stack_rule, name), .member = #name
static const struct key stack_keys[] = {
    {"files", KEY_STRINGS, false, AT(files),
     "Parts of a frame's path that show it. The first stack that is shown wins."},
    {"literals", KEY_LITERALS, false, AT(literals), "Texts in a log that show it."},
    {"when", KEY_CONDITION, false, AT(when), "A condition that shows it."},
    {"facts", KEY_FACTS, false, AT(facts), "Facts that it establishes."},
    {"joins", KEY_TEXT, false, AT(joins),
     "What stands between a setting and its value. Without it, the remedies keep their own "
     "snippets."},
    {"language", KEY_TEXT, false, AT(language), "Of those lines. Default: `sh`."},
    {"levers", KEY_LEVERS, true, AT(levers), "For each remedy and phase, the setting."},
    {0},
};
#undef AT

static const char *const worse_names[] = {"any", "up", "down"};

#define AT(name) offsetof(struct dial, name), .member = #name
static const struct key dial_keys[] = {
    {"keys", KEY_STRINGS, true, AT(keys),
     "Its keys, in lower case with `_` between words. `*` may open or close one, and `group.key` "
     "names the group too. The first dial that has a key takes it."},
    {"worse", KEY_WORD, false, AT(worse), "Which change needs more memory; on counts as above off.",
     WORDS(worse_names)},
    {"points", KEY_INT, false, AT(points),
     "How telling a change is, up to 100. With none it is not shown."},
    {"text", KEY_BOOL, false, AT(is_text),
     "Its value may be a word, not just a number or a switch."},
    {"fact", KEY_CONDITION, false, AT(fact),
     "The fact that it gives, unless a rule of `settings` does."},
    {"remedy", KEY_TEXT, false, AT(remedy),
     "The remedy that undoes a change. Default: `undo-change`."},
    {"blames", KEY_TEXT, false, AT(blames),
     "`step`, `model` or `room`: the fact `changed` after a change for the worse."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct model_shape, name), .member = #name
static const struct key model_keys[] = {
    {"layers", KEY_INT, true, AT(layers),
     "Of the decoder, or the only stack. The id is the name, without owner, that a run's own name "
     "must hold."},
    {"hidden", KEY_INT, true, AT(hidden), "The hidden size."},
    {"intermediate", KEY_INT, true, AT(intermediate), "That of the MLP."},
    {"heads", KEY_INT, true, AT(heads), "Attention heads."},
    {"kv_heads", KEY_INT, false, AT(kv_heads), "Default: `heads`."},
    {"head_size", KEY_INT, false, AT(head_size), "Default: `hidden` over `heads`."},
    {"vocabulary", KEY_INT, true, AT(vocabulary), "Rows of the embedding."},
    {"mlp_matrices", KEY_INT, false, AT(mlp_matrices), "Default: 3, a gated MLP."},
    {"experts", KEY_INT, false, AT(experts), "MLPs in a layer."},
    {"encoder_layers", KEY_INT, false, AT(encoder_layers), "Of an encoder-decoder."},
    {"vision_millions", KEY_INT, false, AT(vision_millions), "Parameters of a vision tower."},
    {"tied", KEY_BOOL, false, AT(tied), "The head shares the embedding."},
    {0},
};
#undef AT

#define AT(name) offsetof(struct gpu_rule, name), .member = #name
static const struct key gpu_keys[] = {
    {"mib", KEY_INT, true, AT(mib),
     "What PyTorch reports for the card, at the least. `about` is its name."},
    {0},
};
#undef AT

static const char *const role_names[LAYOUT_ROLE_COUNT] = {"log", "aside", "code", "copy", "quotes"};

#define AT(name) offsetof(struct layout, name), .member = #name
static const struct key layout_keys[] = {
    {"literals", KEY_LITERALS, false, AT(literals),
     "Texts of which every such path holds one. They only save time."},
    {"path", KEY_PATTERN, true, AT(path),
     "Part of a file's path. Files are one job's if they agree in the group `job` and in what "
     "precedes the match. The groups `id` (Slurm's), `pod`, `tracker`, `launch` and `rank` say so "
     "much of the file; `hint` is an id only if a table has it."},
    {"role", KEY_WORD, false, AT(role),
     "What it is inside a folder. `aside`: no job, unless it shows one. `code`: only its settings "
     "count. `copy`: passed over if another job lies beside it. `quotes`: passed over.",
     WORDS(role_names)},
    {"owns_folder", KEY_BOOL, false, AT(owns_folder),
     "All in the folder that precedes the match is that job's."},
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
