/* tfhex-bench --noise: the noise after each stage of a lookup, and the failures that it causes, against the model. */
#ifndef BENCH_NOISE_H
#define BENCH_NOISE_H

#include "bench.h"

/* The points in a lookup at which noise is measured. */
typedef enum stage { ENCRYPTED, KEYSWITCHED, SWITCHED, BOOTSTRAPPED, STAGE_COUNT } stage;

/*
 * Sums of powers of the errors after one stage. An error is a fraction of the modulus, measured from where the stage
 * means to leave the phase.
 */
typedef struct moments {
    size_t count;
    double sum, squares, fourth_powers;
    double model;      /* the variance that the rows' bounds state */
    double harmless;   /* a part of the variance that cannot change a result, and that the model leaves out */
    double key_spread; /* a bound on the relative variance, from key to key, of the noise's variance */
} moments;

/* All that was seen at one batch size. */
typedef struct tally {
    size_t batch, keys, lookups, wrong;
    uint64_t space;
    moments stages[STAGE_COUNT];
} tally;

/* Adds the samples of one key. At most `bootstraps` of them go through the last stage. */
void sample_noise(tally *seen, const setup *bench, size_t samples, size_t bootstraps);

/* An estimate, and an interval that holds the true value 9,999 times in 10,000. */
typedef struct interval {
    double value, low, high;
} interval;

/* The errors' mean, under the keys that were used. */
interval noise_mean(moments errors);

/* The errors' variance about their mean. */
double noise_variance(moments errors);

/* The errors' mean square, which includes any bias, divided by the model's variance. `keys` were sampled. */
interval noise_ratio(moments errors, size_t keys);

/* The number of wrong lookups that the model predicts. */
interval predicted_failures(const tally *seen);

/* Whether there was more noise, or there were more wrong lookups, than the intervals allow. */
bool model_is_optimistic(const tally *seen);

/* These report `count` tallies: as tables on stdout, and as JSON. */
void print_noise(const setup *bench, const tally *rows, size_t count);
void write_noise_json(FILE *file, const setup *bench, const tally *rows, size_t count);

#endif
