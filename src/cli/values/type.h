/* Types, by the names that people give them, and the room that their values take. */
#ifndef CLI_VALUES_TYPE_H
#define CLI_VALUES_TYPE_H

#include "cli/console/arguments.h"
#include "cli/values/number.h"

#include <stdbool.h>
#include <tfhex.h>

static inline bool same_type(tfhex_type a, tfhex_type b) { return a.encoding == b.encoding && a.bits == b.bits; }

/* The rows that one value takes once encrypted. An untyped value takes one. */
size_t value_rows(const tfhex_params *params, tfhex_type type);

typedef struct type_name {
    char text[32];
} type_name;

/* A type's name as a message has it: "u64", "bool" or "128 wires", or for TFHE-rs "an FheUint64". */
type_name name_type(tfhex_type type, bool for_tfhe_rs);

/* Fails, naming the file at `path`, if its values have no type. */
void require_type(tfhex_type type, const char *path);

typedef struct asked_type {
    tfhex_type type;
    bool for_tfhe_rs; /* whether it went by one of TFHE-rs's names, and so asks for a file in TFHE-rs's format */
} asked_type;

/* The type that --type or --bits gives, checked against the parameter set. It is untyped if neither is given. */
asked_type read_type(const arguments *args, const tfhex_params *params);

#endif
