/*
 * Confidence intervals for measured noise. A variance is uncertain twice over: it is estimated from finitely many
 * samples, and it differs from key to key, where the model is for the average key. The intervals cover both.
 */
#include "noise.h"

#include <math.h>

static const double DEVIATIONS = 3.89; /* 99.99%, since a table of all sets and engines has over a hundred figures */

static double mean_of(double sum, moments errors) { return sum / fmax((double)errors.count, 1); }

double noise_variance(moments errors) { return mean_of(errors.squares, errors) - pow(mean_of(errors.sum, errors), 2); }

interval noise_mean(moments errors) {
    const double mean = mean_of(errors.sum, errors), reach = DEVIATIONS * sqrt(mean_of(noise_variance(errors), errors));
    return (interval){mean, mean - reach, mean + reach};
}

/* The squares' spread is measured, as TUniform noise is not Gaussian. On a log scale their mean is nearly symmetric. */
interval noise_ratio(moments errors, size_t keys) {
    const double square = mean_of(errors.squares, errors), ratio = (square - errors.harmless) / errors.model;
    const double spread = square > 0 ? mean_of(errors.fourth_powers, errors) / (square * square) - 1 : 0;
    const double factor = exp(DEVIATIONS * sqrt(mean_of(spread, errors) + errors.key_spread / (double)keys));
    return (interval){ratio, ratio / factor, ratio * factor};
}

/* Values lie 1 / (2 space) apart, and a lookup fails if the noise that meets the table passes half of that. */
static double expected_failures(const tally *seen, double variance) {
    return (double)seen->lookups * erfc(0.25 / (double)seen->space / sqrt(2 * variance));
}

/* The root of a Poisson count has a deviation of 1/2. With nearly none expected, even one is too many. */
interval predicted_failures(const tally *seen) {
    const moments errors = seen->stages[SWITCHED];
    const double factor = exp(DEVIATIONS * sqrt(errors.key_spread / (double)seen->keys));
    const double fewest = expected_failures(seen, errors.model / factor);
    const double most = expected_failures(seen, errors.model * factor);
    return (interval){expected_failures(seen, errors.model), ceil(pow(fmax(sqrt(fewest) - DEVIATIONS / 2, 0), 2)),
                      most < 1e-4 ? 0 : floor(pow(sqrt(most) + DEVIATIONS / 2, 2))};
}

bool model_is_optimistic(const tally *seen) {
    bool optimistic = (double)seen->wrong > predicted_failures(seen).high;
    for (stage which = ENCRYPTED; which < STAGE_COUNT; which++)
        optimistic |= noise_ratio(seen->stages[which], seen->keys).low > 1;
    return optimistic;
}
