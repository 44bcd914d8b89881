/* The helpers that support.h describes. */
#include "support.h"

#include "client/secret.h"
#include "runtime/call.h"

#include <sodium.h>
#include <stdio.h>

const test_engine *engine;
party us;

void expect_status(tfhex_status got, tfhex_status wanted, const char *words, const char *file, int line) {
    if (got == wanted && (got == TFHEX_OK || strstr(tfhex_last_error(), words)))
        return;
    print_error("%s:%d: wanted status %d \"%s\", got %d \"%s\"\n", file, line, (int)wanted, words, (int)got,
                got == TFHEX_OK ? "" : tfhex_last_error());
    _fail(file, line);
    abort();
}

int skipped(const char *reason) {
    printf("skipped: %s\n", reason);
    return SKIPPED;
}

/* An item in the list of what end_test frees. One of its other pointers is set. */
typedef struct kept {
    struct kept *next;
    void *memory;
    tfhex_ciphertext *ciphertext;
    tfhex_batch *batch;
    tfhex_table *table;
    tfhex_graph *graph;
    tfhex_program *program;
} kept;

static kept *everything;

static void keep(kept item) {
    item.next = everything;
    everything = malloc(sizeof item);
    if (!everything)
        abort();
    *everything = item;
}

void *scratch(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    keep((kept){.memory = memory});
    return memory;
}

tfhex_ciphertext *keep_ciphertext(tfhex_ciphertext *ciphertext) {
    keep((kept){.ciphertext = ciphertext});
    return ciphertext;
}

tfhex_batch *keep_batch(tfhex_batch *batch) {
    keep((kept){.batch = batch});
    return batch;
}

tfhex_table *keep_table(tfhex_table *table) {
    keep((kept){.table = table});
    return table;
}

tfhex_graph *keep_graph(tfhex_graph *graph) {
    keep((kept){.graph = graph});
    return graph;
}

tfhex_program *keep_program(tfhex_program *program) {
    keep((kept){.program = program});
    return program;
}

int end_test(void **state) {
    (void)state;
    while (everything) {
        kept *item = everything;
        everything = item->next;
        free(item->memory);
        tfhex_graph_free(item->graph);
        tfhex_program_free(item->program);
        tfhex_ciphertext_free(item->ciphertext);
        tfhex_batch_free(item->batch);
        tfhex_table_free(item->table);
        free(item);
    }
    return 0;
}

static unsigned short generator[3] = {1, 2, 3};

/* The seed is hashed, since neighbouring seeds would start jrand48 on similar numbers. */
void seed_test_data(uint64_t seed) {
    crypto_shorthash((uint8_t *)&seed, (const uint8_t *)&(uint64_t){seed}, sizeof seed,
                     (uint8_t[crypto_shorthash_KEYBYTES]){0});
    memcpy(generator, &seed, sizeof generator);
}

uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    char *end = NULL;
    const uint64_t value = text ? strtoull(text, &end, 10) : usual;
    if (text && (*text < '0' || *text > '9' || *end))
        fail_msg("%s is \"%s\", not a whole number", name, text);
    return value;
}

uint64_t random_word(void) {
    const uint64_t high = (uint32_t)jrand48(generator);
    return high << 32 | (uint32_t)jrand48(generator);
}

uint64_t random_below(uint64_t limit) { return (random_word() >> 16) % limit; }

size_t random_width(size_t widest) { return (size_t)pow((double)widest + 1, (double)(random_word() >> 32) * 0x1p-32); }

uint64_t *random_words(size_t count) {
    uint64_t *words = scratch(count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = random_word();
    return words;
}

uint64_t *random_values(size_t count, uint64_t below) {
    uint64_t *values = scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_below(below);
    return values;
}

static uint32_t fixed_number(void) { return (uint32_t)random_word(); }

static void fixed_bytes(void *const bytes, const size_t count) {
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(random_word() >> 56);
}

void fix_randomness(void) {
    static randombytes_implementation fixed = {.random = fixed_number, .buf = fixed_bytes};
    randombytes_set_implementation(&fixed);
}

void schoolbook_add(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size && a[i] != 0; j++)
            if (i + j < size)
                out[i + j] += a[i] * b[j];
            else
                out[i + j - size] -= a[i] * b[j];
}

tfhex_params *params_from(const char *set) {
    tfhex_params *params = NULL;
    OK(strchr(set, '=') ? tfhex_params_parse(&params, set, strlen(set)) : tfhex_params_find(&params, set));
    return params;
}

const char *multi_bit_set(unsigned grouping, unsigned steps, unsigned size) {
    enum { BYTES = 400 };
    char *text = scratch(BYTES, 1);
    (void)snprintf(text, BYTES,
                   "name = %u groups of %u\ninsecure = yes\ngrouping = %u\nlwe_dimension = %u\nglwe_dimension = 1\n"
                   "polynomial_size = %u\nlwe_noise = tuniform 30\nglwe_noise = tuniform 17\npbs_base_log = %u\n"
                   "pbs_level = 1\nks_base_log = 4\nks_level = 4\nmessage_modulus = 4\ncarry_modulus = %u",
                   steps, grouping, grouping, steps * grouping, size, 24 - (grouping + 1) / 2, size < 2048 ? 1U : 4U);
    return text;
}

bool at_full_size(void) { return engine->gpu || getenv("TFHEX_TEST_LARGE"); }

tfhex_secret *balanced_secret(const tfhex_params *params) {
    const size_t count = large_dimension(params) + params->lwe_dimension;
    uint64_t *bits = random_values(count, 2);
    for (size_t i = 1; i < count; i += 2)
        bits[i] = !bits[i - 1];
    const unsigned grouping = params->grouping;
    for (unsigned i = 0; grouping > 1 && i < params->lwe_dimension; i++) { /* a pattern, then its complement */
        const unsigned step = i / grouping, pattern = (5 * (step / 2) + 1) % (1U << (grouping - 1));
        bits[large_dimension(params) + i] = pattern_bit(grouping, pattern, i % grouping) ^ step % 2;
    }
    tfhex_secret *secret = NULL;
    OK(tfx_secret_from_bits(&secret, params, bits));
    return secret;
}

static double cost_by_rows(const tfx_device *device, size_t rows) { return (double)rows; }

void split_eagerly(tfhex_context *context) {
    static tfx_backend eager[2]; /* the CPU's, and a GPU's */
    for (size_t i = 0; context->list.count > 1 && i < context->list.count; i++) {
        tfx_device *device = context->list.at[i].device;
        tfx_backend *backend = &eager[device->backend->event_new != NULL];
        *backend = *device->backend;
        backend->lookup_cost = cost_by_rows;
        device->backend = backend;
        device->wave = 2;
        context->list.at[i] = (tfx_member){device, 1, 1};
        context->list.by_speed[i] = i;
    }
}

void party_open(party *who, const char *device, const char *options) {
    who->space = tfhex_params_space(tfhex_evalkey_params(who->key));
    who->size = tfhex_params_polynomial_size(tfhex_evalkey_params(who->key));
    OK(tfhex_context_new_with(&who->context, who->key, device, options));
    if (engine->list)
        split_eagerly(who->context);
    OK(tfhex_stream_new(&who->stream, who->context));
}

tfhex_status open_status(const char *set, const char *device, const char *options) {
    party probe = {.params = params_from(set)};
    OK(tfx_evalkey_new(&probe.key, &(tfx_owner){.params = *probe.params}));
    const tfhex_status status = tfhex_context_new_with(&probe.context, probe.key, device, options);
    party_free(&probe);
    return status;
}

bool engine_takes_params(const tfhex_params *params) {
    const bool needs_clusters = engine->fused && (params->polynomial_size > 2048 || params->bootstrap.levels > 1);
    if (!needs_clusters ||
        open_status(SMALL_SET(1, 1, 1, 8192, 15, 2), engine->device, engine->options) != TFHEX_ERROR_UNSUPPORTED)
        return true;
    print_message("%s has no clusters here, and leaves a set of this shape to cufft\n", engine->name);
    return false;
}

bool engine_takes(const char *set) {
    tfhex_params *params = params_from(set);
    const bool takes = engine_takes_params(params);
    tfhex_params_free(params);
    return takes;
}

party party_new(const char *set) {
    party who = {.params = params_from(set)};
    who.secret = balanced_secret(who.params);
    OK(tfhex_evalkey_generate(&who.key, who.secret));
    party_open(&who, engine->device, engine->options);
    return who;
}

void party_close(party *who) {
    tfhex_context_free(who->context);
    tfhex_stream_free(who->stream);
}

void party_free(party *who) {
    tfhex_params_free(who->params);
    tfhex_secret_free(who->secret);
    tfhex_evalkey_free(who->key);
    party_close(who);
    *who = (party){0};
}

double figure(const tfhex_params *params, const char *name) {
    double value = 0;
    OK(tfhex_params_get(&value, params, name));
    return value;
}

tfhex_batch *empty(void) {
    tfhex_batch *batch = NULL;
    OK(tfhex_batch_new(us.stream, &batch, TFHEX_LWE, 0));
    return keep_batch(batch);
}

tfhex_batch *upload(const tfhex_ciphertext *ciphertext) {
    tfhex_batch *batch = NULL;
    OK(tfhex_batch_upload(us.stream, &batch, ciphertext));
    return keep_batch(batch);
}

tfhex_ciphertext *download(const tfhex_batch *batch) {
    tfhex_ciphertext *ciphertext = NULL;
    OK(tfhex_batch_download(us.stream, &ciphertext, batch));
    return keep_ciphertext(ciphertext);
}

tfhex_batch *encrypt(tfhex_kind kind, const uint64_t *values, size_t count, uint64_t max) {
    tfhex_ciphertext *ciphertext = NULL;
    OK(kind == TFHEX_GGSW ? tfhex_ggsw_encrypt(&ciphertext, us.secret, values, count, max)
                          : tfhex_encrypt(&ciphertext, us.secret, kind, us.space, values, count, max));
    return upload(keep_ciphertext(ciphertext));
}

tfhex_batch *encrypt_tables(const uint64_t *values, size_t count) {
    tfhex_ciphertext *ciphertext = NULL;
    OK(tfhex_table_encrypt(&ciphertext, us.secret, values, count, us.space - 1));
    return upload(keep_ciphertext(ciphertext));
}

tfhex_table *table_of(const uint64_t *values, size_t count) {
    tfhex_table *table = NULL;
    OK(tfhex_table_new(&table, us.context, values, count));
    return keep_table(table);
}

tfhex_bounds bounds_of(const tfhex_batch *batch, size_t row) {
    tfhex_bounds bounds;
    OK(tfhex_batch_bounds(&bounds, batch, row));
    return bounds;
}

uint64_t *words_of(const tfhex_batch *batch) {
    const size_t count = tfhex_batch_rows(batch) * tfhex_batch_row_words(batch);
    uint64_t *words = scratch(count, sizeof *words);
    OK(tfhex_batch_read(us.stream, words, count, batch));
    return words;
}

double noise_variance(const tfhex_batch *batch, const uint64_t *values, size_t count) {
    uint64_t *phases = scratch(count, sizeof *phases);
    OK(tfhex_decrypt_phases(phases, count, us.secret, download(batch)));
    const uint64_t delta = torus_delta(bounds_of(batch, 0).space);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow((double)(int64_t)(phases[i] - values[i] * delta) * 0x1p-64, 2);
    return sum / (double)count;
}

void expect_values(const tfhex_batch *batch, const uint64_t *values, size_t count, const char *file, int line) {
    uint64_t *decrypted = scratch(count, sizeof *decrypted);
    tfhex_ciphertext *ciphertext = NULL;
    expect_status(tfhex_batch_download(us.stream, &ciphertext, batch), TFHEX_OK, "", file, line);
    const tfhex_status status = (tfhex_batch_kind(batch) == TFHEX_GLWE ? tfhex_glwe_decrypt : tfhex_lwe_decrypt)(
        decrypted, count, us.secret, ciphertext);
    tfhex_ciphertext_free(ciphertext);
    expect_status(status, TFHEX_OK, "", file, line);
    for (size_t i = 0; i < count; i++)
        if (decrypted[i] != values[i]) {
            print_error("%s:%d: value %zu of %zu is %lld, not %lld\n", file, line, i, count, (long long)decrypted[i],
                        (long long)values[i]);
            _fail(file, line);
        }
}

uint64_t *applied(const uint64_t *entries, const uint64_t *values, size_t count) {
    uint64_t *results = scratch(count, sizeof *results);
    for (size_t i = 0; i < count; i++)
        results[i] = entries[values[i]];
    return results;
}
