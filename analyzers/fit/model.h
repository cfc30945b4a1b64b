/* The job's model: its shape, and what its state takes on one device. */
#ifndef WHYOOM_ANALYZERS_FIT_MODEL_H
#define WHYOOM_ANALYZERS_FIT_MODEL_H

#include "rules/loader/facts.h"
#include "rules/loader/model.h"

/* Bytes for each parameter. */
struct plan {
    double parameters;
    double unquantized; /* of those: the embeddings and the head */
    double trained;
    double adapters; /* parameters beside the model's own */
    double weight_bytes;
    double quantized_bytes; /* 0: it is not */
    double gradient_bytes;
    double optimizer_bytes;
    double layer_shares; /* the devices that hold a part of everything */
    double shards;       /* the devices of ZeRO or FSDP */
    int stage;
};

struct model {
    const char *name;         /* may be NULL */
    struct model_shape shape; /* zeroed where it is not known */
    struct plan plan;
    bool type_is_stated;
    bool may_be_quantized; /* the log shows no settings at all */
    bool is_spread;        /* over devices or RAM, in a way that is not known */
};

struct model model_read(const struct rules *rules, const struct facts *facts);

double plan_weights(const struct plan *plan);
double plan_gradients(const struct plan *plan);
double plan_optimizer(const struct plan *plan);
double plan_floor(const struct plan *plan);
/* 0 if it is not known. */
double model_kv_per_token(const struct model *model, const struct facts *facts);

enum { TOKENS_A_BLOCK = 16 };
#define BYTES_IN_4_BITS 0.516
#define BYTES_OF_8_BIT_ADAM 2.03

#endif
