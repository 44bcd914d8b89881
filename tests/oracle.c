/*
 * The oracle that oracle.h describes. It is the CPU's backend with the stages of a lookup replaced.
 *
 * Under a key of zeros a row's mask means nothing, so its first word carries the row's weight: the deviation of its
 * noise, in units of a lookup's. A lookup gives weight 1, and a sum of c_i x_i gives the sum of |c_i| weight(x_i).
 */
#include "oracle.h"

#include "client/secret.h"
#include "params/noise.h"
#include "runtime/call.h"

#include <stdio.h>

typedef struct oracle {
    tfx_backend backend; /* first, so that a device leads here */
    const tfx_backend *cpu;
    double lookup_variance, stage_variance; /* of a result, and of the keyswitch and modulus switch */
    unsigned short generator[3];
    oracle_counts counts;
    bool waited; /* whether the host has waited for the device since the last blind rotation */
} oracle;

static oracle *oracle_of(const tfx_device *device) { return (oracle *)device->backend; }

/* A row's first word is this plus its weight. The random mask of an encryption is all but never taken for one. */
static const uint64_t WEIGHED = UINT64_C(0x5ca1ab1e) << 32;

uint64_t oracle_weight(const uint64_t *row) { return row[0] - WEIGHED <= UINT32_MAX ? row[0] - WEIGHED : 0; }

static void sum_row(const tfx_linear *map, tfx_sum sum) {
    const tfx_addend *first = map->addends + sum.first, *end = map->addends + sum.end;
    double weight = 0;
    for (const tfx_addend *addend = first; addend < end; addend++)
        weight += fabs((double)(int64_t)addend->weight) * (double)oracle_weight(addend->source);
    const size_t body = map->body % map->width; /* a map with no body only moves rows, which go whole */
    for (size_t i = body; i < map->width; i++) {
        uint64_t word = sum.constant;
        for (const tfx_addend *addend = first; addend < end; addend++)
            word += addend->weight * addend->source[i];
        sum.out[i] = word;
    }
    if (body > 0)
        sum.out[0] = WEIGHED + (uint64_t)fmin(weight, UINT32_MAX);
}

static tfhex_status sum_bodies(tfx_queue *queue, const tfx_linear *map) {
    for (size_t row = 0; row < map->rows; row++)
        sum_row(map, map->sums[row]);
    return TFHEX_OK;
}

static tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const size_t large = large_dimension(&queue->device->params), n = queue->device->params.lwe_dimension;
    assert_int_equal(role, TFX_FOR_LOOKUP);
    for (size_t row = 0; row < rows; row++) {
        out[row * (n + 1)] = in[row * (large + 1)];
        out[row * (n + 1) + n] = in[row * (large + 1) + large];
    }
    return TFHEX_OK;
}

/* It only copies the rows, since position_of does the rounding. */
static tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                   tfx_rounding rounding) {
    if (out != in)
        memcpy(out, in, rows * (queue->device->params.lwe_dimension + 1) * sizeof *out);
    return TFHEX_OK;
}

/*
 * The power of X by which a row rotates its table: its phase, rounded to a multiple of half a value, plus an error of
 * either sign. Half of the errors are the largest that still reads the right entry, and the rest are uniform below it.
 */
static size_t position_of(oracle *self, const tfhex_params *params, const uint64_t *row) {
    const uint64_t space = tfhex_params_space(params), draw = (uint64_t)nrand48(self->generator);
    const uint64_t phase = row[params->lwe_dimension];
    const size_t reach = params->polynomial_size / space / 2 - 1;
    const size_t error = draw >> 30 ? reach : draw / 2 % (reach + 1);
    return torus_round(phase, torus_delta(space) / 2) / switch_unit(params) + (draw % 2 ? error : 0 - error);
}

static void read_table(tfx_rotation rotation, size_t power, size_t size, size_t dimension) {
    const uint64_t *body = rotation.table + dimension;
    for (size_t i = 0; !rotation.samples && i < size; i++)
        rotation.out[dimension + i] = rotated_coefficient(body, size, 0 - power, i);
    for (size_t i = 0; i < rotation.samples; i++) {
        rotation.out[i * (dimension + 1)] = WEIGHED + 1;
        rotation.out[i * (dimension + 1) + dimension] = rotated_coefficient(body, size, 0 - power, i * rotation.stride);
    }
}

/* A rotation's shift is the distance from a value to the edge of its entry, which the noise must not cross. */
static void check_noise(const oracle *self, const tfhex_params *params, const uint64_t *row, size_t shift) {
    const double weight = (double)oracle_weight(row), room = (double)shift / (2.0 * params->polynomial_size);
    const double deviation = sqrt(weight * weight * self->lookup_variance + self->stage_variance);
    if (shift && deviation * params->margin > room * (1 + 1e-9))
        fail_msg("a row of weight %g is too noisy for its lookup", weight);
}

static tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                 size_t rows) {
    oracle *self = oracle_of(queue->device);
    const tfhex_params *params = &queue->device->params;
    for (size_t row = 0; row < rows; row++) {
        const tfx_rotation rotation = rotations[row];
        assert_true(!rotation.samples || (rotation.samples - 1) * rotation.stride < params->polynomial_size);
        check_noise(self, params, switched + row * (params->lwe_dimension + 1), rotation.shift);
        read_table(rotation, position_of(self, params, switched + row * (params->lwe_dimension + 1)) + rotation.shift,
                   params->polynomial_size, large_dimension(params));
    }
    self->counts.stalls += self->counts.levels > 0 && self->waited;
    self->counts.levels++;
    self->counts.bootstraps += rows;
    self->counts.widest = rows > self->counts.widest ? rows : self->counts.widest;
    self->waited = false;
    return TFHEX_OK;
}

/* Notes a call at which a GPU would make the host wait, and returns the backend that does the work. */
static const tfx_backend *wait_for(const tfx_device *device) {
    oracle_of(device)->waited = true;
    return oracle_of(device)->cpu;
}

static tfhex_status allocate(tfx_device *device, void **memory, size_t bytes) {
    return wait_for(device)->allocate(device, memory, bytes);
}

static void release(tfx_device *device, void *memory) { wait_for(device)->release(device, memory); }

static tfhex_status store(tfx_device *device, void *to, const void *from, size_t bytes) {
    return wait_for(device)->store(device, to, from, bytes);
}

static tfhex_status sync_queue(tfx_queue *queue) { return wait_for(queue->device)->sync(queue); }

static tfhex_status download_words(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    return wait_for(queue->device)->download(queue, to, from, bytes);
}

static void close_device(tfx_device *device) {
    oracle *self = oracle_of(device);
    device->backend = self->cpu;
    free(self);
    device->backend->close(device);
}

/* Opens a key of zeros that has one step, which costs little to prepare, and then restores the set. */
static tfhex_context *open_without_key(const tfx_owner *owner, const char *devices, const char *options) {
    char all[TFX_MESSAGE_SIZE];
    (void)snprintf(all, sizeof all, "threads=1 %s", options);
    tfx_owner shortened = *owner;
    shortened.params.lwe_dimension = shortened.params.grouping;
    tfhex_evalkey *key = NULL;
    tfhex_context *context = NULL;
    OK(tfx_evalkey_new(&key, &shortened));
    OK(tfhex_context_new_with(&context, key, devices, all));
    tfhex_evalkey_free(key);
    context->owner = *owner;
    return context;
}

static void become_oracle(tfx_device *device, const tfhex_params *params) {
    oracle *self = malloc(sizeof *self);
    if (!self)
        abort();
    const tfx_backend *cpu = device->backend;
    *self = (oracle){.backend = *cpu,
                     .cpu = cpu,
                     .lookup_variance = tfx_bootstrap_variance(params),
                     .stage_variance = tfx_lookup_variance(params, 0),
                     .generator = {4, 5, 6}};
    self->backend.close = close_device;
    self->backend.allocate = allocate;
    self->backend.release = release;
    self->backend.store = store;
    self->backend.sync = sync_queue;
    self->backend.download = download_words;
    self->backend.linear = sum_bodies;
    self->backend.keyswitch = keyswitch;
    self->backend.modulus_switch = modulus_switch;
    self->backend.blind_rotate = blind_rotate;
    device->backend = &self->backend;
    device->params = *params;
}

static party open_oracle(tfhex_params *params, const char *devices, const char *options) {
    party who = {.params = params};
    OK(tfx_secret_from_bits(&who.secret, who.params, scratch(key_bits(who.params), sizeof(uint64_t))));
    memcpy(who.secret->owner.key_id, random_words(2), TFX_KEY_ID_SIZE); /* so that two oracles have two keys */
    who.space = tfhex_params_space(who.params);
    who.size = who.params->polynomial_size;
    who.context = open_without_key(&who.secret->owner, devices, options);
    split_eagerly(who.context);
    for (size_t i = 0; i < who.context->list.count; i++)
        become_oracle(who.context->list.at[i].device, params);
    OK(tfhex_stream_new(&who.stream, who.context));
    return who;
}

party oracle_new(const char *set, const char *options) { return open_oracle(params_from(set), "cpu", options); }

/* The margin is set so that the limit on a lookup's variance leaves room for the same weight. */
static party open_miniature(tfhex_params *params, double budget, const char *devices, const char *options) {
    const uint64_t space = tfhex_params_space(params);
    params->polynomial_size = (unsigned)larger(64, 4 * space);
    params->insecure = true;
    params->glwe_dimension = 1;
    params->lwe_dimension = params->grouping;
    params->margin *= sqrt(tfx_variance_limit(params, space) /
                           (tfx_lookup_variance(params, 0) + budget * budget * tfx_bootstrap_variance(params)));
    return open_oracle(params, devices, options);
}

party oracle_list(const char *set, const char *devices, const char *options) {
    tfhex_params *params = params_from(set);
    const double spare = tfx_variance_limit(params, tfhex_params_space(params)) - tfx_lookup_variance(params, 0);
    return open_miniature(params, sqrt(spare / tfx_bootstrap_variance(params)), devices, options);
}

party oracle_miniature(const char *set, const char *options) { return oracle_list(set, "cpu", options); }

party oracle_custom(unsigned message_modulus, unsigned carry_modulus, double budget, const char *options) {
    tfhex_params *params = params_from("4bit");
    params->message_modulus = message_modulus;
    params->carry_modulus = carry_modulus;
    (void)snprintf(params->name, sizeof params->name, "%ux%u-weight%g", message_modulus, carry_modulus, budget);
    return open_miniature(params, budget, "cpu", options);
}

oracle_counts oracle_count(const party *who) {
    oracle *self = oracle_of(who->context->device);
    oracle_counts counts = self->counts;
    self->counts = (oracle_counts){0};
    for (size_t i = 1; i < who->context->list.count; i++) {
        oracle *peer = oracle_of(who->context->list.at[i].device);
        counts.on_peers += peer->counts.bootstraps;
        peer->counts = (oracle_counts){0};
    }
    return counts;
}
