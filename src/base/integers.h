/* Arithmetic on counts and sizes, for host and device code alike. */
#ifndef TFX_BASE_INTEGERS_H
#define TFX_BASE_INTEGERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks a function of a header that CUDA kernels may call too. */
#ifdef __CUDACC__
#define TFX_INLINE static inline __host__ __device__
#else
#define TFX_INLINE static inline
#endif

TFX_INLINE bool is_power_of_two(uint64_t x) { return x != 0 && (x & (x - 1)) == 0; }

/* The position of the highest set bit, or 0 if there is none. */
TFX_INLINE unsigned floor_log2(uint64_t x) {
    unsigned log = 0;
    while (x >>= 1)
        log++;
    return log;
}

/* x / y, rounded up. x + y must not overflow. */
TFX_INLINE size_t divide_up(size_t x, size_t y) { return (x + y - 1) / y; }

TFX_INLINE size_t smaller(size_t x, size_t y) { return x < y ? x : y; }

TFX_INLINE size_t larger(size_t x, size_t y) { return x > y ? x : y; }

#endif
