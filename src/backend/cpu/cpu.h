/*
 * The CPU backend, which runs the engines `cpu` and `exact`. They share their kernels, and differ only in how the key's
 * words are split into limbs (math/limbs.h).
 *
 * An operation spreads its rows over threads that start and end within it, and is done when it returns. One row never
 * takes more than one thread, so no result depends on their number.
 */
#ifndef TFX_BACKEND_CPU_CPU_H
#define TFX_BACKEND_CPU_CPU_H

#include "backend/cpu/kernels.h"
#include "base/parallel.h"

typedef struct tfx_cpu {
    tfx_device base;
    const tfx_isa *isa;
    tfx_transform transform;              /* of the set's polynomials, on narrower vectors if they are small */
    tfx_buffer tables;                    /* the transform's */
    tfx_buffer keyswitch_keys[TFX_ROLES]; /* the evaluation key's words, keyswitch_stride apart */
    tfx_buffer bootstrap_key;             /* a prepared key for each step */
    tfx_buffer zero;                      /* a GLWE row from that key, as words; `exact` has none */
} tfx_cpu;

/* The start of the first whole line in memory that has TFX_LINE bytes to spare. */
static inline void *aligned(void *memory) { return (char *)memory + (0 - (uintptr_t)memory) % TFX_LINE; }

/* The first step of a blind rotation. */
static inline tfx_step bootstrap_step(const tfx_cpu *cpu) {
    return (tfx_step){.transform = &cpu->transform,
                      .shape = cpu->base.shape,
                      .ggsws = step_ggsws(&cpu->base.params),
                      .key = aligned(cpu->bootstrap_key.data)};
}

/*
 * A batch cut into groups of rows that share a reading of a key. Each thread gets equally many groups, and their sizes
 * differ by at most 1.
 */
typedef struct tfx_groups {
    size_t rows, count, threads;
} tfx_groups;

/* Groups of at most `most` rows. */
static inline tfx_groups groups_of(size_t rows, size_t most, size_t threads) {
    return (tfx_groups){rows, smaller(rows, threads * divide_up(rows, threads * most)), smaller(threads, rows)};
}

/* The first row of a group, and the rows in the largest one. */
static inline size_t group_start(tfx_groups groups, size_t group) {
    return group * (groups.rows / groups.count) + smaller(group, groups.rows % groups.count);
}

static inline size_t group_most(tfx_groups groups) { return divide_up(groups.rows, groups.count); }

static inline tfx_cpu *cpu_of(const tfx_queue *queue) { return (tfx_cpu *)queue->device; }

/* Threads for work of about that many word operations. Starting one costs as much as 2^17 of them. */
static inline size_t threads_for(const tfx_cpu *cpu, size_t work) {
    return smaller(cpu->base.threads, 1 + (work >> 17));
}

/* The entries of tfx_backend with the same names. */
tfhex_status tfx_cpu_linear(tfx_queue *queue, const tfx_linear *map);
tfhex_status tfx_cpu_keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows);
tfhex_status tfx_cpu_expand(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
tfhex_status tfx_cpu_pack(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
tfhex_status tfx_cpu_modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                    tfx_rounding rounding);
tfhex_status tfx_cpu_sample_extract(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                    const size_t *coefficients, size_t count);
tfhex_status tfx_cpu_blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                  size_t rows);
tfhex_status tfx_cpu_products(tfx_queue *queue, const tfx_products *products);

/* The most rows that a thread rotates together. */
size_t tfx_cpu_group_rows(const tfx_device *device);

/* The backend's lookup_bytes. */
size_t tfx_cpu_lookup_bytes(tfx_device *device, size_t rows, size_t room);

#endif
