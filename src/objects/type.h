/*
 * Types: how rows make up values. A clear value is 64-bit words and an encrypted one is digits, each with the least
 * significant first.
 */
#ifndef TFX_OBJECTS_TYPE_H
#define TFX_OBJECTS_TYPE_H

#include "params/params.h"

/* The bits in each row of a value. */
unsigned tfx_digit_bits(const tfhex_params *params, tfhex_type type);

/* The words of one clear value. */
static inline size_t type_words(tfhex_type type) { return divide_up(type.bits, 64); }

static inline bool type_equal(tfhex_type a, tfhex_type b) { return a.encoding == b.encoding && a.bits == b.bits; }

/* For messages: "u64", "i8", "128 wires" or "untyped". */
typedef struct tfx_type_name {
    char text[24];
} tfx_type_name;

tfx_type_name tfx_name_type(tfhex_type type);

/* Fails unless `rows` rows of that kind can have the type. Any can have none. */
tfhex_status tfx_check_type(const tfhex_params *params, tfhex_type type, tfhex_kind kind, size_t rows);

/* Checks a type and the number of words, and gives the number of rows that their values take. */
tfhex_status tfx_count_digits(size_t *rows, const tfhex_params *params, tfhex_type type, size_t count);

/* 0 if one clear value lies within the type's range. It has no branch on the value. */
uint64_t tfx_stray_bits(tfhex_type type, const uint64_t *value);

/*
 * Cuts `count` words of values into their digits, with no branch on them. Returns false if one is out of the type's
 * range.
 */
bool tfx_split_values(uint64_t *digits, const tfhex_params *params, tfhex_type type, const uint64_t *words,
                      size_t count);

#endif
