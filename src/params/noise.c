/*
 * The noise model, derived. Its figures for the average key are those of TFHE-rs.
 *
 * The phase of a row is b - <a, s>, for a uniform mask a and a binary key s. Every error in it is a sum of many small,
 * independent terms of mean zero, so variances add, and the sum is taken to be Gaussian. There are three kinds of term.
 *
 * 1. Key noise. A gadget product multiplies each key row, and so its noise, by a digit. Digits of base B lie evenly
 * from -B/2 to B/2, so their mean is 0 and their mean square at most (B^2 + 2) / 12.
 * 2. Rounding. Rounding a word to a multiple of u leaves an error of variance u^2 / 12. A mask word's error reaches the
 *    phase only if its key bit is 1, as half of them are.
 * 3. The FFT's error, which is a fit to measurements.
 *
 * A lookup of a sum of earlier results, whose absolute weights add up to w, then meets its table with the variance
 *
 *     V = w^2 V_bootstrap + V_keyswitch + V_switch,
 *
 * and with p values it is wrong with probability erfc(1 / (4p sqrt(2V))). guarantee.c says for which keys that holds.
 *
 * Stored bounds are computed here, and stored sets are validated with it, so no figure may grow.
 */
#include "params/noise.h"

static const double GRAIN = 0x1p-128; /* q^-2. Terms in it correct for words being integers, and are tiny. */

static const tfx_key_draw AVERAGE_KEY = {1, 1, 1};

static double square(double x) { return x * x; }

/* ---- Fresh noise ---- */

double tfx_tuniform_variance(unsigned bound_log) { return (exp2(2.0 * bound_log + 1) + 1) / 6 * GRAIN; }

tfx_distribution tfx_tuniform(unsigned bound_log) {
    return (tfx_distribution){false, bound_log, sqrt(tfx_tuniform_variance(bound_log))};
}

/* The key's noise meets d/2 ones of the encryptor's, the mask's meets d/2 of the secret's, and the body has its own. */
double tfx_public_variance(size_t dimension, tfx_distribution noise) {
    return (double)(dimension + 1) * square(noise.deviation);
}

/* ---- One word's gadget product ---- */

/* Key noise: a digit times a key row on each gadget level. */
static double digit_noise(tfx_gadget gadget, double deviation) {
    return gadget.levels * square(deviation) * (exp2(2.0 * gadget.base_log) + 2) / 12;
}

/* u^2, where u is the smallest gadget weight. */
static double precision(tfx_gadget gadget) { return exp2(-2.0 * gadget.base_log * gadget.levels); }

/* Rounding: a mask word's error, times a key bit. */
static double mask_rounding(tfx_gadget gadget) { return precision(gadget) / 24 + GRAIN / 48; }

/* ---- Keyswitches: a gadget product for each word of the mask ---- */

static double keyswitch_variance(size_t dimension, tfx_gadget gadget, double deviation, tfx_key_draw key) {
    return (double)dimension *
           (key.keyswitch_squares * digit_noise(gadget, deviation) + key.large_ones * mask_rounding(gadget));
}

/* Rounding the key to 32 bits adds to each key row's noise the error of up to n + 1 words, whatever the small key is.
 */
static double lookup_keyswitch_variance(const tfhex_params *params, tfx_key_draw key) {
    const size_t dimension = large_dimension(params);
    const double rounding = params->keyswitch_rounded ? sqrt((params->lwe_dimension + 1) * 0x1p-64 / 12) : 0;
    return keyswitch_variance(dimension, params->keyswitch, params->lwe_noise.deviation, key) +
           (double)dimension * digit_noise(params->keyswitch, rounding);
}

double tfx_keyswitch_variance(const tfhex_params *params) { return lookup_keyswitch_variance(params, AVERAGE_KEY); }

double tfx_cast_variance(const tfhex_params *params, tfx_key_spec cast) {
    const tfx_distribution noise = cast.destination == TFHEX_LWE ? params->glwe_noise : params->lwe_noise;
    return keyswitch_variance(cast.dimension, cast.gadget, noise.deviation, AVERAGE_KEY);
}

/* Every value of a bin brings the key's noise to all coefficients. Then the body and the mask are rounded. */
double tfx_packing_variance(const tfhex_params *params, tfx_key_spec packing) {
    const tfx_list list = packing.list;
    const double deviation = sqrt(list.size) * packing.noise.deviation;
    return keyswitch_variance(large_dimension(params), packing.gadget, deviation, AVERAGE_KEY) +
           (double)(list_dimension(list) + 2) * mask_rounding((tfx_gadget){list.bits, 1});
}

/* ---- The modulus switch: rounding to multiples of u = 1 / 2N ---- */

static double switch_precision(const tfhex_params *params) { return 1 / square(2.0 * params->polynomial_size); }

static double word_rounding(const tfhex_params *params) { return (switch_precision(params) - GRAIN) / 12; }

/*
 * A standard switch leaves a word's error for each one in the key, and a grouped switch for each group that has a one.
 * A centred switch takes half of every error away beforehand. That leaves half of it, whatever the key bit is.
 */
static double mask_switch_variance(const tfhex_params *params, tfx_rounding rounding, tfx_key_draw key) {
    const double n = params->lwe_dimension, zeros = exp2(-(double)params->grouping);
    if (rounding == TFX_ROUNDING_CENTRED)
        return n * (switch_precision(params) / 48 + GRAIN / 24);
    if (rounding == TFX_ROUNDING_GROUPED)
        return key.small_ones * (double)rotation_steps(params) * (1 - zeros) *
               (word_rounding(params) + zeros * GRAIN / 4);
    return key.small_ones * n * (switch_precision(params) / 24 + GRAIN / 48);
}

/* A centred switch rounds the body at the very edges of the table's entries, where that changes no result. */
double tfx_switch_variance(const tfhex_params *params, tfx_rounding rounding) {
    return mask_switch_variance(params, rounding, AVERAGE_KEY) +
           (rounding == TFX_ROUNDING_CENTRED ? 0 : word_rounding(params));
}

/* ---- External products: a gadget product for each of the (k + 1) N words of a GLWE row ---- */

static double ggsw_noise(const tfhex_params *params, double deviation) {
    return (double)(large_dimension(params) + params->polynomial_size) * digit_noise(params->bootstrap, deviation);
}

/* The rounding of the mask and of the body. The product multiplies it by the GGSW's value. */
static double glwe_rounding(const tfhex_params *params, tfx_key_draw key) {
    const tfx_gadget gadget = params->bootstrap;
    return key.large_ones * (double)large_dimension(params) * mask_rounding(gadget) + (precision(gadget) - GRAIN) / 12;
}

/*
 * c (B / 2^53)^2 (l (k + 1))^x (kN)^y N, with the constants that TFHE-rs fitted. It has none for groups of 5, whose
 * bundles sum twice as many GGSWs as those of 4, and so get twice the variance. The dimension kN enters through the
 * key's ones, so a key with more ones counts as a longer one.
 */
static double fft_error(const tfhex_params *params, unsigned grouping, tfx_key_draw key) {
    static const struct {
        double constant, terms_power, dimension_power;
    } fits[TFX_MAX_GROUPING + 1] = {
        [1] = {0.00705, 1.01827, 1.22003}, [2] = {0.0022, 1.04148, 1.94548},      [3] = {0.00492, 1.0111, 1.90722},
        [4] = {0.00855, 1.00715, 1.90759}, [5] = {2 * 0.00855, 1.00715, 1.90759},
    };
    const tfx_gadget gadget = params->bootstrap;
    return fits[grouping].constant * exp2(2.0 * gadget.base_log - 2 * 53) *
           pow(gadget.levels * (params->glwe_dimension + 1), fits[grouping].terms_power) *
           pow(key.large_ones * (double)large_dimension(params), fits[grouping].dimension_power) *
           params->polynomial_size;
}

double tfx_fft_variance(const tfhex_params *params) { return fft_error(params, 1, AVERAGE_KEY); }

/* The row may be trivial, so every digit may be B/2: three times the mean square of uniform ones. */
double tfx_external_product_variance(const tfhex_params *params, double deviation, double square_of_value) {
    return 3 * ggsw_noise(params, deviation) + square_of_value * glwe_rounding(params, AVERAGE_KEY) +
           tfx_fft_variance(params);
}

/* ---- Lookups ---- */

/*
 * An external product for each step. A classic step's GGSW holds a key bit, so half of the steps pass their rounding
 * on. A multi-bit step's bundle holds a monomial, so all do, and it has the noise of all its 2^g GGSWs.
 */
static double rotation_variance(const tfhex_params *params, tfx_key_draw key) {
    const double noise = (double)step_ggsws(params) * ggsw_noise(params, params->glwe_noise.deviation);
    const double rounding = glwe_rounding(params, key) * (params->grouping == 1 ? key.small_ones / 2 : 1);
    return (double)rotation_steps(params) * (noise + rounding + fft_error(params, params->grouping, key));
}

/* A row's bounds do not say which key rotated it, so a set with a narrow key counts the noisier of the two. */
static double bootstrap_variance(const tfhex_params *params, tfx_key_draw key) {
    if (!params->narrow_grouping)
        return rotation_variance(params, key);
    const tfhex_params narrow = narrow_params(params);
    return fmax(rotation_variance(params, key), rotation_variance(&narrow, key));
}

double tfx_bootstrap_variance(const tfhex_params *params) { return bootstrap_variance(params, AVERAGE_KEY); }

double tfx_lookup_variance(const tfhex_params *params, double weight) {
    return square(weight) * tfx_bootstrap_variance(params) + tfx_keyswitch_variance(params) +
           tfx_switch_variance(params, params->rounding);
}

double tfx_key_lookup_variance(const tfhex_params *params, tfx_key_draw key, double weight) {
    return square(weight) * bootstrap_variance(params, key) + lookup_keyswitch_variance(params, key) +
           mask_switch_variance(params, params->rounding, key);
}

/* ---- Multi-bit steps with real weights ---- */

/*
 * Such a step takes pattern 0 as the gadget less the others, so its bundle is the gadget plus the sum over the other
 * 2^g - 1 patterns of (X^power - 1) GGSW. For random mask words, |X^power - 1|^2 is 2 on average.
 */
static double horner_ggsws(const tfhex_params *params) { return 2 * ((double)step_ggsws(params) - 1); }

/* The variance of a product's coefficient before it is reduced, for uniform digits and `ggsws` uniform GGSWs. */
static double unreduced_variance(const tfhex_params *params, double ggsws) {
    return ggsws * ggsw_noise(params, sqrt(1.0 / 12));
}

/*
 * Rounding to a double leaves a relative error of variance 0.18 * 2^-106, if mantissas are spread evenly in their
 * logarithm. So the FFT's share of a step is that, times the roundings that a value passes, times the product's
 * variance. Each of the 20 stages of the two transforms has 2.5 on average: every value has a sum, and half of them a
 * tangent's product and the errors of both twiddles. The key's terms have 4, the weights 10, Horner's rule 3, the
 * product 6 and the untwist 3.
 */
double tfx_horner_fft_variance(const tfhex_params *params) {
    const double roundings = 20 * 2.5 + 4 + 10 + 3 + 6 + 3;
    return roundings * 0.18 * 0x1p-106 * unreduced_variance(params, horner_ggsws(params));
}

/* Like the gadget's rounding, the FFT's error in a mask reaches the phase through the key's ones. */
double tfx_horner_variance(const tfhex_params *params) {
    return (double)rotation_steps(params) *
           (horner_ggsws(params) * ggsw_noise(params, params->glwe_noise.deviation) +
            glwe_rounding(params, AVERAGE_KEY) +
            ((double)large_dimension(params) / 2 + 1) * tfx_horner_fft_variance(params));
}

/*
 * Given the digits, a coefficient is a weighted sum of the key's uniform words, so its tails are within a Gaussian's of
 * the same variance. The mask words may be any. At a frequency where they give the roots w_i, the patterns' factors
 * have sum |X^power - 1|^2 = 2^(g + 1) - 2 Re prod(1 + w_i), which for groups of 3 is at most 20. The digits' squares
 * sum to at most 1.5 times their mean: uniform ones exceed that with a chance below 2^-800, and a public table has no
 * mask, so even the largest digits in its body stay within it. The bound covers every coefficient of every step.
 */
double tfx_horner_overflow_log2(const tfhex_params *params) {
    const double limit = exp2(51.0 - params->bootstrap.base_log), variance = 1.5 * unreduced_variance(params, 20);
    const double products = (double)(rotation_steps(params) * (large_dimension(params) + params->polynomial_size));
    return log2(2 * products) - square(limit) / (2 * variance * log(2));
}

/* ---- Failure ---- */

static double tail_log2(double deviations) { return log2(erfc(deviations / sqrt(2))); }

double tfx_failure_log2(uint64_t space, double variance) { return tail_log2(half_gap(space) / sqrt(variance)); }

/* By bisection, to the precision of a double. */
double tfx_margin_for(double failure_log2) {
    double low = 0, high = 64;
    for (int halving = 0; halving < 56; halving++) {
        const double middle = (low + high) / 2;
        *(tail_log2(middle) > failure_log2 ? &low : &high) = middle;
    }
    return high;
}

double tfx_variance_limit(const tfhex_params *params, uint64_t space) {
    return square(half_gap(space) / params->margin);
}

double tfx_max_weight(const tfhex_params *params) {
    const double spare = tfx_variance_limit(params, message_space(params)) - tfx_lookup_variance(params, 0);
    return floor(sqrt(spare / tfx_bootstrap_variance(params)));
}
