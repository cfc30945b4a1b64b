/* What may be published. The tokens are made up, and split so that no scanner takes them for real.
 */
#include "tests/support/unit.h"

#include "base/alloc.h"
#include "report/redact/sanitize.h"

struct example {
    const char *text;
    const char *masked; /* NULL if it must stay as it is */
};

#define FILLER "Ab3dEf6hIj9lMn2pQr5tUv8xYz1bCd4fGh"

static void check(const struct example *examples, size_t count, bool redact)
{
    for (size_t i = 0; i < count; i++) {
        cJSON *quote = cJSON_CreateObject();
        cJSON_AddStringToObject(quote, "text", examples[i].text);
        for (int pass = 0; pass < 2; pass++) {
            sanitize_json(quote, redact);
            assert_string_equal(json_string(quote, "text"),
                                examples[i].masked ? examples[i].masked : examples[i].text);
        }
        cJSON_Delete(quote);
    }
}

static void masks_tokens_by_their_shape(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"using hf_" FILLER " now", "using *** now"},
        {"ghp_" FILLER ",github_pat_11A_" FILLER, "***,***"},
        {"glpat-" FILLER " xoxb-12-" FILLER, "*** ***"},
        {"id AKIA"
         "ABCDEFGH23456789.",
         "id ***."},
        {"sk-proj-" FILLER " or sk-" FILLER, "*** or ***"},
        {"jwt eyJ" FILLER "." FILLER "." FILLER " sent", "jwt *** sent"},
        {"escaped\\nhf_" FILLER, "escaped\\n***"},
        {"-----BEGIN RSA PRIVATE"
         " KEY----- MIIEow",
         "-----BEGIN RSA PRIVATE"
         " KEY-----***"},
    };
    check(examples, COUNT_OF(examples), false);
}

static void masks_secrets_by_their_place(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"HF_TOKEN=abcdef python a.py", "HF_TOKEN=*** python a.py"},
        {"export WANDB_API_KEY='a b c d'", "export WANDB_API_KEY='***'"},
        {"AWS_SECRET_ACCESS_KEY=wJal/K7+bPx x", "AWS_SECRET_ACCESS_KEY=*** x"},
        {"OPENAI_KEY=abcd1234 PGPASSWORD=p(a,s;s", "OPENAI_KEY=*** PGPASSWORD=***"},
        {"--hub_token abcdef --lr 1", "--hub_token *** --lr 1"},
        {"--password hunter2 --api-key=abcdef", "--password *** --api-key=***"},
        {"['--token', 'abcdef', '-v']", "['--token', '***', '-v']"},
        {"{\"password\": \"a\\\"b\", \"n\": 1}", "{\"password\": \"***\", \"n\": 1}"},
        {"{\\\"api_key\\\": \\\"abcdef\\\"}", "{\\\"api_key\\\": \\\"***\\\"}"},
        {"load(name, token=\"abcdef\")", "load(name, token=\"***\")"},
        {"os.environ[\"WANDB_API_KEY\"] = \"0123abcd\"", "os.environ[\"WANDB_API_KEY\"] = \"***\""},
        {"os.environ['DB_PASSWORD']='hunter2'", "os.environ['DB_PASSWORD']='***'"},
        {"os.environ.setdefault('HF_TOKEN', 'abcdef')", "os.environ.setdefault('HF_TOKEN', '***')"},
        {"password: str = 'hunter2'", "password: str = '***'"},
        {"get(u, auth=('ada', 'hunter2'), pwd='x')", "get(u, auth=('ada', '***'), pwd='***')"},
        {"password: 123456", "password: ***"},
        {"https://ada:p@ss/w0rd@git.example.org/x", "https://ada:***@git.example.org/x"},
        {"redis://:hunter2@db:6379", "redis://:***@db:6379"},
        {"https://" FILLER "@example.org", "https://***@example.org"},
        {"/a?X-Amz-Signature=ab12&b=1&token=abcdef&c", "/a?X-Amz-Signature=***&b=1&token=***&c"},
        {"-H 'Authorization: Bearer abc.def' x", "-H 'Authorization: Bearer ***' x"},
        {"Authorization: Basic YWRhOnB3", "Authorization: Basic ***"},
        {"wandb login 0123456789abcdef", "wandb login ***"},
        {"docker login -u ada -p hunter2 r", "docker login -u ada -p *** r"},
        {"curl -u ada:hunter2 x", "curl -u ada:*** x"},
    };
    check(examples, COUNT_OF(examples), false);
}

static void masks_what_is_left_of_a_cut_secret(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"using hf_Ab3dEf6h", "using ***"},
        {"using hf_Ab3dEf6h…", "using ***…"},
        {"using ghp_Ab3", "using ***"},
        {"{\"password\": \"correct horse bat", "{\"password\": \"***"},
        {"clone https://ada:hunt", "clone https://ada:***"},
    };
    check(examples, COUNT_OF(examples), false);
}

static void leaves_ordinary_text_alone(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {.text = "max_tokens=512, max_new_tokens: 4096, tokens=123456789"},
        {.text = "tokenizer=bert-base --tokenizer gpt2 tokenizer_name: t5-small"},
        {.text = "pad_token='<pad>' eos_token=\"</s>\" pad_token_id=50256"},
        {.text = "token = tokens[0]; token=args.token, use_auth_token=True, token=None"},
        {.text = "next_token = sample(logits); token = self.embed(x)"},
        {.text = "in the backward pass: loss; forward_pass=fast"},
        {.text = "hf_hub_download(repo) with hf_BigBird and hf_transfer"},
        {.text = "sk-learn task-0123456789abcdefghijklm disk_usage_of_the_whole_machine"},
        {.text = "sorted(x, key=len) past_key_values=cache key_states = proj"},
        {.text = "token = os.environ['HF_TOKEN']; pwd = os.getcwd(); auth=(user, word)"},
        {.text = "tcp://node:29500/a@b http://localhost:8000"},
        {.text = "PWD=/work --password --verbose; wandb login --relogin"},
        {.text = "/home/ada/train.py on 10.0.0.7 for ada@example.org"},
    };
    check(examples, COUNT_OF(examples), false);
}

static void redacts_people_and_machines(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"ada@node7:~$ ssh bob@10.0.0.7", "[user]@[host]:~$ ssh [user]@[ip]"},
        {"mail ada.l+x@example.co.uk.", "mail [email]."},
        {"ip=192.168.1.20:29500, ip-10-0-3-7", "ip=[ip]:29500, [ip]"},
        {"[2001:db8::8a2e:370]:80 fe80::1", "[[ip]]:80 [ip]"},
        {"https://ada:pw@git.corp/x", "https://[user]:***@[host]/x"},
        {"  host      : gpu-07", "  host      : [host]"},
        {"MASTER_ADDR=trainbox USER=ada", "MASTER_ADDR=[host] USER=[user]"},
        {"srun: error: cn042: task 7: Out Of Memory", "srun: error: [host]: task 7: Out Of Memory"},
        {"Apr 01 14:13:32 tower kernel: Out", "Apr 01 14:13:32 [host] kernel: Out"},
        {"dgx1:12:34 [0] NCCL WARN", "[host]:12:34 [0] NCCL WARN"},
        {"at gpu7.hpc.example.edu, or gpu7", "at [host], or [host]"},
        {"ada_runs/x from users/ada; cd ~bob", "[user]_runs/x from users/[user]; cd ~[user]"},
    };
    check(examples, COUNT_OF(examples), true);
}

static void redaction_spares_code_and_versions(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {.text = "torch 2.4.1, driver 535.104.05, cudnn==9.1.0.70, at 12:57:33"},
        {.text = "c10::cuda::CUDACachingAllocator x[1::2] q @ k.T @torch.no_grad()"},
        {.text = "self.net(x) tensorflow.python.lib.io model.net train.py:88"},
        {.text = "See https://pytorch.org/docs/stable/notes/cuda.html"},
        {.text = "/job:localhost/replica:0/task:0/device:GPU:0 on node 3"},
        {.text = "User: Are you there? CPU [12%@1420] x[0]@self.weight"},
        {.text = "Node: 'sequential/dense/MatMul' host: out of memory"},
    };
    check(examples, COUNT_OF(examples), true);
}

static void a_name_is_masked_throughout_its_run_but_not_in_our_vocabulary(void **state)
{
    (void)state;
    cJSON *run = cJSON_Parse("{\"name\": \"leak-7.log\", \"cause\": \"leak\", \"later\": "
                             "[{\"file\": \"/home/leak/a.py\"}]}");
    sanitize_json(run, true);
    assert_string_equal(json_string(run, "name"), "[user]-7.log");
    assert_string_equal(json_string(run, "cause"), "leak");
    cJSON_Delete(run);
}

static void only_a_snippet_keeps_its_newlines(void **state)
{
    (void)state;
    cJSON *run = cJSON_Parse("{\"snippet\": \"a\\nb\\u001b\", \"x\\ny\": \"a\\nb\xFF\"}");
    sanitize_json(run, false);
    assert_string_equal(json_string(run, "snippet"), "a\nb\xEF\xBF\xBD");
    assert_string_equal(json_string(run, "x y"), "a b\xEF\xBF\xBD");
    cJSON_Delete(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_tokens_by_their_shape),
        cmocka_unit_test(masks_secrets_by_their_place),
        cmocka_unit_test(masks_what_is_left_of_a_cut_secret),
        cmocka_unit_test(leaves_ordinary_text_alone),
        cmocka_unit_test(redacts_people_and_machines),
        cmocka_unit_test(redaction_spares_code_and_versions),
        cmocka_unit_test(a_name_is_masked_throughout_its_run_but_not_in_our_vocabulary),
        cmocka_unit_test(only_a_snippet_keeps_its_newlines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
