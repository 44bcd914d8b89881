/*
 * The search for the secure set with the cheapest lookups, for a message space, a weight and a failure limit.
 *
 * It tries every n, k, N, grouping and pair of gadgets within the bounds below, with and without a narrow key and a
 * rounded keyswitch key. Noise is no choice: more of it only hurts, so each key has the least that is on the security
 * curve. A set qualifies if a lookup at that weight is within the limit both for the average key, by which lookups are
 * refused, and for 999 keys in 1,000. The loops go from the small key to the keyswitch, and leave a branch once its
 * noise or its cost alone rules it out.
 */
#include "params/search.h"

#include "base/memory.h"
#include "params/curve.h"
#include "params/gpu_shapes.h"
#include "params/guarantee.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_BITS = TFX_MAX_SIZE_LOG - 1,
    LEAST_DIMENSION = 450, /* the security curve was not fitted below it */
    MOST_DIMENSION = 2048,
    LEAST_SIZE = 256,
    MOST_MASKS = 8,
    MOST_LEVELS = 8,
    MOST_BASE_LOG = 30,
};

/* ---- Costs, in seconds for one row of a wide batch on an H100 ---- */

/* For each word that a step transforms or has in its GGSW: with cuFFT, and fused in a block or a cluster. */
static const double CUFFT_WORD = 11e-12;
static const double BLOCK_WORD[] = {0.68e-12, 2.9e-12}, CLUSTER_WORD[] = {2.5e-12, 5.4e-12}; /* classic, multi-bit */

/* For a whole step of the kernel that keeps its bundles in registers. */
static const double HORNER_STEP = 19.3e-9;

/* For each 64 bits of a keyswitch key. */
static const double KEYSWITCH_WORD = 27e-15;

/*
 * That kernel's groups are small, so its sets get a narrow key where the noise allows. Narrow batches then take 3/5 of
 * the steps, for which the search gives up this part of a wide batch's speed.
 */
static const double NARROW_KEY_WORTH = 0.03;

enum { NARROW_GROUPING = 5 };

static double step_cost(const tfhex_params *params) {
    if (tfx_takes_horner_steps(params))
        return HORNER_STEP;
    const tfx_product_shape shape = external_product_shape(params, false);
    const size_t words = (product_terms(shape) + shape.polys + product_key_polys(shape)) * shape.size;
    const double *fused = tfx_is_fused(params, false) ? BLOCK_WORD : CLUSTER_WORD;
    return (tfx_is_fused(params, true) ? fused[params->grouping > 1] : CUFFT_WORD) * (double)words;
}

static double rotation_cost(const tfhex_params *params) { return step_cost(params) * (double)rotation_steps(params); }

static double keyswitch_cost(const tfhex_params *params) {
    const size_t words = keyswitch_key_rows(params) * (params->lwe_dimension + 1);
    return KEYSWITCH_WORD * (double)words * keyswitch_key_bits(params) / 64;
}

double tfx_lookup_cost(const tfhex_params *params) { return rotation_cost(params) + keyswitch_cost(params); }

/* ---- The search ---- */

/* What the search counts a cost of that set as. */
static double ranked(const tfhex_params *params, double cost) {
    return params->narrow_grouping ? cost * (1 - NARROW_KEY_WORTH) : cost;
}

typedef struct search {
    double weight;     /* that a lookup must bear */
    double limit;      /* on that lookup's variance */
    tfhex_params best; /* the cheapest set so far */
    double cost;       /* of a lookup in `best`, as ranked; infinite until there is one */
    double variance;   /* of that lookup */
} search;

/* Tries the keyswitch gadgets that run on tensor cores. Of two sets that cost the same, the quieter wins. */
static void try_keyswitches(search *s, tfhex_params set, bool rounded) {
    const double rotation = rotation_cost(&set);
    set.keyswitch_rounded = rounded;
    for (unsigned levels = 1; levels <= 64; levels++)
        for (unsigned base_log = 1; base_log * levels <= 64; base_log++) {
            set.keyswitch = (tfx_gadget){base_log, levels};
            const double cost = ranked(&set, rotation + keyswitch_cost(&set));
            if (cost > s->cost)
                return;
            if (!is_tensor_keyswitch(set.keyswitch))
                break;
            const double variance = tfx_lookup_variance(&set, s->weight);
            if (variance <= s->limit && (cost < s->cost || variance < s->variance) &&
                tfx_assured_failure_log2(&set, s->weight) <= set.failure_log2)
                *s = (search){s->weight, s->limit, set, cost, variance};
        }
}

/* Tries the bootstrap's gadgets. Multi-bit steps have a known cost only on the fused engine. */
static void try_bootstraps(search *s, tfhex_params set) {
    const double spare = s->limit - tfx_switch_variance(&set, set.rounding);
    for (unsigned levels = 1; spare > 0 && levels <= MOST_LEVELS; levels++)
        for (unsigned base_log = 1; base_log <= MOST_BASE_LOG && base_log * levels <= 64; base_log++) {
            set.bootstrap = (tfx_gadget){base_log, levels};
            const bool has_kernels =
                set.narrow_grouping ? tfx_takes_horner_steps(&set) : set.grouping == 1 || tfx_is_fused(&set, true);
            if (has_kernels && ranked(&set, rotation_cost(&set)) < s->cost &&
                s->weight * s->weight * tfx_bootstrap_variance(&set) < spare &&
                external_product_shape(&set, true).limbs.count) {
                try_keyswitches(s, set, true);
                try_keyswitches(s, set, false);
            }
        }
}

/* Tries N and k, each with the quieter modulus switch. kN is a power of two, as a public key needs. */
static void try_shapes(search *s, tfhex_params set) {
    for (set.polynomial_size = LEAST_SIZE; set.polynomial_size <= 1U << TFX_MAX_SIZE_LOG; set.polynomial_size *= 2)
        for (set.glwe_dimension = 1; set.glwe_dimension <= MOST_MASKS; set.glwe_dimension *= 2) {
            set.glwe_noise = tfx_least_secure_noise(large_dimension(&set), false);
            const bool grouped = set.grouping > 1 && tfx_switch_variance(&set, TFX_ROUNDING_GROUPED) <
                                                         tfx_switch_variance(&set, TFX_ROUNDING_CENTRED);
            set.rounding = grouped ? TFX_ROUNDING_GROUPED : TFX_ROUNDING_CENTRED;
            if (large_dimension(&set) >= LEAST_DIMENSION && message_space(&set) <= set.polynomial_size / 2)
                try_bootstraps(s, set);
        }
}

/* Tries n, in whole groups of both keys. A longer small key is worth its cost only where it allows less noise. */
static void try_small_keys(search *s, tfhex_params set, unsigned grouping, unsigned narrow_grouping) {
    set.grouping = grouping;
    set.narrow_grouping = narrow_grouping;
    set.lwe_noise = tfx_tuniform(TFX_MAX_BOUND_LOG);
    for (unsigned n = LEAST_DIMENSION; n <= MOST_DIMENSION; n++) {
        const tfx_distribution noise = tfx_least_secure_noise(n, false);
        if (n % grouping == 0 && (!narrow_grouping || n % narrow_grouping == 0) &&
            noise.bound_log < set.lwe_noise.bound_log) {
            set.lwe_dimension = n;
            set.lwe_noise = noise;
            try_shapes(s, set);
        }
    }
}

tfhex_status tfhex_params_search(tfhex_params **params, uint32_t bits, uint64_t weight, double failure_log2) {
    CLEAR_OUTPUT(params);
    REQUIRE(bits >= 1 && bits <= MOST_BITS, TFHEX_ERROR_ARGUMENT, "the bits must be from 1 to %d", MOST_BITS);
    REQUIRE(weight >= 1, TFHEX_ERROR_ARGUMENT, "the weight must be at least 1");
    REQUIRE(failure_log2 >= -1000 && failure_log2 <= -1, TFHEX_ERROR_ARGUMENT,
            "the failure limit is an exponent of 2, from -1000 to -1");
    tfhex_params set = {.message_modulus = 1U << (bits - bits / 2),
                        .carry_modulus = 1U << bits / 2,
                        .failure_log2 = failure_log2,
                        .margin = tfx_margin_for(failure_log2)};
    (void)snprintf(set.name, sizeof set.name, "%" PRIu32 "bit-weight%" PRIu64, bits, weight);
    search s = {.weight = (double)weight, .limit = tfx_variance_limit(&set, UINT64_C(1) << bits), .cost = INFINITY};
    for (unsigned grouping = 1; grouping <= TFX_MAX_GROUPING; grouping++)
        try_small_keys(&s, set, grouping, 0);
    try_small_keys(&s, set, TFX_HORNER_GROUPING, NARROW_GROUPING);
    REQUIRE(isfinite(s.cost), TFHEX_ERROR_PARAMS,
            "no secure set of %" PRIu32 " bits fails as rarely as 2^%g at weight %" PRIu64
            "; ask for fewer bits or less weight",
            bits, failure_log2, weight);
    TRY(tfx_params_validate(&s.best));
    TRY(ALLOCATE(*params, 1));
    **params = s.best;
    return TFHEX_OK;
}
