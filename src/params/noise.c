#include "params/noise.h"

static const double GRAIN = 0x1p-128; /* q^-2 */

static double square(double x) { return x * x; }

double tfx_tuniform_variance(unsigned bound_log) { return (exp2(2.0 * bound_log + 1) + 1) / 6 * GRAIN; }

tfx_distribution tfx_tuniform(unsigned bound_log) {
    return (tfx_distribution){false, bound_log, sqrt(tfx_tuniform_variance(bound_log))};
}

tfx_distribution tfx_least_secure_noise(size_t dimension, bool gaussian) {
    const double d = (double)dimension;
    if (!gaussian)
        return tfx_tuniform((unsigned)ceil(fmax(3, 64 + 4.100671 - 0.025167785 * d)));
    const double variance = 16 * GRAIN + exp2(5.31469187675068 - 0.0497829131652661 * d);
    return (tfx_distribution){.gaussian = true, .deviation = sqrt(variance)};
}

/* Published deviations lie on the curve, up to their rounding. */
bool tfx_noise_is_secure(tfx_distribution noise, size_t dimension) {
    const tfx_distribution least = tfx_least_secure_noise(dimension, noise.gaussian);
    return noise.gaussian ? square(noise.deviation) >= 0.99 * square(least.deviation)
                          : noise.bound_log >= least.bound_log;
}

/* The variance of one gadget product with key material: digits of mean square (B^2 + 2) / 12 on every level. */
static double digit_noise(tfx_gadget gadget, double deviation) {
    return gadget.levels * square(deviation) * (exp2(2.0 * gadget.base_log) + 2) / 12;
}

/* The square of the smallest gadget weight. */
static double precision(tfx_gadget gadget) { return exp2(-2.0 * gadget.base_log * gadget.levels); }

/* The error of rounding one mask word to the gadget's precision, times a key bit. */
static double mask_rounding(tfx_gadget gadget) { return precision(gadget) / 24 + GRAIN / 48; }

static double keyswitch_variance(size_t dimension, tfx_gadget gadget, double deviation) {
    return (double)dimension * (digit_noise(gadget, deviation) + mask_rounding(gadget));
}

double tfx_keyswitch_variance(const tfhex_params *params) {
    return keyswitch_variance(large_dimension(params), params->keyswitch, params->lwe_noise.deviation);
}

/* The key's noise times the encryptor's bits, the mask's noise times the secret's bits, and the body's own. */
double tfx_public_variance(size_t dimension, tfx_distribution noise) {
    return (double)(dimension + 1) * square(noise.deviation);
}

double tfx_cast_variance(const tfhex_params *params, tfx_key_spec cast) {
    const tfx_distribution noise = cast.destination == TFHEX_LWE ? params->glwe_noise : params->lwe_noise;
    return keyswitch_variance(cast.dimension, cast.gadget, noise.deviation);
}

/* Every value of a bin brings the key's noise to all coefficients. Then the body and the mask are rounded. */
double tfx_packing_variance(const tfhex_params *params, tfx_key_spec packing) {
    const tfx_list list = packing.list;
    return keyswitch_variance(large_dimension(params), packing.gadget, sqrt(list.size) * packing.noise.deviation) +
           (double)(list_dimension(list) + 2) * mask_rounding((tfx_gadget){list.bits, 1});
}

double tfx_switch_variance(const tfhex_params *params, tfx_rounding rounding) {
    const double step = 1 / square(2.0 * params->polynomial_size), n = params->lwe_dimension;
    const double word = (step - GRAIN) / 12, zeros = exp2(-(double)params->grouping);
    if (rounding == TFX_ROUNDING_GROUPED) /* one sum a group is rounded, unless its key bits are all 0 */
        return (double)rotation_steps(params) * (1 - zeros) * (word + zeros * GRAIN / 4) + word;
    return rounding == TFX_ROUNDING_CENTRED ? n * (step / 48 + GRAIN / 24) : n * (step / 24 + GRAIN / 48) + word;
}

/* TFHE-rs has no fit for groups of 5. Their bundles sum twice as many GGSWs as those of 4, so twice the variance. */
static double step_fft_variance(const tfhex_params *params, unsigned grouping) {
    static const struct {
        double constant, terms_power, dimension_power;
    } fits[TFX_MAX_GROUPING + 1] = {
        [1] = {0.00705, 1.01827, 1.22003}, [2] = {0.0022, 1.04148, 1.94548},      [3] = {0.00492, 1.0111, 1.90722},
        [4] = {0.00855, 1.00715, 1.90759}, [5] = {2 * 0.00855, 1.00715, 1.90759},
    };
    const tfx_gadget gadget = params->bootstrap;
    return fits[grouping].constant * exp2(2.0 * gadget.base_log - 2 * 53) *
           pow(gadget.levels * (params->glwe_dimension + 1), fits[grouping].terms_power) *
           pow((double)large_dimension(params), fits[grouping].dimension_power) * params->polynomial_size;
}

double tfx_fft_variance(const tfhex_params *params) { return step_fft_variance(params, 1); }

static double key_variance(const tfhex_params *params, double deviation) {
    return (double)tfhex_params_row_words(params, TFHEX_GLWE) * digit_noise(params->bootstrap, deviation);
}

static double rounding_variance(const tfhex_params *params) {
    const tfx_gadget gadget = params->bootstrap;
    return (double)large_dimension(params) * mask_rounding(gadget) + (precision(gadget) - GRAIN) / 12;
}

/* The row may be trivial, so every digit may be B/2: three times the mean square of uniform ones. */
double tfx_external_product_variance(const tfhex_params *params, double deviation, double square_of_value) {
    return 3 * key_variance(params, deviation) + square_of_value * rounding_variance(params) + tfx_fft_variance(params);
}

/* A classic step passes on its rounding error if its key bit is 1, as half are. A multi-bit step always does. */
double tfx_bootstrap_variance(const tfhex_params *params) {
    const double keys = (double)step_ggsws(params) * key_variance(params, params->glwe_noise.deviation);
    const double rounding = rounding_variance(params) / (params->grouping == 1 ? 2 : 1);
    return (double)rotation_steps(params) * (keys + rounding + step_fft_variance(params, params->grouping));
}

double tfx_lookup_variance(const tfhex_params *params, double weight) {
    return square(weight) * tfx_bootstrap_variance(params) + tfx_keyswitch_variance(params) +
           tfx_switch_variance(params, params->rounding);
}

double tfx_max_weight(const tfhex_params *params) {
    const double spare = tfx_variance_limit(params, tfhex_params_space(params)) - tfx_lookup_variance(params, 0);
    return floor(sqrt(spare / tfx_bootstrap_variance(params)));
}

static double tail_log2(double deviations) { return log2(erfc(deviations / sqrt(2))); }

/* Values lie 1 / (2 space) apart. */
static double half_gap(uint64_t space) { return 0.25 / (double)space; }

double tfx_failure_log2(uint64_t space, double variance) { return tail_log2(half_gap(space) / sqrt(variance)); }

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
