/*
 * The cryptography of LWE and GLWE rows:
 *
 *     encryption   body  = mask * key + plaintext + noise
 *     phase        phase = body - mask * key
 *
 * For LWE the product is a dot product. For GLWE it is a sum of k negacyclic products, taken through the FFT in exact
 * limbs (math/limbs.h), so that it adds no error and gives the same bytes on every processor.
 *
 * Row r's mask and noise are stream r of two independent seeds. The first may be published in place of the masks, and
 * the second is wiped. No word depends on the number of threads, and no branch or address on the key or the plaintext.
 */
#include "client/secret.h"

#include "base/parallel.h"

#include <sodium.h>
#include <stdlib.h>

/* Below this many words a thread, starting it costs more than it saves. */
enum { WORDS_A_THREAD = 1 << 16 };

typedef struct row_job {
    const tfhex_secret *secret;
    tfhex_kind kind;
    size_t width, values; /* the words of a row, and those of its body */
    size_t threads;
    uint64_t *out;
    const uint64_t *in;
    uint64_t *masks; /* if `out` has only bodies, a mask for each thread; otherwise null */
    /* These three are guarded. The last two have a part for each thread. */
    tfx_seed *seeds; /* for masks, then for noise */
    uint64_t *random;
    double *spectra;
} row_job;

/* A thread's scratch space: the spectra of a product and of a mask polynomial, in limbs. */
static size_t spectra_doubles(const row_job *job) { return 2 * job->values * job->secret->limbs.count; }

static void job_free(row_job *job) {
    tfx_guarded_free(job->seeds);
    tfx_guarded_free(job->random);
    tfx_guarded_free(job->spectra);
    free(job->masks);
}

static tfhex_status job_new(row_job *job, const tfhex_secret *secret, tfhex_kind kind, size_t rows) {
    const tfhex_params *params = &secret->owner.params;
    *job = (row_job){.secret = secret,
                     .kind = kind,
                     .width = tfhex_params_row_words(params, kind),
                     .values = row_values(params, kind)};
    job->threads = smaller(tfx_core_count(), 1 + rows * job->width / WORDS_A_THREAD);
    if (ALLOCATE_GUARDED(job->seeds, 2) ||
        ALLOCATE_GUARDED(job->random, job->threads * job->values * TFX_WORDS_A_SAMPLE) ||
        ALLOCATE_GUARDED(job->spectra, job->threads * spectra_doubles(job))) {
        job_free(job);
        return TFHEX_ERROR_MEMORY;
    }
    return TFHEX_OK;
}

static void add_glwe_product(const tfhex_secret *secret, uint64_t *sum, const uint64_t *mask, double *scratch) {
    const tfx_limbs limbs = secret->limbs;
    const size_t size = secret->fft.size;
    double *product = scratch, *factor = scratch + limbs.count * size;
    memset(product, 0, limbs.count * size * sizeof *product);
    for (size_t first = 0; first < large_dimension(&secret->owner.params); first += size) {
        tfx_limbs_forward(secret->fft, limbs, factor, mask + first, 1);
        for (size_t limb = 0; limb < limbs.count; limb++)
            tfx_fft_multiply_add(secret->fft, product + limb * size, factor + limb * size, secret->spectra + first);
    }
    for (unsigned limb = 0; limb < limbs.count; limb++)
        tfx_limb_inverse_add(secret->fft, limbs, sum, product + limb * size, limb);
}

/* The product as a blind rotation takes it, rounded once a step. That changes only a grouped switch's masks. */
static uint64_t switched_product(const tfhex_secret *secret, const uint64_t *mask) {
    const tfhex_params *params = &secret->owner.params;
    uint64_t product = 0;
    for (size_t first = 0; first < params->lwe_dimension; first += params->grouping) {
        uint64_t sum = 0;
        for (size_t i = first; i < first + params->grouping; i++)
            sum += mask[i] * secret->small[i];
        product += torus_round(sum, switch_unit(params));
    }
    return product;
}

/* sum += mask * key */
static void add_key_product(const row_job *job, uint64_t *sum, const uint64_t *mask, size_t worker) {
    if (job->kind == TFHEX_GLWE) {
        add_glwe_product(job->secret, sum, mask, job->spectra + worker * spectra_doubles(job));
        return;
    }
    if (job->kind == TFHEX_LWE_SWITCHED) {
        *sum += switched_product(job->secret, mask);
        return;
    }
    const uint64_t *key = job->kind == TFHEX_LWE ? job->secret->large : job->secret->small;
    uint64_t product = 0;
    for (size_t i = 0; i < job->width - 1; i++)
        product += mask[i] * key[i];
    *sum += product;
}

static void encrypt_row(const void *shared, size_t row, size_t worker) {
    const row_job *job = shared;
    const tfhex_params *params = &job->secret->owner.params;
    uint64_t *mask = job->masks ? job->masks + worker * job->width : job->out + row * job->width;
    uint64_t *body = job->masks ? job->out + row * job->values : mask + job->width - job->values;
    tfx_random_words(mask, job->width - job->values, &job->seeds[0], row);
    add_key_product(job, body, mask, worker);
    tfx_add_noise(body, job->values, job->kind == TFHEX_LWE_SMALL ? params->lwe_noise : params->glwe_noise,
                  &job->seeds[1], row, job->random + worker * job->values * TFX_WORDS_A_SAMPLE);
}

/*
 * Two rows with one mask and one noise give away the difference of their plaintexts. So repeatable seeds are a hash of
 * everything that goes into the rows, plaintexts included: equal seeds can then only make equal rows.
 */
static void derive_seeds(const row_job *job, size_t rows) {
    const tfhex_secret *secret = job->secret;
    const uint64_t shape[] = {job->kind, rows};
    crypto_generichash_state state;
    tfx_derivation_begin(&state, secret->origin, "tfhex key rows v1", &secret->owner.params);
    crypto_generichash_update(&state, (const uint8_t *)secret->large,
                              key_bits(&secret->owner.params) * sizeof(uint64_t));
    crypto_generichash_update(&state, (const uint8_t *)shape, sizeof shape);
    for (size_t row = 1; row <= rows; row++)
        crypto_generichash_update(&state, (const uint8_t *)(job->out + row * job->width - job->values),
                                  job->values * sizeof(uint64_t));
    tfx_derivation_end(&state, job->seeds);
}

/* Seeds and encrypts the rows, and frees the job. */
static void run_encryption(row_job *job, uint64_t *out, size_t rows, tfx_masks *masks, bool repeatable) {
    job->out = out;
    if (repeatable) {
        derive_seeds(job, rows);
    } else {
        tfx_seed_draw(&job->seeds[0]);
        tfx_seed_draw(&job->seeds[1]);
    }
    *masks = (tfx_masks){true, job->seeds[0]};
    tfx_parallel_for(job->threads, rows, encrypt_row, job);
    job_free(job);
}

static tfhex_status encrypt_rows(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows,
                                 tfx_masks *masks, bool repeatable) {
    row_job job;
    if (job_new(&job, secret, kind, rows) != TFHEX_OK) {
        sodium_memzero(words, rows * job.width * sizeof *words);
        return TFHEX_ERROR_MEMORY;
    }
    run_encryption(&job, words, rows, masks, repeatable);
    return TFHEX_OK;
}

tfhex_status tfx_encrypt_bodies(const tfhex_secret *secret, tfhex_kind kind, uint64_t *bodies, size_t rows,
                                tfx_masks *masks) {
    row_job job;
    TRY(job_new(&job, secret, kind, rows));
    if (ALLOCATE(job.masks, job.threads * job.width) != TFHEX_OK) {
        job_free(&job);
        return TFHEX_ERROR_MEMORY;
    }
    run_encryption(&job, bodies, rows, masks, false);
    return TFHEX_OK;
}

tfhex_status tfx_encrypt_in_place(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows,
                                  tfx_masks *masks) {
    return encrypt_rows(secret, kind, words, rows, masks, false);
}

tfhex_status tfx_encrypt_key_rows(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows,
                                  tfx_masks *masks) {
    return encrypt_rows(secret, kind, words, rows, masks, secret->origin != NULL);
}

/* In slot t, GLWE row r < k holds -value * weight_t * key_r, and row k holds the constant value * weight_t. */
size_t tfx_encode_ggsw(const tfhex_secret *secret, tfx_gadget gadget, uint64_t *words, const uint64_t *values,
                       size_t count) {
    const tfhex_params *params = &secret->owner.params;
    const size_t size = params->polynomial_size, dimension = large_dimension(params);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        for (unsigned slot = 0; slot < gadget.levels; slot++) {
            const uint64_t weighted = values[i] * gadget_weight(gadget, slot);
            for (size_t first = 0; first < dimension; first += size, rows++)
                for (size_t j = 0; j < size; j++)
                    words[rows * (dimension + size) + dimension + j] = (0 - weighted) * secret->large[first + j];
            words[rows++ * (dimension + size) + dimension] = weighted;
        }
    return rows;
}

static void phase_row(const void *shared, size_t row, size_t worker) {
    const row_job *job = shared;
    const uint64_t *mask = job->in + row * job->width, *body = mask + job->width - job->values;
    uint64_t *phase = job->out + row * job->values;
    memset(phase, 0, job->values * sizeof *phase);
    add_key_product(job, phase, mask, worker);
    for (size_t j = 0; j < job->values; j++)
        phase[j] = body[j] - phase[j];
}

tfhex_status tfx_phases(const tfhex_secret *secret, tfhex_kind kind, uint64_t *phases, const uint64_t *words,
                        size_t rows) {
    row_job job;
    TRY(job_new(&job, secret, kind, rows));
    job.out = phases;
    job.in = words;
    tfx_parallel_for(job.threads, rows, phase_row, &job);
    job_free(&job);
    return TFHEX_OK;
}
