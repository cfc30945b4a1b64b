/* Advice must fit the run: its stack, its numbers, and what it has already tried. */
#include <string.h>

#include "rules/loader/model.h"
#include "tests/support/analyze.h"
#include "tests/support/unit.h"

#define FRAME(file, function, code) "  File \"" file "\", line 9, in " function "\n    " code "\n"
#define FORWARD FRAME("/job/net.py", "forward", "x = self.up(x)")
#define TRAINER FRAME("/v/site-packages/transformers/trainer.py", "train", "return loop(")
#define LOADING FRAME("/v/site-packages/torch/nn/modules/module.py", "_apply", "fn(param)")
#define MESSAGE(request, total, free, allocated, cached)                                           \
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate " request                       \
    ". GPU 0 has a total capacity of " total " of which " free " is free. Of the allocated "       \
    "memory " allocated " is allocated by PyTorch, and " cached " is reserved by PyTorch but "     \
    "unallocated.\n"
#define FULL MESSAGE("512.00 MiB", "23.69 GiB", "300.00 MiB", "22.80 GiB", "120.00 MiB")
#define FULL_T4 MESSAGE("512.00 MiB", "14.74 GiB", "300.00 MiB", "14.10 GiB", "120.00 MiB")
#define FRAGMENTED MESSAGE("600.00 MiB", "23.69 GiB", "210.00 MiB", "16.40 GiB", "6.60 GiB")
#define OLD_FRAGMENTED                                                                             \
    "RuntimeError: CUDA out of memory. Tried to allocate 600.00 MiB (GPU 0; 23.69 GiB total "      \
    "capacity; 16.40 GiB already allocated; 210.00 MiB free; 23.00 GiB reserved in total)\n"

#define SMALL_REQUEST MESSAGE("64.00 MiB", "23.69 GiB", "30.00 MiB", "23.10 GiB", "40.00 MiB")
#define TRAINING FRAME("/job/main.py", "train_epoch", "loss = model(x)")
#define A1111 FRAME("/ai/stable-diffusion-webui/modules/processing.py", "sample", "f()")
#define COMFYUI FRAME("/ai/ComfyUI/execution.py", "execute", "f()")
#define PIPELINE FRAME("/v/diffusers/pipelines/flux/pipeline_flux.py", "__call__", "f()")
#define GGML "allocating 40100.00 MiB on device 0: cudaMalloc failed: out of memory\n"
#define TENSOR(shape) "OOM when allocating tensor with shape[" shape "] and type float\n"

/* "" if the remedy is not offered. Valid until the next call. */
static const char *snippet(const char *log, const char *id)
{
    static char text[512];
    cJSON *run = analyze_text(log);
    assert_non_null(json_at(run, "diagnosis.remedies.0"));
    strncpy(text, text_at(find_by_id(json_at(run, "diagnosis.remedies"), id), "snippet"),
            sizeof text - 1);
    cJSON_Delete(run);
    return text;
}

static void expect_part(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no \"%s\" in: %s", part, text);
}

static bool report_has(const char *log, const char *path, const char *part)
{
    cJSON *run = analyze_text(log);
    char *json = cJSON_PrintUnformatted(json_at(run, path));
    bool found = json && strstr(json, part);
    cJSON_free(json);
    cJSON_Delete(run);
    return found;
}

static void uses_the_stack_and_this_runs_numbers(void **state)
{
    (void)state;
    expect_part(
        snippet("  Instantaneous batch size per device = 8\n" TRAINER FORWARD FULL, "reduce-batch"),
        "per_device_train_batch_size=4, gradient_accumulation_steps=2");
    expect_part(snippet("batch_size=32\n" FRAME("/v/lightning/pytorch/trainer.py", "fit", "go()")
                            FORWARD FULL,
                        "reduce-batch"),
                "batch_size=16)\nTrainer(accumulate_grad_batches=2)");
}

static void sets_variables_in_the_users_shell(void **state)
{
    (void)state;
    assert_string_equal(snippet(FRAGMENTED, "allocator-config"),
                        "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True");
    assert_string_equal(snippet("Cell In[3], line 1\n" FRAGMENTED, "allocator-config"),
                        "%env PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True");
    assert_string_equal(snippet("PS C:\\Users\\me> python t.py\n" FRAGMENTED, "allocator-config"),
                        "$env:PYTORCH_CUDA_ALLOC_CONF=\"max_split_size_mb:128\"");
}

static void never_expandable_segments_on_old_torch_or_windows(void **state)
{
    (void)state;
    assert_string_equal(snippet(OLD_FRAGMENTED, "allocator-config"),
                        "export PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:128");
    assert_string_equal(
        snippet(FRAME("C:\\job\\net.py", "forward", "f(x)") FRAGMENTED, "allocator-config"),
        "set PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:128");
}

static void never_what_is_already_on(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"gradient-checkpointing", FORWARD FULL, "gradient_checkpointing=True,\n"},
        {"gradient-checkpointing", FORWARD FULL,
         FRAME("/v/torch/utils/checkpoint.py", "checkpoint", "f()")},
        {"mixed-precision", TRAINING FORWARD FULL, "bf16=True,\n"},
        {"allocator-config", FRAGMENTED,
         "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\n"},
        {"no-grad", FRAME("/job/t.py", "validate", "f(x)") FULL,
         FRAME("/v/torch/utils/_contextlib.py", "decorate_context", "f()")},
        {"lean-optimizer", FRAME("/v/torch/optim/adam.py", "_init_group", "f()") FULL,
         "optim=adamw_bnb_8bit,\n"},
        {"parameter-efficient-tuning", FRAME("/v/torch/optim/adam.py", "_init_group", "f()") FULL,
         "LoraConfig(r=8)\n"},
        {"shard-model", "world_size=8\n" LOADING FULL, "zero_optimization_stage ...... 3\n"},
        {"load-low-precision", LOADING FULL, "load_in_4bit=True\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {0};
        buf_printf(&log, "%s%s", cases[i][2], cases[i][1]);
        if (!snippet(cases[i][1], cases[i][0])[0] || snippet(log.ptr, cases[i][0])[0])
            fail_msg("%s should be offered without, and only without: %s", cases[i][0],
                     cases[i][2]);
        buf_free(&log);
    }
}

static void never_a_smaller_batch_at_one_or_while_loading(void **state)
{
    (void)state;
    assert_string_equal(snippet("batch_size=1\n" FORWARD FULL, "reduce-batch"), "");
    assert_true(
        report_has("batch_size=1\n" FORWARD FULL, "diagnosis.ruled_out", "the batch is already 1"));
    assert_string_equal(snippet(LOADING FULL, "reduce-batch"), "");
}

static void never_bf16_on_a_t4(void **state)
{
    (void)state;
    expect_part(snippet(TRAINER FORWARD FULL, "mixed-precision"), "bf16=True");
    expect_part(snippet(TRAINER FORWARD FULL_T4, "mixed-precision"), "fp16=True");
    expect_part(snippet("name: Tesla T4\n" TRAINER FORWARD FULL, "mixed-precision"), "fp16=True");
    assert_false(report_has(LOADING FULL_T4, "diagnosis.remedies", "bfloat16"));
}

static void never_offload_for_host_memory(void **state)
{
    (void)state;
    const char *log = LOADING "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried "
                              "to allocate 9000000 bytes.\n";
    assert_string_equal(snippet(log, "offload-to-cpu"), "");
    assert_true(report_has(log, "diagnosis.ruled_out", "offload-to-cpu"));
}

static void never_a_pid_from_the_log(void **state)
{
    (void)state;
    struct buf log = read_test_file("corpus/logs/other-process-listed.log");
    expect_part(snippet(log.ptr, "free-gpu"), "nvidia-smi");
    assert_false(report_has(log.ptr, "diagnosis.remedies", "48211"));
    buf_free(&log);
}

static void no_snippet_holds_a_myth(void **state)
{
    (void)state;
    static const char *const myths[] = {"kill ",
                                        "GradientCheckpointing",
                                        "pad_to_max_length",
                                        "set_memory_growth(True",
                                        "reset_memory_stats",
                                        "enable_vae_tiling",
                                        "enable_attention_slicing",
                                        "save_best_only",
                                        ".prefetch(",
                                        "empty_Cache"};
    for (size_t i = 0; i < rules_count(test_rules(), SECTION_REMEDIES); i++) {
        const struct remedy *remedy = rules_at(test_rules(), SECTION_REMEDIES, i);
        for (size_t s = 0; s < remedy->snippets.count; s++)
            for (size_t m = 0; m < COUNT_OF(myths); m++)
                assert_null(strstr(remedy->snippets.items[s].text, myths[m]));
    }
    assert_string_equal(snippet(FRAGMENTED, "empty-cache"), "");
}

static void a_servers_share_goes_the_way_its_message_says(void **state)
{
    (void)state;
    expect_part(
        snippet(
            "gpu_memory_utilization=0.4\nValueError: No available memory for the cache blocks.\n",
            "tune-kv-cache"),
        "--gpu-memory-utilization 0.90");
    expect_part(snippet("ValueError: Free memory on device (12.00/24.00 GiB) on startup is less "
                        "than desired GPU memory utilization (0.9, 21.6 GiB).\n",
                        "tune-kv-cache"),
                "--gpu-memory-utilization 0.48");
    expect_part(snippet("ValueError: The model's max seq len (32768) is larger than the maximum "
                        "number of tokens that can be stored in KV cache (9120).\n",
                        "tune-kv-cache"),
                "--max-model-len 9120");
    expect_part(snippet(FRAME("/v/sglang/srt/x.py", "forward", "f()") FULL, "tune-kv-cache"),
                "--mem-fraction-static 0.80");
}

static void explains_the_request_and_bounds_the_batch(void **state)
{
    (void)state;
    struct buf log = read_test_file("corpus/logs/batch-trainer-attention.log");
    assert_true(report_has(log.ptr, "diagnosis.findings",
                           "the attention scores: 8 x 32 heads x 4096 x 4096 in fp32"));
    /* 66 + 16 GiB are needed and 78.2 usable, so 8 x 78.2 / 82 at most. */
    assert_true(report_has(log.ptr, "diagnosis.findings", "at least 82.00 GiB"));
    assert_true(report_has(log.ptr, "diagnosis.findings", "No batch above 7"));
    assert_false(
        report_has(FORWARD MESSAGE("16.00 GiB", "79.15 GiB", "12.00 GiB", "66.00 GiB", "1.00 MiB"),
                   "diagnosis.findings", "consistent with"));
    assert_true(
        report_has("OOM when allocating tensor with shape[60000,224,224,3] and type float\n",
                   "diagnosis.findings", "whole data set"));
    buf_free(&log);
}

static void spreads_advice_over_causes_that_it_cannot_separate(void **state)
{
    (void)state;
    cJSON *run = analyze_text(FULL);
    assert_string_equal(text_at(run, "diagnosis.cause_confidence"), "low");
    assert_string_equal(text_at(run, "diagnosis.runner_up.cause"), "model-too-large");
    expect_part(text_at(run, "diagnosis.settle"), "batch 1");
    assert_string_equal(text_at(run, "diagnosis.remedies.0.id"), "reduce-batch");
    assert_non_null(find_by_id(json_at(run, "diagnosis.remedies"), "load-low-precision"));
    cJSON_Delete(run);
}

struct spelling {
    const char *log;
    const char *id;
    const char *part; /* of the snippet; NULL: the remedy is not offered */
};

static void expect_spellings(const struct spelling *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = snippet(cases[i].log, cases[i].id);
        if (cases[i].part ? !strstr(text, cases[i].part) : text[0] != 0)
            fail_msg("%s is \"%s\" for: %s", cases[i].id, text, cases[i].log);
    }
}

static void each_application_gets_its_own_options(void **state)
{
    (void)state;
    static const struct spelling cases[] = {
        {A1111 FULL, "offload-to-cpu", "Add --medvram"},
        {"Launching Web UI with arguments: --medvram\n" FULL, "offload-to-cpu", "Put --lowvram"},
        {FRAME("/ai/stable-diffusion-webui-forge/modules/x.py", "f", "f()") FULL, "offload-to-cpu",
         NULL},
        {COMFYUI FULL, "offload-to-cpu", "main.py --reserve-vram"},
        {"Error occurred when executing VAEDecode:\n" FULL, "chunk-computation", "(Tiled)"},
        {"$ vllm serve org/model\n" FULL, "tune-kv-cache", "--gpu-memory-utilization 0.80"},
        {GGML, "offload-to-cpu", "--n-gpu-layers"},
        {GGML "Error: llama runner process has terminated\n", "offload-to-cpu", "num_gpu"},
        {FRAME("/v/vllm/entrypoints/llm.py", "__init__",
               "f()") "ValueError: No available memory for the cache blocks.\n",
         "tune-kv-cache", "LLM(model, gpu_memory_utilization=0.95)"},
        {"Task was killed due to the node running low on memory.\n", "reduce-workers", "num_cpus"},
    };
    expect_spellings(cases, COUNT_OF(cases));
}

static void never_python_for_an_application(void **state)
{
    (void)state;
    static const char *const logs[] = {GGML, A1111 FULL, COMFYUI LOADING FULL,
                                       FRAME("/v/sglang/srt/x.py", "forward", "f()") FULL};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_true(report_has(logs[i], "diagnosis.remedies", "\"language\":"));
        assert_false(report_has(logs[i], "diagnosis.remedies", "\"language\":\"python\""));
    }
}

static void never_a_trainers_arguments_without_one(void **state)
{
    (void)state;
#define BANNER "***** Running training *****\n"
#define ACCELERATE FRAME("/v/accelerate/accelerator.py", "backward", "loss.backward()")
    static const struct spelling cases[] = {
        {BANNER FULL, "reduce-batch", "TrainingArguments("},
        {BANNER ACCELERATE FULL, "reduce-batch", "DataLoader("},
        {BANNER ACCELERATE FULL, "mixed-precision", "Accelerator(mixed_precision=\"bf16\")"},
        {FRAME("/v/pytorch_lightning/core/mixins.py", "cuda", "f()") LOADING FULL, "offload-to-cpu",
         "accelerate.cpu_offload"},
        {TENSOR("64,56,56,256"), "reduce-batch", "batch_size //= 2"},
    };
    expect_spellings(cases, COUNT_OF(cases));
}

static void never_cuda_tools_on_another_device(void **state)
{
    (void)state;
#define CROWDED(backend)                                                                           \
    backend " out of memory. Tried to allocate 512.00 MiB. GPU 0 has a total capacity of 48.00 "   \
            "GiB of which 20.00 MiB is free. Of the allocated memory 2.00 GiB is allocated by "    \
            "PyTorch, and 10.00 MiB is reserved by PyTorch but unallocated.\n"
#define MPS                                                                                        \
    "RuntimeError: MPS backend out of memory (MPS allocated: 8.90 GB, other allocations: 150.00 "  \
    "MB, max allowed: 9.07 GB). Tried to allocate 64.00 MB on private pool.\n"
    static const struct spelling cases[] = {
        {CROWDED("HIP"), "free-gpu", "rocm-smi"},
        {CROWDED("HIP"), "pick-device", "HIP_VISIBLE_DEVICES"},
        {CROWDED("XPU"), "free-gpu", "xpu-smi"},
        {CROWDED("XPU"), "pick-device", "ZE_AFFINITY_MASK"},
        {TRAINER FRAME("/v/torch/optim/adam.py", "_init_group", "f()") MPS, "lean-optimizer",
         "adafactor"},
    };
    expect_spellings(cases, COUNT_OF(cases));
    assert_false(report_has(TRAINER LOADING MPS, "diagnosis.remedies", "BitsAndBytes"));
    assert_false(report_has(LOADING MPS, "diagnosis.remedies", "nvidia-smi"));
}

static void never_a_spelling_newer_than_the_run(void **state)
{
    (void)state;
    static const struct spelling cases[] = {
        {"torch==2.2.1\n" TRAINING FORWARD FULL_T4, "mixed-precision", "torch.cuda.amp.GradScaler"},
        {"torch==2.10.0\n" TRAINING FORWARD FULL_T4, "mixed-precision", "torch.amp.GradScaler"},
        {"torch==1.13.1\n" TRAINER FORWARD FULL, "gradient-checkpointing", "checkpointing=True)"},
        {"[enforce fail at ..\\c10\\core\\impl\\alloc_cpu.cpp:72] data. DefaultCPUAllocator: not "
         "enough memory: you tried to allocate 9000000 bytes.\n",
         "raise-host-memory", "Virtual memory"},
    };
    expect_spellings(cases, COUNT_OF(cases));
}

static void a_batch_of_one_is_not_halved(void **state)
{
    (void)state;
    assert_string_equal(snippet(TENSOR("1,64,2048,2048"), "reduce-batch"), "");
    expect_part(snippet(TENSOR("4,64,1024,1024"), "reduce-batch"), "batch_size");
}

static void never_weights_in_fp16_for_a_training_step(void **state)
{
    (void)state;
    assert_string_equal(snippet(TRAINING FORWARD FULL_T4, "load-low-precision"), "");
    expect_part(snippet(FULL_T4, "load-low-precision"), "for inference");
}

static void ranks_first_what_the_evidence_points_to(void **state)
{
    (void)state;
#define HUGE_REQUEST MESSAGE("30.00 GiB", "23.69 GiB", "20.00 GiB", "3.00 GiB", "100.00 MiB")
    static const char *const cases[][2] = {
        {"reduce-input-size", HUGE_REQUEST},
        {"reduce-batch", TRAINING FORWARD HUGE_REQUEST},
        {"reduce-input-size", TENSOR("1,32,128,192,192")},
        {"reduce-input-size", FRAME("demo.py", "main", "y = model(x)") FORWARD FULL},
        {"reduce-batch", TENSOR("512,512,512,96")},
        {"no-grad", "UserWarning: volatile was removed and now has no effect.\n" FULL},
        {"clear-session", "OOM when allocating tensor with shape[90000,400]\n"
                          " [[Node: training_7/Adam/mul_3 = Mul[T=DT_FLOAT]]]\n"},
        {"reduce-batch", SMALL_REQUEST},
        {"reduce-batch", "RuntimeError: cuDNN error: CUDNN_STATUS_ALLOC_FAILED\n"},
        {"load-low-precision",
         MESSAGE("64.00 MiB", "23.69 GiB", "30.00 MiB", "23.14 GiB", "2.00 MiB")},
        {"load-low-precision",
         MESSAGE("64.00 MiB", "8.00 GiB", "0 bytes", "21.00 GiB", "90.00 MiB")},
        {"load-low-precision",
         FRAME("/v/transformers/generation/utils.py", "generate", "f()") FORWARD SMALL_REQUEST},
        {"offload-to-cpu", PIPELINE FORWARD SMALL_REQUEST},
        {"offload-to-cpu", A1111 SMALL_REQUEST},
        {"offload-to-cpu", GGML},
        {"chunk-computation", FRAME("inference_realesrgan.py", "main", "f()") FORWARD FULL},
        {"smaller-model", TENSOR("7,7,512,2048")},
        {"load-on-cpu",
         FRAME("/v/torch/serialization.py", "load", "f()") "CUDA error: out of memory\n"},
        {"stream-dataset", "XGBoostError: Memory allocation error on worker 0: std::bad_alloc: "
                           "cudaErrorMemoryAllocation: out of memory\n"},
        /* The cache would hold the request only if it were all one piece. */
        {"reduce-batch", MESSAGE("700.00 MiB", "7.79 GiB", "300.00 MiB", "5.00 GiB", "1.20 GiB")},
        /* Most of the card is held outside the allocator. */
        {"free-gpu", MESSAGE("300.00 MiB", "3.82 GiB", "20.00 MiB", "1.45 GiB", "20.00 MiB")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!report_has(cases[i][1], "diagnosis.remedies.0.id", cases[i][0]))
            fail_msg("%s is not first for: %s", cases[i][0], cases[i][1]);
}

static bool is_in_top_three(const char *log, const char *id)
{
    return report_has(log, "diagnosis.remedies.0.id", id) ||
           report_has(log, "diagnosis.remedies.1.id", id) ||
           report_has(log, "diagnosis.remedies.2.id", id);
}

static void keeps_advice_for_training_back_until_there_is_a_sign_of_it(void **state)
{
    (void)state;
#define SIZABLE_REQUEST MESSAGE("4.00 GiB", "23.69 GiB", "1.00 GiB", "22.00 GiB", "100.00 MiB")
    assert_true(is_in_top_three(TRAINING FORWARD SIZABLE_REQUEST, "gradient-checkpointing"));
    assert_false(is_in_top_three(SIZABLE_REQUEST, "gradient-checkpointing"));
    assert_true(report_has(SIZABLE_REQUEST, "diagnosis.remedies", "chunk-computation"));
    assert_true(is_in_top_three(FRAME("demo.py", "main", "y = model(x)") FULL, "no-grad"));
    assert_false(is_in_top_three(FRAME("train.py", "main", "y = model(x)") FULL, "no-grad"));
    assert_true(is_in_top_three(FORWARD "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling "
                                        "`cublasCreate(handle)`\n",
                                "free-gpu"));
}

/* The widest line of any choice, with each placeholder as wide as a size. */
static size_t widest(struct choices choices)
{
    size_t most = 0;
    for (size_t i = 0; i < choices.count; i++) {
        for (struct str rest = str_of(choices.items[i].text); rest.len;) {
            struct str line = str_cut(&rest, '\n');
            size_t width = str_cut(&line, '$').len;
            while (line.len) {
                struct str name = str_cut(&line, '}');
                width += str_is(name, "{quote")      ? 0
                         : str_starts(name, "{next") ? strlen("1024")
                                                     : strlen("bfloat16");
                width += str_cut(&line, '$').len;
            }
            most = MAX(most, width);
        }
    }
    return most;
}

static void each_part_of_a_remedy_fits_one_line_of_the_terminal(void **state)
{
    (void)state;
    enum { TEXT_COLUMNS = 75, SNIPPET_COLUMNS = 73 };
    for (size_t i = 0; i < rules_count(test_rules(), SECTION_REMEDIES); i++) {
        const struct remedy *remedy = rules_at(test_rules(), SECTION_REMEDIES, i);
        size_t terms = strlen("Frees . Cost: .") + widest(remedy->frees) + widest(remedy->cost);
        if (MAX(widest(remedy->why), terms) > TEXT_COLUMNS ||
            widest(remedy->snippets) > SNIPPET_COLUMNS)
            fail_msg("%s has a line that is too long", remedy->rule.id);
    }
}

static void names_the_job_and_fits_the_kind_of_input(void **state)
{
    (void)state;
    expect_part(snippet("slurmstepd: error: Detected 1 oom_kill event in StepId=4711.batch.\n",
                        "raise-host-memory"),
                "seff 4711 ");
    assert_string_equal(snippet("OOM when allocating tensor with shape[32,64,512,512] and type "
                                "float on /device:GPU:0 by allocator GPU_0_bfc [Op:Conv2D]\n",
                                "reduce-input-size"),
                        "Lower the resolution, or crop.");
}

static void a_whole_message_is_not_joined_to_the_next_line(void **state)
{
    (void)state;
    cJSON *run = analyze_text(GGML "ggml_gallocr_reserve_n: failed to reserve\n");
    assert_true(str_ends(str_of(text_at(run, "failures.0.message")), "out of memory"));
    cJSON_Delete(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uses_the_stack_and_this_runs_numbers),
        cmocka_unit_test(names_the_job_and_fits_the_kind_of_input),
        cmocka_unit_test(a_whole_message_is_not_joined_to_the_next_line),
        cmocka_unit_test(sets_variables_in_the_users_shell),
        cmocka_unit_test(never_expandable_segments_on_old_torch_or_windows),
        cmocka_unit_test(never_what_is_already_on),
        cmocka_unit_test(never_a_smaller_batch_at_one_or_while_loading),
        cmocka_unit_test(never_bf16_on_a_t4),
        cmocka_unit_test(never_offload_for_host_memory),
        cmocka_unit_test(never_a_pid_from_the_log),
        cmocka_unit_test(no_snippet_holds_a_myth),
        cmocka_unit_test(a_servers_share_goes_the_way_its_message_says),
        cmocka_unit_test(explains_the_request_and_bounds_the_batch),
        cmocka_unit_test(spreads_advice_over_causes_that_it_cannot_separate),
        cmocka_unit_test(each_application_gets_its_own_options),
        cmocka_unit_test(never_python_for_an_application),
        cmocka_unit_test(never_a_trainers_arguments_without_one),
        cmocka_unit_test(never_cuda_tools_on_another_device),
        cmocka_unit_test(never_a_spelling_newer_than_the_run),
        cmocka_unit_test(a_batch_of_one_is_not_halved),
        cmocka_unit_test(never_weights_in_fp16_for_a_training_step),
        cmocka_unit_test(ranks_first_what_the_evidence_points_to),
        cmocka_unit_test(keeps_advice_for_training_back_until_there_is_a_sign_of_it),
        cmocka_unit_test(each_part_of_a_remedy_fits_one_line_of_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
