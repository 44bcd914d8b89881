/* A parameter set, the dimensions that follow from it, and its text. */
#ifndef TFX_PARAMS_PARAMS_H
#define TFX_PARAMS_PARAMS_H

#include "base/error.h"
#include "math/modulus_switch.h"
#include "math/product.h"

enum { TFX_NAME_SIZE = 64, TFX_MAX_SPACE_LOG = 32, TFX_MAX_BOUND_LOG = 62 };

/* The distribution of fresh noise. */
typedef struct tfx_distribution {
    bool gaussian;
    unsigned bound_log; /* TUniform: integers from -2^bound_log to 2^bound_log */
    double deviation;   /* either kind: the standard deviation, as a fraction of 2^64 */
} tfx_distribution;

/* Holds no pointers: objects keep a copy by assignment. */
struct tfhex_params {
    char name[TFX_NAME_SIZE];
    char stated_name[TFX_NAME_SIZE]; /* what the set's text calls it, if names.c corrected that; otherwise empty */
    unsigned lwe_dimension, glwe_dimension, polynomial_size; /* n, k, N */
    tfx_distribution lwe_noise, glwe_noise;
    tfx_gadget bootstrap, keyswitch;
    unsigned message_modulus, carry_modulus;
    unsigned grouping;        /* key bits that a step of a blind rotation takes: 1 is classic, and more is multi-bit */
    unsigned narrow_grouping; /* that of a second bootstrap key, for narrow batches, or 0 if the set has none */
    bool keyswitch_rounded;   /* devices round the words of the lookup's keyswitch key to their top 32 bits */
    tfx_rounding rounding;    /* of the modulus switch */
    bool insecure;            /* the set admits that it is */
    double failure_log2;      /* a lookup or decryption that could fail more often is refused */
    double margin;            /* the same limit, as standard deviations between a value and its neighbour's territory */
};

/* kN, the dimension of the large key. */
static inline size_t large_dimension(const tfhex_params *params) {
    return (size_t)params->glwe_dimension * params->polynomial_size;
}

/* p, the number of values that a lookup tells apart. */
static inline uint64_t message_space(const tfhex_params *params) {
    return (uint64_t)params->message_modulus * params->carry_modulus;
}

/*
 * All that decides the layout and meaning of the words of a secret, of rows, and of the two keys that every set has.
 * Key ids and seeds hash it, so it can never change. Sets that differ only in a narrow key or in the rounding of their
 * keyswitch key share their secrets and rows.
 */
typedef struct tfx_key_shape {
    uint32_t figures[8];
} tfx_key_shape;

static inline tfx_key_shape key_shape(const tfhex_params *p) {
    const tfx_key_shape shape = {{p->lwe_dimension, p->glwe_dimension, p->polynomial_size, p->bootstrap.base_log,
                                  p->bootstrap.levels, p->keyswitch.base_log, p->keyswitch.levels, p->grouping}};
    return shape;
}

/* What a modulus switch rounds to: 2^64 / 2N, the part of a phase that one power of X stands for. */
static inline uint64_t switch_unit(const tfhex_params *params) { return torus_delta(params->polynomial_size); }

/* The steps of a blind rotation: one for each group of key bits. */
static inline size_t rotation_steps(const tfhex_params *params) { return params->lwe_dimension / params->grouping; }

/* The GGSW rows of one step: a classic step has one, and a multi-bit step one for each pattern of its key bits. */
static inline size_t group_ggsws(unsigned grouping) { return grouping == 1 ? 1 : (size_t)1 << grouping; }
static inline size_t step_ggsws(const tfhex_params *params) { return group_ggsws(params->grouping); }

/* The GGSW rows of the whole bootstrap key. */
static inline size_t bootstrap_key_ggsws(const tfhex_params *params) {
    return rotation_steps(params) * step_ggsws(params);
}

/*
 * The set as its narrow key sees it, for a set that has one: the same but for the grouping. The key's words, in the
 * role TFX_FOR_NARROW, are an ordinary bootstrap key of that set.
 *
 * A wide batch fills the GPU, and is fastest with small groups, whose bundles have few GGSWs to sum. A narrow one waits
 * for its steps one after another, and is fastest with large groups, which make few steps.
 */
static inline tfhex_params narrow_params(const tfhex_params *params) {
    tfhex_params narrow = *params;
    narrow.grouping = params->narrow_grouping;
    narrow.narrow_grouping = 0;
    return narrow;
}

/* The top bits of each word of the lookup's keyswitch key that devices use: 64 or 32. */
static inline unsigned keyswitch_key_bits(const tfhex_params *params) { return params->keyswitch_rounded ? 32 : 64; }

/* The shape of a product with one GGSW. Exact limbs are narrow enough for the bundle of a whole step too. */
static inline tfx_product_shape external_product_shape(const tfhex_params *params, bool exact) {
    return bundle_shape(params->polynomial_size, params->glwe_dimension + 1, params->bootstrap, step_ggsws(params),
                        exact);
}

/*
 * The shape of a blind rotation's steps. Approximate ones have a guard limb if `guarded` is set, or if they sum so many
 * terms that they need one: the noise model takes a classic step's error to be in proportion to its terms, but rounding
 * in a long sum grows faster.
 */
static inline tfx_product_shape step_shape(const tfhex_params *params, bool exact, bool guarded) {
    enum { LONG_SUM = 16 };
    tfx_product_shape shape = external_product_shape(params, true);
    const bool long_sum = params->grouping == 1 && product_terms(shape) >= LONG_SUM;
    if (!exact)
        shape.limbs = guarded || long_sum ? limbs_guarded(shape.limbs) : limbs_approximate();
    return shape;
}

/* The number of values in a row: N for a GLWE row, and otherwise 1. */
static inline size_t row_values(const tfhex_params *params, tfhex_kind kind) {
    return kind == TFHEX_GLWE ? params->polynomial_size : 1;
}

/* An array of `count` LWE or GLWE rows of `width` words. Each row is its mask, and then `body` words of body. */
typedef struct tfx_row_layout {
    size_t count, width, body;
} tfx_row_layout;

/* The layout of `rows` rows of any kind but a list's. A GGSW row counts as its GLWE rows. */
tfx_row_layout tfx_layout_of(const tfhex_params *params, tfhex_kind kind, size_t rows);

/* The bytes of the whole array, or SIZE_MAX if that overflows. */
size_t tfx_layout_bytes(tfx_row_layout layout);

/* The field of that name if it is a whole number, or null. */
const unsigned *tfx_params_count_field(const tfhex_params *params, const char *name);

/* Reads and validates a set. If `wanted` is given, `*answers` says whether that is the set's name or an alias. */
tfhex_status tfx_params_read(tfhex_params *params, const char *bytes, size_t length, const char *wanted, bool *answers);

enum { TFX_PARAMS_TEXT_SIZE = 1024, TFX_MAX_PARAMS_BYTES = 1 << 16 }; /* what is written, and what is read */

/* The text that gives exactly this set. Fields at their defaults are left out, so that older releases can read it. */
tfhex_status tfx_params_print(char text[TFX_PARAMS_TEXT_SIZE], const tfhex_params *params);

/* Reads and validates the text of a stored set. An unknown field gives TFHEX_ERROR_VERSION. */
tfhex_status tfx_params_restore(tfhex_params *params, const char *bytes, size_t length);

/* Checks what no single field shows, and derives `margin`. */
tfhex_status tfx_params_validate(tfhex_params *params);

/* The names and texts of the files in the top folder params/, in order, with null last. The build generates them. */
extern const char *const tfx_builtin_names[], *const tfx_builtin_texts[];

#endif
