/* The operations made of gadget products. Each thread works on whole rows, in its own share of the scratch space. */
#include "cpu/cpu.h"

typedef struct rotation_job {
    const tfx_cpu *cpu;
    const tfx_rotation *rotations;
    const uint64_t *switched;
    uint64_t *accumulators;
    double *scratch;
} rotation_job;

/* `words` are the step's own, of the row's mask. */
static void rotate_step(const tfx_cpu *cpu, uint64_t *accumulator, const uint64_t *words, const double *keys,
                        double *scratch) {
    const tfhex_params *params = &cpu->base.params;
    const uint64_t unit = switch_unit(params);
    if (params->grouping > 1) {
        size_t powers[1 << TFX_MAX_GROUPING];
        for (unsigned pattern = 0; pattern < step_ggsws(params); pattern++)
            powers[pattern] = group_word(words, params->grouping, pattern, unit) / unit;
        tfx_bundle_product(cpu->fft, cpu->roots.data, cpu->base.shape, accumulator, powers, keys, step_ggsws(params),
                           scratch);
    } else if (*words / unit != 0) {
        tfx_gadget_product(cpu->fft, cpu->base.shape, accumulator, accumulator, *words / unit, accumulator, keys,
                           scratch);
    }
}

static void rotate_row(const void *shared, size_t row, size_t worker) {
    const rotation_job *job = shared;
    const tfx_cpu *cpu = job->cpu;
    const tfhex_params *params = &cpu->base.params;
    const size_t n = params->lwe_dimension, size = cpu->base.shape.size, width = cpu->base.shape.polys * size;
    const uint64_t unit = switch_unit(params), *lwe = job->switched + row * (n + 1);
    const tfx_rotation rotation = job->rotations[row];
    uint64_t *accumulator = job->accumulators + worker * width;
    double *scratch = job->scratch + worker * product_work_doubles(cpu->base.shape);

    const size_t start = 0 - (lwe[n] / unit + rotation.shift);
    for (size_t first = 0; first < width; first += size)
        for (size_t j = 0; j < size; j++)
            accumulator[first + j] = rotated_coefficient(rotation.table + first, size, start, j);
    const double *key = cpu->bootstrap_key.data;
    for (size_t i = 0; i < n; i += params->grouping, key += step_ggsws(params) * product_key_doubles(cpu->base.shape))
        rotate_step(cpu, accumulator, lwe + i, key, scratch);
    for (size_t i = 0; i < rotation_output_words(rotation, size, width - size); i++)
        rotation.out[i] = rotation_output_word(rotation, accumulator, size, width - size, i);
}

/* Threads for `count` items, if each takes `bytes` of the room. */
static size_t threads_within(const tfx_device *device, size_t count, size_t bytes, size_t room) {
    size_t threads = smaller(device->threads, count);
    while (threads > 1 && threads * bytes > room)
        threads--;
    return threads;
}

static size_t rotation_bytes(tfx_product_shape shape) {
    return product_work_doubles(shape) * sizeof(double) + shape.polys * shape.size * sizeof(uint64_t);
}

size_t tfx_cpu_lookup_bytes(tfx_device *device, size_t rows, size_t room) {
    const size_t bytes = rotation_bytes(device->shape);
    return threads_within(device, rows, bytes, room) * bytes;
}

tfhex_status tfx_cpu_blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                  size_t rows) {
    const tfx_product_shape shape = queue->device->shape;
    const size_t threads = threads_within(queue->device, rows, rotation_bytes(shape), tfx_queue_room(queue));
    TRY(tfx_buffer_reserve(queue->device, &queue->scratch, threads, rotation_bytes(shape)));
    double *doubles = queue->scratch.data;
    void *accumulators = doubles + threads * product_work_doubles(shape);
    tfx_parallel_for(threads, rows, rotate_row,
                     &(rotation_job){cpu_of(queue), rotations, switched, accumulators, doubles});
    return TFHEX_OK;
}

typedef struct product_job {
    const tfx_products *products;
    tfx_fft fft;
    const double *common_key; /* null unless one key serves every item */
    double *scratch;          /* for each thread, a key and a product's scratch space */
} product_job;

static void multiply_item(const void *shared, size_t item, size_t worker) {
    const product_job *job = shared;
    const tfx_products *p = job->products;
    const size_t first = item * p->shape.polys * p->shape.size, key_polys = product_key_polys(p->shape);
    double *key = job->scratch + worker * product_work_doubles(p->shape),
           *scratch = key + product_key_doubles(p->shape);
    if (!job->common_key)
        tfx_limbs_forward(job->fft, p->shape.limbs, key, p->keys + item / p->share * key_polys * p->shape.size,
                          key_polys);
    tfx_gadget_product(job->fft, p->shape, p->out + first, p->in + first, 0, p->base ? p->base + first : NULL,
                       job->common_key ? job->common_key : key, scratch);
}

tfhex_status tfx_cpu_products(tfx_queue *queue, const tfx_products *job) {
    const tfx_cpu *cpu = cpu_of(queue);
    const tfx_product_shape shape = job->shape;
    const size_t twiddle_count = fft_twiddle_count(shape.size), room = tfx_queue_room(queue);
    const size_t threads = threads_within(queue->device, job->count, product_work_doubles(shape) * sizeof(double),
                                          room - smaller(room, twiddle_count * sizeof(double)));
    TRY(tfx_buffer_reserve(queue->device, &queue->scratch, twiddle_count + threads * product_work_doubles(shape),
                           sizeof(double)));
    double *twiddles = queue->scratch.data, *scratch = twiddles + twiddle_count;
    const tfx_fft fft = shape.size == cpu->fft.size ? cpu->fft : tfx_fft_plan(twiddles, shape.size);
    const bool common = job->share == job->count;
    if (common)
        tfx_prepare_polys(threads, fft, shape.limbs, scratch, job->keys, product_key_polys(shape));
    tfx_parallel_for(threads, job->count, multiply_item, &(product_job){job, fft, common ? scratch : NULL, scratch});
    return TFHEX_OK;
}
