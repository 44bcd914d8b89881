/*
 * The compiler's vector types, at the width of the instruction set that is being compiled, and complex arithmetic on
 * pairs of them. No intrinsic is needed.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_LANES_H
#define TFX_BACKEND_CPU_VECTOR_LANES_H

#include "backend/cpu/kernels.h"

enum { LANES = 1 << LANE_BITS };

/* Arrays of vectors stay in registers only if every loop over them is unrolled, in one function. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

typedef double reals __attribute__((vector_size(8 * LANES), may_alias));
typedef uint64_t words __attribute__((vector_size(8 * LANES)));
typedef int64_t integers __attribute__((vector_size(8 * LANES)));

/* LANES complex numbers. */
typedef struct __attribute__((may_alias)) pair {
    reals re, im;
} pair;

INLINE words load(const uint64_t *from) {
    words loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void store(uint64_t *to, words stored) { memcpy(to, &stored, sizeof stored); }

INLINE pair broadcast(double re, double im) { return (pair){re - (reals){0}, im - (reals){0}}; }

INLINE pair plus(pair a, pair b) { return (pair){a.re + b.re, a.im + b.im}; }

INLINE pair minus(pair a, pair b) { return (pair){a.re - b.re, a.im - b.im}; }

INLINE pair times(pair a, pair b) { return (pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

INLINE pair times_conjugate(pair a, pair b) { return (pair){a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im}; }

INLINE pair plus_product(pair sum, pair a, pair b) {
    return (pair){sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

/*
 * 1.5 * 2^52, and its bits. Adding it to a number under 2^51 in magnitude rounds that to an integer, and leaves the
 * integer in the low bits of the double. This converts both ways, which before AVX-512 no instruction does for 64 bits.
 */
#define ROUNDER 0x1.8p52
#define ROUNDER_BITS UINT64_C(0x4338000000000000)

/* Signed integers under 2^51 in magnitude, as doubles. */
INLINE reals real_of(words integer) { return (reals)(integer + ROUNDER_BITS) - ROUNDER; }

/* Bits `position` and up of each word, under `mask`, less `middle`. */
INLINE reals real_of_field(words word, unsigned position, uint64_t mask, double middle) {
    return (reals)((word >> position & mask) | ROUNDER_BITS) - (ROUNDER + middle);
}

#if LANE_BITS == 1
#define EACH_LANE(f, d) f(0, d), f(1, d)
#elif LANE_BITS == 2
#define EACH_LANE(f, d) f(0, d), f(1, d), f(2, d), f(3, d)
#else
#define EACH_LANE(f, d) f(0, d), f(1, d), f(2, d), f(3, d), f(4, d), f(5, d), f(6, d), f(7, d)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (integers){__VA_ARGS__})
#endif

/* Swaps the lanes of v[i] that have bit d set with those of v[i + d] that have it clear. Shuffles need a constant d. */
#define LOWER(lane, d) ((lane) & (d) ? LANES + (lane) - (d) : (lane))
#define UPPER(lane, d) ((lane) & (d) ? LANES + (lane) : (lane) + (d))
#define PICK(a, b, half, d)                                                                                            \
    ((pair){SHUFFLE((a).re, (b).re, EACH_LANE(half, d)), SHUFFLE((a).im, (b).im, EACH_LANE(half, d))})
#define EXCHANGE(v, d)                                                                                                 \
    do {                                                                                                               \
        UNROLLED for (size_t k = 0; k < LANES / 2; k++) {                                                              \
            const size_t i = k + k / (d) * (d);                                                                        \
            const pair a = (v)[i], b = (v)[i + (d)];                                                                   \
            (v)[i] = PICK(a, b, LOWER, d), (v)[i + (d)] = PICK(a, b, UPPER, d);                                        \
        }                                                                                                              \
    } while (0)

/* Transposes a tile as an L x L matrix, by one exchange for each bit of an index. */
INLINE void transpose(pair tile[LANES]) {
    EXCHANGE(tile, 1);
#if LANE_BITS > 1
    EXCHANGE(tile, 2);
#endif
#if LANE_BITS > 2
    EXCHANGE(tile, 4);
#endif
}

/* Prefetches into the second level of the cache, in proportion to the caller's work on that many pairs. */
INLINE void prefetch(tfx_prefetch *ahead, size_t pairs) {
    UNROLLED for (size_t i = 0; i < divide_up(pairs * LANES, TFX_MAX_LANES); i++) {
        __builtin_prefetch((const void *)ahead->next, 0, 2); // NOLINT(performance-no-int-to-ptr): it may pass the end
        ahead->next += ahead->pace;
    }
}

#endif
