/* The CPU backend. An operation spreads its rows over threads, and is done when it returns. */
#ifndef TFX_CPU_CPU_H
#define TFX_CPU_CPU_H

#include "core/parallel.h"
#include "server/backend.h"

typedef struct tfx_cpu {
    tfx_device base;
    tfx_fft fft;
    tfx_buffer twiddles;
    tfx_buffer roots;                     /* for multi-bit steps */
    tfx_buffer keyswitch_keys[TFX_ROLES]; /* the evaluation key's words */
    tfx_buffer bootstrap_key;             /* a prepared key for each GGSW */
} tfx_cpu;

static inline tfx_cpu *cpu_of(const tfx_queue *queue) { return (tfx_cpu *)queue->device; }

/* Threads for work of about that many word operations. Starting one costs as much as 2^17 of them. */
static inline size_t threads_for(const tfx_cpu *cpu, size_t work) {
    return smaller(cpu->base.threads, 1 + (work >> 17));
}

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
tfhex_status tfx_cpu_products(tfx_queue *queue, const tfx_products *job);
size_t tfx_cpu_lookup_bytes(tfx_device *device, size_t rows, size_t room);

#endif
