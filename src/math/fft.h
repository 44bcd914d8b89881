/*
 * The negacyclic FFT of real polynomials, in place.
 *
 * X^N + 1 = (X^(N/2) - i)(X^(N/2) + i), and a real polynomial is known by its residue modulo the first factor. So the
 * lower half of the coefficients are real parts, and the upper half imaginary parts. Each stage splits X^2m - w^2 into
 * X^m - w and X^m + w, which needs no separate twist. With z = exp(i pi / N), position p of a spectrum ends up with the
 * value at z^(1 + 4 reverse(p)). A spectrum is N doubles: real parts, then imaginary parts.
 */
#ifndef TFX_MATH_FFT_H
#define TFX_MATH_FFT_H

#include "math/torus.h"

/* The transform of one size. It does not own its twiddles. */
typedef struct tfx_fft {
    size_t size; /* N */
    /*
     * The splits form a binary tree: node 1 is the first, and node j has the children 2j and 2j + 1. This is four
     * arrays of N/2, by node: the cosines of w, its sines, and what rounding to a double took from each.
     */
    const double *twiddles;
} tfx_fft;

/* The doubles that tfx_fft_setup fills. */
TFX_INLINE size_t fft_twiddle_count(size_t size) { return 2 * size; }

/* Fills `twiddles`, which must outlive the result. `size` is a power of two. */
tfx_fft tfx_fft_setup(double *twiddles, size_t size);

/* Turns N coefficients into their spectrum. */
void tfx_fft_forward(tfx_fft fft, double *poly);

/* tfx_fft_forward in extended precision: slower, but with a tenth of the error's variance. */
void tfx_fft_forward_precisely(tfx_fft fft, double *poly);

/* Turns a spectrum into N/2 times its coefficients. */
void tfx_fft_inverse(tfx_fft fft, double *spectrum);

/* sum += a * b, position by position. */
void tfx_fft_multiply_add(tfx_fft fft, double *sum, const double *a, const double *b);

/* The doubles that tfx_fft_roots fills. */
TFX_INLINE size_t fft_root_count(size_t size) { return 4 * size; }

/* Fills `roots` with the 2N powers of z, each a real part and then an imaginary one. */
void tfx_fft_roots(double *roots, size_t size);

/* exp(i pi * numerator / denominator), to the precision of long double. */
typedef struct tfx_root {
    long double cos, sin;
} tfx_root;

tfx_root tfx_unit_root(long double numerator, size_t denominator);

/* The lowest `bits` bits of x, in reverse order. */
TFX_INLINE size_t bit_reverse(size_t x, unsigned bits) {
    size_t reversed = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        reversed |= ((x >> bit) & 1) << (bits - 1 - bit);
    return reversed;
}

#endif
