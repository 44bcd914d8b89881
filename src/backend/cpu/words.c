/*
 * The CPU's operations that need no FFT: linear maps, keyswitches, modulus switches, extraction, expansion and packing.
 * All are exact modulo 2^64, so every engine gives the same bytes.
 */
#include "backend/cpu/cpu.h"
#include "backend/map.h"
#include "math/modulus_switch.h"

static void sum_row(const void *job, size_t row, size_t worker) {
    (void)worker;
    tfx_linear_on_host(job, row);
}

tfhex_status tfx_cpu_linear(tfx_queue *queue, const tfx_linear *map) {
    tfx_parallel_for(threads_for(cpu_of(queue), map->rows * map->width), map->rows, sum_row, map);
    return TFHEX_OK;
}

typedef struct row_job {
    const tfx_cpu *cpu;
    uint64_t *out;
    const uint64_t *in;
    size_t rows;
    tfx_groups groups;          /* keyswitch */
    size_t samples;             /* extraction: those of a row */
    const size_t *coefficients; /* extraction */
    tfx_rounding rounding;      /* modulus switch */
    tfx_role role;              /* keyswitch */
    tfx_list list;              /* expansion and packing */
} row_job;

static void keyswitch_group(const void *shared, size_t group, size_t worker) {
    (void)worker;
    const row_job *job = shared;
    const tfx_keyswitch shape = job->cpu->base.keyswitches[job->role];
    const size_t first = group_start(job->groups, group), rows = group_start(job->groups, group + 1) - first;
    uint64_t *out = job->out + first * shape.width;
    const uint64_t *in = job->in + first * (shape.dimension + 1);
    job->cpu->isa->keyswitch(shape, out, in, rows, aligned(job->cpu->keyswitch_keys[job->role].data));
}

tfhex_status tfx_cpu_keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const tfx_cpu *cpu = cpu_of(queue);
    const tfx_groups groups = groups_of(rows, TFX_KEYSWITCH_ROWS, cpu->base.threads);
    tfx_parallel_for(groups.threads, groups.count, keyswitch_group,
                     &(row_job){.cpu = cpu, .out = out, .in = in, .groups = groups, .role = role});
    return TFHEX_OK;
}

static void expand_row(const void *shared, size_t row, size_t worker) {
    (void)worker;
    const row_job *job = shared;
    const size_t size = job->list.size, masks = list_mask_words(job->list, job->rows);
    for (size_t i = 0; i <= size; i++)
        job->out[row * (size + 1) + i] = compact_word(job->list, job->in, masks, row, i);
}

tfhex_status tfx_cpu_expand(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows) {
    tfx_parallel_for(threads_for(cpu_of(queue), rows * list.size), rows, expand_row,
                     &(row_job){.out = out, .in = in, .rows = rows, .list = list});
    return TFHEX_OK;
}

static void pack_poly(const void *shared, size_t poly, size_t worker) {
    (void)worker;
    const row_job *job = shared;
    const size_t size = job->list.size, masks = list_mask_words(job->list, job->rows);
    for (size_t i = poly * size; i < smaller((poly + 1) * size, masks + job->rows); i++)
        job->out[i] = packed_word(job->list, job->in, job->rows, masks, i);
}

tfhex_status tfx_cpu_pack(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows) {
    tfx_parallel_for(threads_for(cpu_of(queue), rows * list_dimension(list)),
                     divide_up(list_words(list, rows), list.size), pack_poly,
                     &(row_job){.out = out, .in = in, .rows = rows, .list = list});
    return TFHEX_OK;
}

static void switch_row(const void *shared, size_t row, size_t worker) {
    (void)worker;
    const row_job *job = shared;
    const size_t n = job->cpu->base.params.lwe_dimension, first = row * (n + 1);
    const uint64_t unit = switch_unit(&job->cpu->base.params);
    tfx_drift drift = {0};
    for (size_t i = first; i < first + n; i++)
        job->out[i] = switch_mask_word(job->in[i], unit, job->rounding, &drift);
    job->out[first + n] = switch_body(job->in[first + n], unit, job->rounding, drift);
}

tfhex_status tfx_cpu_modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                    tfx_rounding rounding) {
    const tfx_cpu *cpu = cpu_of(queue);
    tfx_parallel_for(threads_for(cpu, rows * cpu->base.params.lwe_dimension), rows, switch_row,
                     &(row_job){.cpu = cpu, .out = out, .in = in, .rounding = rounding});
    return TFHEX_OK;
}

static void extract_sample(const void *shared, size_t sample, size_t worker) {
    (void)worker;
    const row_job *job = shared;
    const size_t size = job->cpu->base.params.polynomial_size, dimension = large_dimension(&job->cpu->base.params);
    const uint64_t *glwe = job->in + sample / job->samples * (dimension + size);
    const size_t coefficient = job->coefficients[sample % job->samples];
    for (size_t i = 0; i <= dimension; i++)
        job->out[sample * (dimension + 1) + i] = sample_extract_word(glwe, size, dimension, coefficient, i);
}

tfhex_status tfx_cpu_sample_extract(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                    const size_t *coefficients, size_t count) {
    const tfx_cpu *cpu = cpu_of(queue);
    tfx_parallel_for(threads_for(cpu, rows * count * large_dimension(&cpu->base.params)), rows * count, extract_sample,
                     &(row_job){.cpu = cpu, .out = out, .in = in, .samples = count, .coefficients = coefficients});
    return TFHEX_OK;
}
