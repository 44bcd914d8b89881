/* The CPU as a device: its memory, its queues and its prepared key. */
#include "core/memory.h"
#include "cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>

static void close_device(tfx_device *device) {
    tfx_cpu *cpu = (tfx_cpu *)device;
    tfx_buffer_release(device, &cpu->twiddles);
    tfx_buffer_release(device, &cpu->roots);
    for (size_t role = 0; role < TFX_ROLES; role++)
        tfx_buffer_release(device, &cpu->keyswitch_keys[role]);
    tfx_buffer_release(device, &cpu->bootstrap_key);
    free(cpu);
}

static tfhex_status allocate(tfx_device *device, void **memory, size_t bytes) {
    (void)device;
    *memory = tfx_allocate(bytes, 1);
    return *memory ? TFHEX_OK : TFHEX_ERROR_MEMORY;
}

static void release(tfx_device *device, void *memory) {
    (void)device;
    free(memory);
}

static tfhex_status store(tfx_device *device, void *to, const void *from, size_t bytes) {
    (void)device;
    memcpy(to, from, bytes);
    return TFHEX_OK;
}

static tfhex_status copy(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    return store(queue->device, to, from, bytes);
}

static tfhex_status queue_new(tfx_device *device, tfx_queue **queue, void *const *native) {
    REQUIRE(!native, TFHEX_ERROR_UNSUPPORTED,
            "this context is on the CPU, which cannot use a CUDA stream; open it on \"cuda\", or use tfhex_stream_new");
    TRY(ALLOCATE(*queue, 1));
    (*queue)->device = device;
    return TFHEX_OK;
}

static void trim(tfx_queue *queue) { tfx_buffer_release(queue->device, &queue->scratch); }

static void queue_free(tfx_queue *queue) {
    trim(queue);
    free(queue);
}

static tfhex_status sync_queue(tfx_queue *queue) {
    (void)queue;
    return TFHEX_OK;
}

static double lookup_cost(const tfx_device *device, size_t rows) { return (double)divide_up(rows, device->threads); }

static const tfx_backend backend = {
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .store = store,
    .queue_new = queue_new,
    .queue_free = queue_free,
    .trim = trim,
    .sync = sync_queue,
    .upload = copy,
    .download = copy,
    .copy = copy,
    .linear = tfx_cpu_linear,
    .keyswitch = tfx_cpu_keyswitch,
    .expand = tfx_cpu_expand,
    .pack = tfx_cpu_pack,
    .modulus_switch = tfx_cpu_modulus_switch,
    .blind_rotate = tfx_cpu_blind_rotate,
    .sample_extract = tfx_cpu_sample_extract,
    .products = tfx_cpu_products,
    .lookup_bytes = tfx_cpu_lookup_bytes,
    .lookup_cost = lookup_cost,
};

static void describe(tfx_cpu *cpu) {
    char line[256] = "", model[sizeof line] = "CPU";
    FILE *info = fopen("/proc/cpuinfo", "re");
    while (info && fgets(line, sizeof line, info) && sscanf(line, "model name : %255[^\n]", model) != 1) {
    }
    if (info)
        (void)fclose(info);
    (void)snprintf(cpu->base.hardware, sizeof cpu->base.hardware, "%s, %zu thread%s", model, cpu->base.threads,
                   cpu->base.threads == 1 ? "" : "s");
}

static tfhex_status prepare_keyswitch(tfx_cpu *cpu, const tfhex_evalkey *key, tfx_role role) {
    tfx_keyswitch *shape = &cpu->base.keyswitches[role];
    tfx_buffer *copied = &cpu->keyswitch_keys[role];
    const uint64_t *words = tfx_evalkey_keyswitch(shape, key, role);
    TRY(tfx_buffer_reserve(&cpu->base, copied, keyswitch_digits(*shape), shape->width * sizeof *words));
    return words ? store(&cpu->base, copied->data, words, copied->bytes) : TFHEX_OK;
}

static tfhex_status prepare(tfx_cpu *cpu, const tfhex_evalkey *key) {
    const tfhex_params *params = &cpu->base.params;
    TRY(tfx_buffer_reserve(&cpu->base, &cpu->twiddles, fft_twiddle_count(params->polynomial_size), sizeof(double)));
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        TRY(prepare_keyswitch(cpu, key, role));
    TRY(tfx_buffer_reserve(&cpu->base, &cpu->bootstrap_key, bootstrap_key_ggsws(params),
                           product_key_doubles(cpu->base.shape) * sizeof(double)));
    cpu->fft = tfx_fft_plan(cpu->twiddles.data, params->polynomial_size);
    if (params->grouping > 1) {
        TRY(tfx_buffer_reserve(&cpu->base, &cpu->roots, fft_root_count(params->polynomial_size), sizeof(double)));
        tfx_fft_roots(cpu->roots.data, params->polynomial_size);
    }
    tfx_prepare_polys(cpu->base.threads, cpu->fft, cpu->base.shape.limbs, cpu->bootstrap_key.data, key->bootstrap,
                      bootstrap_key_ggsws(params) * product_key_polys(cpu->base.shape));
    return TFHEX_OK;
}

tfhex_status tfx_cpu_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options) {
    const bool exact = options->engine == TFX_ENGINE_EXACT;
    tfx_cpu *cpu = NULL;
    TRY(ALLOCATE(cpu, 1));
    cpu->base = (tfx_device){.backend = &backend,
                             .params = key->owner.params,
                             .engine = exact ? TFX_ENGINE_EXACT : TFX_ENGINE_CPU,
                             .name = "cpu"};
    cpu->base.threads = cpu->base.wave = options->threads;
    cpu->base.cap = options->cap;
    cpu->base.first = options->first;
    cpu->base.shape = external_product_shape(&key->owner.params, exact);
    describe(cpu);
    const tfhex_status status = prepare(cpu, key);
    if (status == TFHEX_OK)
        *device = &cpu->base;
    else
        close_device(&cpu->base);
    return status;
}
