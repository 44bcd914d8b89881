/*
 * How torus words pass through a double-precision FFT.
 *
 * A word is a sum of signed limbs. An exact limb is an integer so small that its product's error stays under a half,
 * and is rounded away. The lowest limb may instead be approximate: it enters as a fraction, however wide it is, and its
 * product's error counts as noise.
 */
#ifndef TFX_MATH_LIMBS_H
#define TFX_MATH_LIMBS_H

#include "math/torus.h"

#include <math.h>

/* How a word is split, with limb 0 at its least significant end. */
typedef struct tfx_limbs {
    unsigned count;
    unsigned approximate_bits; /* of limb 0, or 0 if that is exact too */
    unsigned bits;             /* of each exact limb */
    uint64_t offset;           /* half a limb at each limb's position, which makes the limbs signed */
} tfx_limbs;

/* The whole word as one approximate limb: the fastest, and the noisiest. */
static inline tfx_limbs limbs_approximate(void) {
    const tfx_limbs limbs = {1, 64, 0, 0};
    return limbs;
}

/*
 * The fewest limbs that make a sum of `terms` products exact, where the other factors' coefficients are at most
 * 2^factor_log in magnitude. The count is 0 if none do.
 *
 * This is a worst-case bound, in units of 2^-53 times the factors' Euclidean norms. Each of the three transforms has
 * log2(size) - 1 stages, and each stage adds under 4 (a sum, a complex product, a twiddle). The products and their sum
 * add under 4 + terms. The bound is never below 16 log2(size), by which stored parameter sets were accepted.
 *
 * With `keys` above 1, the split factor is a bundle: a sum of that many spectra, each times roots of unity. Its norm is
 * at most `keys` times that of one. A root (two ulps) and the product by it add under 8, and each addend, whose
 * multiply-add rounds twice, another 2.
 */
static inline tfx_limbs limbs_exact_bundled(size_t size, size_t terms, size_t keys, unsigned factor_log) {
    const size_t stages = floor_log2(size) - 1, bundling = keys > 1 ? 8 + 2 * keys : 0;
    const size_t error = larger(12 * stages + 4 + terms, 16 * (stages + 1)) + bundling;
    const double growth = log2((double)size * (double)(terms * keys * error));
    const double widest = floor(53 - growth - factor_log);
    tfx_limbs limbs = {0, 0, 0, 0};
    if (widest < 2)
        return limbs;
    limbs.count = (unsigned)divide_up(64, (size_t)widest);
    limbs.bits = (unsigned)divide_up(64, limbs.count);
    for (unsigned top = limbs.bits - 1; top < 64; top += limbs.bits)
        limbs.offset += UINT64_C(1) << top;
    return limbs;
}

/* limbs_exact_bundled for a factor that is no bundle. */
static inline tfx_limbs limbs_exact(size_t size, size_t terms, unsigned factor_log) {
    return limbs_exact_bundled(size, terms, 1, factor_log);
}

/* An approximate limb under one as wide as those of `exact`: twice the work of one limb, with 2^-bits of its error. */
static inline tfx_limbs limbs_guarded(tfx_limbs exact) {
    const tfx_limbs limbs = {2, 64 - exact.bits, exact.bits, UINT64_C(1) << 63 | UINT64_C(1) << (63 - exact.bits)};
    return limbs;
}

/* Whether a limb's product is kept as a fraction, and not rounded to an integer. */
TFX_INLINE bool limb_is_approximate(tfx_limbs limbs, unsigned limb) { return limb == 0 && limbs.approximate_bits; }

/* The position of an exact limb's lowest bit. */
TFX_INLINE unsigned limb_position(tfx_limbs limbs, unsigned limb) {
    return limbs.approximate_bits ? limbs.approximate_bits + (limb - 1) * limbs.bits : limb * limbs.bits;
}

/* One limb of a word: an exact one as a signed integer, and an approximate one as a signed fraction of 2^64. */
TFX_INLINE double limb_split(tfx_limbs limbs, uint64_t word, unsigned limb) {
    if (limb_is_approximate(limbs, limb)) {
        const unsigned above = 64 - limbs.approximate_bits;
        return (double)((int64_t)(word << above) >> above) * 0x1p-64;
    }
    const uint64_t field = ((word + limbs.offset) >> limb_position(limbs, limb)) & ((UINT64_C(1) << limbs.bits) - 1);
    return (double)((int64_t)field - (INT64_C(1) << (limbs.bits - 1)));
}

/* What one limb of a product adds to the word. */
TFX_INLINE uint64_t limb_join(tfx_limbs limbs, double value, unsigned limb) {
    return limb_is_approximate(limbs, limb) ? torus_from_real(value)
                                            : torus_from_integer(value) << limb_position(limbs, limb);
}

#endif
