/*
 * The failure probability of a lookup, key by key. noise.c averages over keys, but a user keeps one key for all their
 * lookups, and at 2^-128 a variance that is 1% larger fails 2.4 times as often. Two things refine that average here.
 *
 * The edges. An entry of the table covers an even number of the 2N positions, so it cannot be centred on one of them.
 * Rounding the body only decides in which position the phase falls, so it adds no noise, but it leaves the entry's
 * edges at h - u/2 and h + u/2 from the value, where h is half the gap and u = 1 / 2N. A centred switch cancels that
 * offset, and a standard or grouped one does not:
 *
 *     P = (erfc((h - u/2) / sqrt(2V)) + erfc((h + u/2) / sqrt(2V))) / 2.
 *
 * The key. V follows three independent sums that key generation draws: those of tfx_key_draw. No key adds a fixed
 * offset to the phase, since its noise and its bits are only ever multiplied by digits and rounding errors, whose
 * means are zero. The bootstrap key's noise is an average of millions of samples, and so the same in every key.
 *
 * V is nearly linear in those sums, and each is nearly normal. So the key at a quantile of V is found by moving each
 * sum in proportion to its effect on V, with the Cornish-Fisher correction for its skewness.
 */
#include "params/guarantee.h"

/*
 * One key in 1,000 lies 3.09 deviations out. The rest covers the terms that the correction drops, and the coarseness of
 * a count of groups. The tests sum the exact distributions, and check that it does.
 */
static const double RARITY = 3.2;

double tfx_key_failure_log2(const tfhex_params *params, tfx_key_draw key, double weight) {
    const double offset = params->rounding == TFX_ROUNDING_CENTRED ? 0 : 0.25 / params->polynomial_size;
    const double edge = half_gap(message_space(params)), scale = sqrt(2 * tfx_key_lookup_variance(params, key, weight));
    return log2((erfc((edge - offset) / scale) + erfc((edge + offset) / scale)) / 2);
}

/* How a sum varies from key to key: its deviation divided by its mean, and its skewness. */
typedef struct spread {
    double deviation, skewness;
} spread;

/* The spread of the number of `trials` that succeed, each with that chance. */
static spread count_spread(size_t trials, double chance) {
    const double mean = (double)trials * chance, deviation = sqrt(mean * (1 - chance));
    return (spread){deviation / mean, (1 - 2 * chance) / deviation};
}

/* The spread of a sum of squares of noise. The constants are those of one Gaussian square, and of one uniform one. */
static spread squares_spread(size_t samples, tfx_distribution noise) {
    const double variance = noise.gaussian ? 2 : 4.0 / 5, third_moment = noise.gaussian ? 8 : 16.0 / 35;
    return (spread){sqrt(variance / (double)samples), third_moment / pow(variance, 1.5) / sqrt((double)samples)};
}

enum { SUMS = 3 };

static tfx_key_draw key_of(const double sums[SUMS]) { return (tfx_key_draw){sums[0], sums[1], sums[2]}; }

/* A key whose variance at that weight is passed by at most one key in 1,000. */
static tfx_key_draw rare_key(const tfhex_params *params, double weight) {
    const unsigned group = params->rounding == TFX_ROUNDING_GROUPED ? params->grouping : 1;
    const spread spreads[SUMS] = {
        count_spread(params->lwe_dimension / group, 1 - exp2(-(double)group)),
        count_spread(large_dimension(params), 0.5),
        squares_spread(large_dimension(params) * params->keyswitch.levels, params->lwe_noise),
    };
    double sums[SUMS] = {1, 1, 1}, effects[SUMS], total = 0;
    const double average = tfx_key_lookup_variance(params, key_of(sums), weight);
    for (size_t i = 0; i < SUMS; i++) {
        sums[i] += spreads[i].deviation;
        effects[i] = tfx_key_lookup_variance(params, key_of(sums), weight) - average;
        sums[i] = 1;
        total = hypot(total, effects[i]);
    }
    for (size_t i = 0; total > 0 && i < SUMS; i++) {
        const double part = effects[i] / total;
        sums[i] += spreads[i].deviation * part * (RARITY + spreads[i].skewness * part * (RARITY * RARITY - 1) / 6);
    }
    return key_of(sums);
}

double tfx_assured_failure_log2(const tfhex_params *params, double weight) {
    return tfx_key_failure_log2(params, rare_key(params, weight), weight);
}

/* Failures grow with the weight, so it is found a bit at a time. A double holds whole numbers up to 2^53. */
double tfx_assured_weight(const tfhex_params *params) {
    const double most = tfx_max_weight(params);
    double weight = 0;
    for (int bit = (int)fmin(logb(fmax(most, 1)), 52); bit >= 0; bit--) {
        const double next = weight + ldexp(1, bit);
        if (next <= most && tfx_assured_failure_log2(params, next) <= params->failure_log2)
            weight = next;
    }
    return weight;
}
