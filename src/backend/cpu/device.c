/* The CPU as a device: its memory, its queues and its prepared key. */
#include "backend/cpu/cpu.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void close_device(tfx_device *device) {
    tfx_cpu *cpu = (tfx_cpu *)device;
    tfx_buffer_release(device, &cpu->tables);
    for (size_t role = 0; role < TFX_ROLES; role++)
        tfx_buffer_release(device, &cpu->keyswitch_keys[role]);
    tfx_buffer_release(device, &cpu->bootstrap_key);
    tfx_buffer_release(device, &cpu->zero);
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

/*
 * In units of one row's arithmetic: the busiest thread's rows, plus the reading of the keys for each of its groups.
 * That takes about as long as half a row, or as two rows with a multi-bit key.
 */
static double lookup_cost(const tfx_device *device, size_t rows) {
    const double reading = device->params.grouping > 1 ? 2 : 0.5;
    return (double)divide_up(rows, device->threads) + reading * (double)divide_up(rows, device->wave);
}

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
    (void)snprintf(cpu->base.hardware, sizeof cpu->base.hardware, "%s, %s kernels, %zu thread%s", model, cpu->isa->name,
                   cpu->base.threads, cpu->base.threads == 1 ? "" : "s");
}

static tfhex_status prepare_keyswitch(tfx_cpu *cpu, const tfhex_evalkey *key, tfx_role role) {
    tfx_keyswitch *shape = &cpu->base.keyswitches[role];
    tfx_buffer *copied = &cpu->keyswitch_keys[role];
    const uint64_t *words = tfx_evalkey_keyswitch(shape, key, role);
    if (!words)
        return TFHEX_OK;
    const size_t rows = keyswitch_digits(*shape), stride = keyswitch_stride(*shape);
    TRY(tfx_buffer_reserve(&cpu->base, copied, rows * stride + TFX_LINE / sizeof *words, sizeof *words));
    for (size_t row = 0; row < rows; row++)
        keyswitch_keep_row(*shape, (uint64_t *)aligned(copied->data) + row * stride, words + row * shape->width);
    return TFHEX_OK;
}

/*
 * Keeps an encryption of zero for rotate.c to add to tables: the last GGSW's row for the body and the lowest gadget
 * level. Its phase is at most the gadget's least weight, in one coefficient.
 */
static tfhex_status keep_zero(tfx_cpu *cpu, const tfhex_evalkey *key) {
    const tfx_product_shape shape = cpu->base.shape;
    const size_t width = shape.polys * shape.size, ggsw = bootstrap_key_ggsws(&cpu->base.params) - 1;
    TRY(tfx_buffer_reserve(&cpu->base, &cpu->zero, width, sizeof(uint64_t)));
    memcpy(cpu->zero.data, key->keys[TFX_FOR_BOOTSTRAP].words + (ggsw * product_terms(shape) + shape.polys - 1) * width,
           cpu->zero.bytes);
    return TFHEX_OK;
}

typedef struct key_job {
    const tfx_cpu *cpu;
    const uint64_t *words;
    double *work; /* a spectrum for each thread */
} key_job;

static void prepare_step(const void *shared, size_t index, size_t worker) {
    const key_job *job = shared;
    const tfx_step step = bootstrap_step(job->cpu);
    const size_t ggsws = index * step.ggsws, size = step.shape.size;
    double *keys = aligned(job->cpu->bootstrap_key.data);
    step.transform->isa->prepare(&step, keys + ggsws * product_key_doubles(step.shape),
                                 job->words + ggsws * product_key_polys(step.shape) * size, job->work + worker * size);
}

static tfhex_status prepare(tfx_cpu *cpu, const tfhex_evalkey *key) {
    const tfhex_params *params = &cpu->base.params;
    const size_t size = params->polynomial_size, spare = TFX_LINE / sizeof(double);
    const size_t key_doubles = size_product(bootstrap_key_ggsws(params), product_key_doubles(cpu->base.shape));
    TRY(tfx_buffer_reserve(&cpu->base, &cpu->tables, tfx_transform_doubles(size) + spare, sizeof(double)));
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        TRY(prepare_keyswitch(cpu, key, role));
    if (cpu->base.engine != TFX_ENGINE_EXACT)
        TRY(keep_zero(cpu, key));
    TRY(tfx_buffer_reserve(&cpu->base, &cpu->bootstrap_key, size_sum(key_doubles, spare), sizeof(double)));
    cpu->transform = tfx_transform_make(aligned(cpu->tables.data), tfx_isa_for_size(cpu->isa, size), size);

    const size_t threads = smaller(cpu->base.threads, rotation_steps(params));
    double *work = NULL;
    TRY(ALLOCATE(work, threads * size + spare));
    tfx_parallel_for(threads, rotation_steps(params), prepare_step,
                     &(key_job){cpu, key->keys[TFX_FOR_BOOTSTRAP].words, aligned(work)});
    free(work);
    return TFHEX_OK;
}

/*
 * The engine `cpu` rounds differently with each instruction set, and with each compiler's choice of fused
 * multiply-adds. Only `exact` gives the same bytes on every processor, so a reproducible context gets that.
 */
tfhex_status tfx_cpu_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options) {
    const bool exact = options->engine == TFX_ENGINE_EXACT || options->reproducible;
    const tfx_isa *isa = NULL;
    TRY(tfx_isa_choose(&isa, options->kernels));
    tfx_cpu *cpu = NULL;
    TRY(ALLOCATE(cpu, 1));
    cpu->base = (tfx_device){.backend = &backend,
                             .params = key->owner.params,
                             .engine = exact ? TFX_ENGINE_EXACT : TFX_ENGINE_CPU,
                             .name = "cpu"};
    cpu->isa = isa;
    cpu->base.threads = options->threads;
    cpu->base.reproducible = options->reproducible;
    cpu->base.cap = options->cap;
    cpu->base.first = options->first;
    cpu->base.shape = step_shape(&key->owner.params, exact, false);
    cpu->base.wave = options->threads * tfx_cpu_group_rows(&cpu->base);
    describe(cpu);
    const tfhex_status status = prepare(cpu, key);
    if (status == TFHEX_OK)
        *device = &cpu->base;
    else
        close_device(&cpu->base);
    return status;
}
