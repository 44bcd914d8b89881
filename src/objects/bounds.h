/*
 * Bounds: what is publicly known of a row, which is the range of its value and a bound on its noise.
 *
 * A row holds its value only modulo twice its message space, and only while the noise stays within half the gap between
 * values. Nobody can check either on a ciphertext, so every operation derives its results' bounds from its inputs', and
 * a lookup or decryption that they do not make safe is refused. Ranges follow interval arithmetic.
 */
#ifndef TFX_OBJECTS_BOUNDS_H
#define TFX_OBJECTS_BOUNDS_H

#include "params/params.h"

/* Sets of kinds, as bit masks. */
enum {
    TFX_LWE = 1 << TFHEX_LWE,
    TFX_SMALL = 1 << TFHEX_LWE_SMALL,
    TFX_SWITCHED = 1 << TFHEX_LWE_SWITCHED,
    TFX_GLWE = 1 << TFHEX_GLWE,
    TFX_GGSW = 1 << TFHEX_GGSW,
    TFX_POLYNOMIAL = 1 << TFHEX_POLYNOMIAL,
    TFX_COMPACT = 1 << TFHEX_COMPACT,
    TFX_PACKED = 1 << TFHEX_PACKED,
    TFX_LISTS = TFX_COMPACT | TFX_PACKED, /* their rows share words: see lists.h */
    TFX_ANY_LWE = TFX_LWE | TFX_SMALL | TFX_SWITCHED,
    TFX_ENCODED = TFX_ANY_LWE | TFX_GLWE | TFX_LISTS, /* their values lie in a message space */
    TFX_ADDITIVE = TFX_LWE | TFX_SMALL | TFX_GLWE,
    TFX_CIPHERTEXT = TFX_ENCODED | TFX_GGSW,
    TFX_ANY_KIND = TFX_CIPHERTEXT | TFX_POLYNOMIAL,
    TFX_WHOLE_ROWS = TFX_ANY_KIND & ~TFX_LISTS,
    TFX_LINEAR = TFX_WHOLE_ROWS & ~TFX_SWITCHED,
};

/* Whether `kind`, which may be any number, is one of `kinds`. */
static inline bool kind_in(tfhex_kind kind, unsigned kinds) {
    return (unsigned)kind <= TFHEX_PACKED && (kinds >> (unsigned)kind & 1);
}

/* Fails unless `kind`, which is that of the argument `name`, is one of `kinds`. */
tfhex_status tfx_check_kind(tfhex_kind kind, unsigned kinds, const char *name);

/* Fails unless `count` values fill whole rows of `per_row`. */
static inline tfhex_status check_whole_rows(size_t count, size_t per_row) {
    REQUIRE(count % per_row == 0, TFHEX_ERROR_ARGUMENT, "a row takes %zu values, and %zu is not a multiple of that",
            per_row, count);
    return TFHEX_OK;
}

/* Fails unless `space` is a message space. */
tfhex_status tfx_check_space(uint64_t space);

/* Fails unless two operands of a row of the result are in one message space. */
tfhex_status tfx_check_same_space(tfhex_bounds a, tfhex_bounds b, size_t row);

/* Fails unless `bounds` makes sense for a row of that kind. */
tfhex_status tfx_check_bounds(const tfhex_params *params, tfhex_kind kind, tfhex_bounds bounds);

/* The bounds of a noiseless zero. */
tfhex_bounds tfx_bounds_zero(const tfhex_params *params, tfhex_kind kind);

/* Widens the range of `sum` by a term from `min` to `max`. An overflow leaves the range unbounded from then on. */
void tfx_bounds_add_range(tfhex_bounds *sum, int64_t min, int64_t max);

/* The bounds of a row times any factor from `min` to `max`. */
tfhex_bounds tfx_bounds_scale(tfhex_bounds row, int64_t min, int64_t max);

/* Adds a row to `sum`. Deviations add, rather than variances: that holds however the two are correlated. */
void tfx_bounds_add(tfhex_bounds *sum, tfhex_bounds row);

/* Bounds that hold for a row that is either of the two. */
tfhex_bounds tfx_bounds_either(tfhex_bounds a, tfhex_bounds b);

/* Fails if noise of that variance would make `action` on the row wrong more often than the set allows. */
tfhex_status tfx_check_noise(const tfhex_params *params, uint64_t space, double variance, size_t row,
                             const char *action);

/* max - min, which always fits an unsigned word. */
static inline uint64_t bounds_spread(tfhex_bounds bounds) { return (uint64_t)bounds.max - (uint64_t)bounds.min; }

/* Fails unless a row with these bounds is sure to decrypt to its value. */
tfhex_status tfx_check_decodable(const tfhex_params *params, tfhex_bounds bounds, size_t row);

#endif
