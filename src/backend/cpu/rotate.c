/*
 * Blind rotation on the CPU. For a switched row (a, b), the accumulator starts as X^-(b + shift) times the table, and
 * takes a step for each word, or group of words, of the mask:
 *
 *     classic     acc += GGSW(s_i) x (X^a_i acc - acc)
 *     multi-bit   acc = (the sum over patterns p of X^<a, p> GGSW(the group's key bits are p)) x acc
 *
 * where x is the external product. A classic step with a_i = 0 adds nothing, and is skipped.
 *
 * A single lookup of `4bit` reads 120 MB of keys, so memory is the first limit. A thread therefore takes a group of up
 * to 16 rows through the steps together, and each key comes from memory once for the group. Groups are smaller for
 * large shapes, so that they stay in the second level of cache. The inner loops prefetch the next key at a pace that
 * spreads it over the whole step. Rows of a group share only the key, so a row's result does not depend on its group.
 */
#include "backend/cpu/cpu.h"

enum {
    MOST_ROWS = 16,          /* in a group */
    FEWEST_ROWS = 4,         /* even where they outgrow the cache, which costs less than reading the key for each */
    GROUP_BYTES = 640 << 10, /* of a second level of cache of 1 MiB. Keys pass through the rest */
    BUNDLE_LEAD = 128 << 10  /* how far prefetching runs ahead in the keys of a bundle, which are read only once */
};

/* Each polynomial of an accumulator is followed by room for one vector: see `rotated` in vector/digits.h. */
static size_t poly_stride(tfx_product_shape shape) { return shape.size + TFX_MAX_LANES; }

static size_t accumulator_bytes(tfx_product_shape shape) { return shape.polys * poly_stride(shape) * sizeof(uint64_t); }

/*
 * A classic step's key stays in the cache while the rows use it one after another, so they share one work space. A
 * multi-bit step's keys are too large for that, so its rows go through each tile together, and each has its own.
 */
static bool is_bundled(const tfx_device *device) { return device->params.grouping > 1; }

static size_t work_doubles(const tfx_device *device) {
    return operand_work_doubles(device->shape, step_ggsws(&device->params));
}

static size_t group_bytes(const tfx_device *device, size_t rows) {
    return rows * accumulator_bytes(device->shape) +
           (is_bundled(device) ? rows : 1) * work_doubles(device) * sizeof(double);
}

size_t tfx_cpu_group_rows(const tfx_device *device) {
    size_t rows = MOST_ROWS;
    while (rows > FEWEST_ROWS && group_bytes(device, rows) > GROUP_BYTES)
        rows /= 2;
    return rows;
}

typedef struct rotation_job {
    const tfx_cpu *cpu;
    const tfx_rotation *rotations;
    const uint64_t *switched;
    tfx_groups groups;
    char *scratch;
} rotation_job;

static bool is_trivial(const uint64_t *lwe, size_t dimension) {
    while (dimension > 0 && lwe[dimension - 1] == 0)
        dimension--;
    return dimension == 0;
}

/*
 * A public table's digits are constant over long stretches. The error of their product would gather at the lowest
 * frequencies, where a binary key is strongest, and could equal that of N / 50 other steps. Adding an encryption of
 * zero makes them uniform, as the noise model assumes. A trivial row, which takes no classic step, stays trivial.
 */
static void begin_row(const tfx_cpu *cpu, uint64_t *accumulator, tfx_rotation rotation, const uint64_t *lwe) {
    const tfx_product_shape shape = cpu->base.shape;
    const size_t size = shape.size, n = cpu->base.params.lwe_dimension;
    const size_t power = 0 - (lwe[n] / switch_unit(&cpu->base.params) + rotation.shift);
    const uint64_t *zero = is_bundled(&cpu->base) || !is_trivial(lwe, n) ? cpu->zero.data : NULL;
    for (size_t poly = 0; poly < shape.polys; poly++)
        for (size_t j = 0; j < size; j++)
            accumulator[poly * poly_stride(shape) + j] =
                rotated_coefficient(rotation.table + poly * size, size, power, j) + (zero ? zero[poly * size + j] : 0);
}

/* Closes the gaps between the accumulator's polynomials, and writes the rotation's output from it. */
static void end_row(tfx_product_shape shape, uint64_t *accumulator, tfx_rotation rotation) {
    const size_t dimension = (shape.polys - 1) * shape.size;
    for (size_t poly = 1; poly < shape.polys; poly++)
        memmove(accumulator + poly * shape.size, accumulator + poly * poly_stride(shape),
                shape.size * sizeof(uint64_t));
    for (size_t i = 0; i < rotation_output_words(rotation, shape.size, dimension); i++)
        rotation.out[i] = rotation_output_word(rotation, accumulator, shape.size, dimension, i);
}

typedef struct row_group {
    size_t count;
    tfx_operand rows[MOST_ROWS];
    size_t powers[MOST_ROWS][1 << TFX_MAX_GROUPING];
} row_group;

/* One step for every row of the group. `words` points to the step's mask words in the first row. */
static void rotate_step(const tfhex_params *params, tfx_step *step, row_group *group, const uint64_t *words) {
    const tfx_isa *isa = step->transform->isa;
    const uint64_t unit = switch_unit(params);
    for (size_t row = 0; row < group->count; row++, words += params->lwe_dimension + 1) {
        size_t *powers = group->powers[row];
        if (step->ggsws > 1) {
            for (unsigned pattern = 0; pattern < step->ggsws; pattern++)
                powers[pattern] = group_word(words, params->grouping, pattern, unit) / unit;
        } else if ((*powers = *words / unit) != 0) {
            isa->multiply(step, &group->rows[row]);
        }
    }
    if (step->ggsws > 1)
        isa->multiply_by_bundles(step, group->rows, group->count);
}

static void rotate_rows(const tfx_cpu *cpu, row_group *group, const uint64_t *lwe) {
    const tfhex_params *params = &cpu->base.params;
    tfx_step step = bootstrap_step(cpu);
    step.stride = poly_stride(step.shape);
    step.ahead.pace = TFX_LINE;
    const size_t doubles = step.ggsws * product_key_doubles(step.shape), bytes = doubles * sizeof(double);
    for (size_t i = 0; i < params->lwe_dimension; i += params->grouping, step.key += doubles) {
        const uintptr_t start = (uintptr_t)step.key + (step.ggsws > 1 ? smaller(bytes, BUNDLE_LEAD) : bytes);
        step.ahead.next = start;
        rotate_step(params, &step, group, lwe + i);
        /* The next step will make about as many calls, and should cover one key with them. */
        const size_t calls = (step.ahead.next - start) / step.ahead.pace;
        step.ahead.pace = calls ? smaller(TFX_LINE, divide_up(bytes, calls)) : TFX_LINE;
    }
}

static void rotate_group(const void *shared, size_t index, size_t worker) {
    const rotation_job *job = shared;
    const tfx_device *device = &job->cpu->base;
    const size_t first = group_start(job->groups, index), count = group_start(job->groups, index + 1) - first;
    const size_t n = device->params.lwe_dimension;
    const uint64_t *lwe = job->switched + first * (n + 1);
    char *scratch = job->scratch + worker * group_bytes(device, group_most(job->groups));
    double *work = (double *)(scratch + count * accumulator_bytes(device->shape));

    row_group group = {.count = count};
    for (size_t row = 0; row < count; row++, work += is_bundled(device) ? work_doubles(device) : 0) {
        uint64_t *accumulator = (uint64_t *)(scratch + row * accumulator_bytes(device->shape));
        group.rows[row] =
            (tfx_operand){accumulator, accumulator, is_bundled(device) ? NULL : accumulator, group.powers[row], work};
        begin_row(job->cpu, accumulator, job->rotations[first + row], lwe + row * (n + 1));
    }
    rotate_rows(job->cpu, &group, lwe);
    for (size_t row = 0; row < count; row++)
        end_row(device->shape, group.rows[row].out, job->rotations[first + row]);
}

static size_t scratch_bytes(const tfx_device *device, tfx_groups groups) {
    return groups.threads * group_bytes(device, group_most(groups)) + TFX_LINE;
}

/* The groups whose scratch space fits `room`. Groups shrink first, and then fewer threads are used. */
static tfx_groups groups_within(const tfx_device *device, size_t rows, size_t room) {
    for (size_t most = tfx_cpu_group_rows(device), threads = device->threads;; most > 1 ? most-- : threads--) {
        const tfx_groups groups = groups_of(rows, most, threads);
        if (scratch_bytes(device, groups) <= room || most * threads == 1)
            return groups;
    }
}

size_t tfx_cpu_lookup_bytes(tfx_device *device, size_t rows, size_t room) {
    return scratch_bytes(device, groups_within(device, rows, room));
}

tfhex_status tfx_cpu_blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                  size_t rows) {
    const tfx_groups groups = groups_within(queue->device, rows, tfx_queue_room(queue));
    TRY(tfx_buffer_reserve(queue->device, &queue->scratch, scratch_bytes(queue->device, groups), 1));
    tfx_parallel_for(groups.threads, groups.count, rotate_group,
                     &(rotation_job){cpu_of(queue), rotations, switched, groups, aligned(queue->scratch.data)});
    return TFHEX_OK;
}
