/* Checks on a caller's clear values, before they are encrypted. Each reveals only whether all of them pass. */
#ifndef TFX_CLIENT_VALUES_H
#define TFX_CLIENT_VALUES_H

#include "params/params.h"

/* Fails unless the array is given, `max` is below `limit`, and no value exceeds `max`. */
tfhex_status tfx_check_values(const uint64_t *values, size_t count, uint64_t max, uint64_t limit);

/* The rows that hold some values: a digit for each, from 0 to `max`. */
typedef struct tfx_digits {
    uint64_t *at; /* for tfx_guarded_free, even on failure */
    size_t count;
    uint64_t max;
} tfx_digits;

/* Cuts the `count` words of values of a type into digits. It fails if a value lies outside the type's range. */
tfhex_status tfx_digits_new(tfx_digits *digits, const tfhex_params *params, tfhex_type type, const uint64_t *words,
                            size_t count);

#endif
