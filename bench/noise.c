/* Takes fresh encryptions through the stages of a lookup, and adds up their errors after each. */
#include "noise.h"

#include <math.h>
#include <stdlib.h>

typedef struct sampler {
    const setup *bench;
    tally *seen;
    tfhex_table *table;
    tfhex_batch *rows;
    uint64_t *values, *phases;
} sampler;

static double variance_of(const tfhex_batch *rows) {
    tfhex_bounds bounds;
    must(tfhex_batch_bounds(&bounds, rows, 0));
    return bounds.noise * bounds.noise;
}

/*
 * Adds the errors of the sampler's rows to a stage's moments, less an `offset` that the stage adds on purpose. A wrong
 * lookup is counted apart, since its distance from the right answer is not a bootstrap's noise.
 */
static void record(const sampler *s, stage which, double offset) {
    const size_t count = tfhex_batch_rows(s->rows);
    const uint64_t delta = (UINT64_C(1) << 63) / s->seen->space;
    tfhex_ciphertext *ciphertext = NULL;
    must(tfhex_batch_download(s->bench->stream, &ciphertext, s->rows));
    must(tfhex_decrypt_phases(s->phases, count, s->bench->secret, ciphertext));
    tfhex_ciphertext_free(ciphertext);

    moments *errors = &s->seen->stages[which];
    errors->model = variance_of(s->rows);
    for (size_t i = 0; i < count; i++) {
        const uint64_t noise = s->phases[i] - s->values[i] * delta;
        if (which == BOOTSTRAPPED && is_wrong(noise, delta)) {
            s->seen->wrong++;
            continue;
        }
        const double error = (double)(int64_t)noise * 0x1p-64 - offset;
        errors->count++;
        errors->sum += error;
        errors->squares += pow(error, 2);
        errors->fourth_powers += pow(error, 4);
    }
}

/* Whether the set's switch is centred. The API shows that only by the noise bound that the switch gives. */
static bool switch_is_centred(const setup *bench) {
    double variances[2];
    for (size_t i = 0; i < 2; i++) {
        tfhex_batch *row = NULL;
        must(tfhex_batch_new(bench->stream, &row, TFHEX_LWE_SMALL, 1));
        must(tfhex_modulus_switch(bench->stream, row, row, i ? TFHEX_ROUNDING_CENTRED : TFHEX_ROUNDING_DEFAULT));
        variances[i] = variance_of(row);
        tfhex_batch_free(row);
    }
    return variances[0] == variances[1];
}

/*
 * The model is for the average key. A part of each variance follows the number of ones in a key of d bits, whose
 * relative variance is 1 / d; the keyswitch key's own noise adds as much again. A centred switch follows no weight.
 */
static void bound_key_spread(moments *stages, const tfhex_params *params, bool centred) {
    const double large = 1 / (double)(tfhex_params_row_words(params, TFHEX_LWE) - 1);
    const double small = 1 / (double)(tfhex_params_row_words(params, TFHEX_LWE_SMALL) - 1);
    stages[KEYSWITCHED].key_spread = 2 * large;
    stages[SWITCHED].key_spread = centred ? 2 * large : fmax(2 * large, small);
    stages[BOOTSTRAPPED].key_spread = large + small;
}

static void sample_batch(const sampler *s, size_t count, double switch_offset, bool bootstrap) {
    tfhex_stream *stream = s->bench->stream;
    const uint64_t space = s->seen->space;
    for (size_t i = 0; i < count; i++)
        s->values[i] = (s->seen->stages[ENCRYPTED].count + i) % space;
    tfhex_ciphertext *fresh = NULL;
    must(tfhex_lwe_encrypt(&fresh, s->bench->secret, s->values, count, space - 1));
    must(tfhex_batch_assign(stream, s->rows, fresh));
    tfhex_ciphertext_free(fresh);
    record(s, ENCRYPTED, 0);
    must(tfhex_keyswitch(stream, s->rows, s->rows));
    record(s, KEYSWITCHED, 0);
    must(tfhex_modulus_switch(stream, s->rows, s->rows, TFHEX_ROUNDING_DEFAULT));
    record(s, SWITCHED, switch_offset);
    if (!bootstrap)
        return;
    must(tfhex_bootstrap(stream, s->rows, s->rows, s->table));
    for (size_t i = 0; i < count; i++)
        s->values[i] = permuted(s->values[i], space);
    record(s, BOOTSTRAPPED, 0);
    s->seen->lookups += count;
}

void sample_noise(tally *seen, const setup *bench, size_t samples, size_t bootstraps) {
    const tfhex_params *params = tfhex_context_params(bench->context);
    sampler s = {.bench = bench, .seen = seen, .table = permutation_table(bench->context)};
    s.values = zeroed(seen->batch, sizeof *s.values);
    s.phases = zeroed(seen->batch, sizeof *s.phases);
    must(tfhex_batch_new(bench->stream, &s.rows, TFHEX_LWE, 0));
    seen->space = tfhex_params_space(params);
    seen->keys++;

    /* A centred switch moves down half a step, so that the body rounds at the very edges of a table's entries. */
    const bool centred = switch_is_centred(bench);
    const double step = centred ? 0.5 / (double)tfhex_params_polynomial_size(params) : 0;
    seen->stages[SWITCHED].harmless = step * step / 12;
    bound_key_spread(seen->stages, params, centred);

    for (size_t done = 0, count = 0; done < samples; done += count) {
        const size_t left = (done < bootstraps && bootstraps < samples ? bootstraps : samples) - done;
        count = left < seen->batch ? left : seen->batch;
        sample_batch(&s, count, -step / 2, done < bootstraps);
    }
    tfhex_batch_free(s.rows);
    tfhex_table_free(s.table);
    free(s.values);
    free(s.phases);
}
