#include "oracle.h"

#include "client/secret.h"
#include "server/handles.h"

#include <stdio.h>

typedef struct oracle {
    tfx_backend backend; /* first, so that a device leads here */
    const tfx_backend *cpu;
    const tfhex_secret *secret;
    unsigned short generator[3];
    oracle_counts counts;
    bool waited; /* since the last level */
} oracle;

static oracle *oracle_of(const tfx_device *device) { return (oracle *)device->backend; }

static uint64_t phase_of(const uint64_t *row, const uint64_t *key, size_t dimension) {
    uint64_t phase = row[dimension];
    for (size_t i = 0; i < dimension; i++)
        phase -= row[i] & (0 - key[i]);
    return phase;
}

static tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const tfhex_secret *secret = oracle_of(queue->device)->secret;
    const size_t large = large_dimension(&secret->owner.params), n = secret->owner.params.lwe_dimension;
    assert_int_equal(role, TFX_FOR_LOOKUP);
    memset(out, 0, rows * (n + 1) * sizeof *out);
    for (size_t row = 0; row < rows; row++)
        out[row * (n + 1) + n] = phase_of(in + row * (large + 1), secret->large, large);
    return TFHEX_OK;
}

/* The blind rotation rounds. */
static tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                   tfx_rounding rounding) {
    if (out != in)
        memcpy(out, in, rows * (queue->device->params.lwe_dimension + 1) * sizeof *out);
    return TFHEX_OK;
}

/* Where a rotation lands: the phase without its noise, to half a value, and an error that is mostly an extreme one. */
static size_t position_of(oracle *self, const uint64_t *row) {
    const tfhex_params *params = &self->secret->owner.params;
    const uint64_t space = tfhex_params_space(params), draw = (uint64_t)nrand48(self->generator);
    const uint64_t phase = phase_of(row, self->secret->small, params->lwe_dimension);
    const size_t reach = params->polynomial_size / space / 2 - 1;
    const size_t error = draw >> 30 ? reach : draw / 2 % (reach + 1);
    return torus_round(phase, torus_delta(space) / 2) / switch_unit(params) + (draw % 2 ? error : 0 - error);
}

/* The table's mask is turned too, so an encrypted table gives a true result. */
static void read_table(tfx_rotation rotation, size_t power, size_t size, size_t dimension) {
    if (!rotation.samples)
        for (size_t i = 0; i < dimension + size; i++)
            rotation.out[i] = rotated_coefficient(rotation.table + (i & ~(size - 1)), size, 0 - power, i & (size - 1));
    uint64_t masked = 0;
    for (size_t i = 0; i < dimension; i++)
        masked |= rotation.table[i];
    for (size_t sample = 0; sample < rotation.samples; sample++) {
        uint64_t *out = rotation.out + sample * (dimension + 1);
        memset(out, 0, dimension * sizeof *out);
        for (size_t i = masked ? 0 : dimension; i <= dimension; i++)
            out[i] = sample_extract_word(rotation.table, size, dimension, power + sample * rotation.stride, i);
    }
}

static tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                 size_t rows) {
    oracle *self = oracle_of(queue->device);
    const tfhex_params *params = &queue->device->params;
    for (size_t row = 0; row < rows; row++) {
        const tfx_rotation rotation = rotations[row];
        assert_true(!rotation.samples || (rotation.samples - 1) * rotation.stride < params->polynomial_size);
        read_table(rotation, position_of(self, switched + row * (params->lwe_dimension + 1)) + rotation.shift,
                   params->polynomial_size, large_dimension(params));
    }
    self->counts.stalls += self->counts.levels > 0 && self->waited;
    self->counts.levels++;
    self->counts.bootstraps += rows;
    self->counts.widest = rows > self->counts.widest ? rows : self->counts.widest;
    self->waited = false;
    return TFHEX_OK;
}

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
static tfhex_context *open_without_key(const tfx_owner *owner, const char *options) {
    char all[TFX_MESSAGE_SIZE];
    (void)snprintf(all, sizeof all, "threads=1 %s", options);
    tfx_owner shortened = *owner;
    shortened.params.lwe_dimension = shortened.params.grouping;
    tfhex_evalkey *key = NULL;
    tfhex_context *context = NULL;
    OK(tfx_evalkey_new(&key, &shortened));
    OK(tfhex_context_new_with(&context, key, "cpu", all));
    tfhex_evalkey_free(key);
    context->owner = *owner;
    context->device->params = owner->params;
    return context;
}

party oracle_new(const char *set, const char *options) {
    party who = {.params = params_from(set)};
    who.secret = balanced_secret(who.params);
    who.space = tfhex_params_space(who.params);
    who.size = who.params->polynomial_size;
    who.context = open_without_key(&who.secret->owner, options);

    oracle *self = malloc(sizeof *self);
    if (!self)
        abort();
    const tfx_backend *cpu = who.context->device->backend;
    *self = (oracle){.backend = *cpu, .cpu = cpu, .secret = who.secret, .generator = {4, 5, 6}};
    self->backend.close = close_device;
    self->backend.allocate = allocate;
    self->backend.release = release;
    self->backend.store = store;
    self->backend.sync = sync_queue;
    self->backend.download = download_words;
    self->backend.keyswitch = keyswitch;
    self->backend.modulus_switch = modulus_switch;
    self->backend.blind_rotate = blind_rotate;
    who.context->device->backend = &self->backend;
    OK(tfhex_stream_new(&who.stream, who.context));
    return who;
}

oracle_counts oracle_count(const party *who) {
    oracle *self = oracle_of(who->context->device);
    const oracle_counts counts = self->counts;
    self->counts = (oracle_counts){0};
    return counts;
}
