/*
 * The reference FFT, which fft.h defines. The client, the preparation of keys and small polynomials use it, and the
 * tests hold every vector and GPU transform to it.
 *
 * Twiddles are computed in long double and rounded once, so each is good to half an ulp. The error bounds of limbs.h
 * rely on that.
 */
#include "math/fft.h"

#include <math.h>

tfx_root tfx_unit_root(long double numerator, size_t denominator) {
    const long double angle = acosl(-1) * numerator / (long double)denominator;
    return (tfx_root){cosl(angle), sinl(angle)};
}

tfx_fft tfx_fft_setup(double *twiddles, size_t size) {
    const size_t points = size / 2;
    for (size_t node = 1; node < points; node++) {
        const unsigned stage = floor_log2(node);
        const tfx_root root = tfx_unit_root((long double)(1 + 4 * bit_reverse(node, stage)), (size_t)4 << stage);
        twiddles[node] = (double)root.cos;
        twiddles[points + node] = (double)root.sin;
        twiddles[size + node] = (double)(root.cos - twiddles[node]);
        twiddles[size + points + node] = (double)(root.sin - twiddles[points + node]);
    }
    return (tfx_fft){size, twiddles};
}

/*
 * One stage of butterflies whose ends are `half` apart. With the node's twiddle w, a forward butterfly takes (a, b) to
 * (a + wb, a - wb), and an inverse one to (a + b, (a - b) / w).
 */
static inline __attribute__((always_inline)) void stage(tfx_fft fft, double *restrict re, double *restrict im,
                                                        size_t half, bool forward) {
    const size_t points = fft.size / 2, nodes = points / (2 * half);
    const double *restrict cosines = fft.twiddles + nodes, *restrict sines = cosines + points;
    for (size_t node = 0; node < nodes; node++) {
        const double c = cosines[node], s = sines[node];
        for (size_t j = 0; j < half; j++) {
            const size_t a = 2 * half * node + j, b = a + half;
            const double ar = re[a], ai = im[a], br = re[b], bi = im[b];
            if (forward) {
                const double tr = c * br - s * bi, ti = c * bi + s * br;
                re[a] = ar + tr, im[a] = ai + ti;
                re[b] = ar - tr, im[b] = ai - ti;
            } else {
                const double dr = ar - br, di = ai - bi;
                re[a] = ar + br, im[a] = ai + bi;
                re[b] = c * dr + s * di, im[b] = c * di - s * dr;
            }
        }
    }
}

/* The narrowest stages get a constant width, so that the compiler can vectorise across their nodes. */
static inline __attribute__((always_inline)) void any_stage(tfx_fft fft, double *values, size_t half, bool forward) {
    double *im = values + fft.size / 2;
    if (half == 1)
        stage(fft, values, im, 1, forward);
    else if (half == 2)
        stage(fft, values, im, 2, forward);
    else if (half == 4)
        stage(fft, values, im, 4, forward);
    else
        stage(fft, values, im, half, forward);
}

void tfx_fft_forward(tfx_fft fft, double *poly) {
    for (size_t half = fft.size / 4; half >= 1; half /= 2)
        any_stage(fft, poly, half, true);
}

/*
 * Extended precision from doubles alone, the same on every processor. A number is a coarse part, on a grid of 2^-25 of
 * the largest that can arise, plus a small rest. Coarse parts multiply and add exactly, with or without fused
 * operations, and the rests are too small for their rounding to show.
 */
typedef struct split {
    double coarse, rest;
} split;

/* Adding `rounder`, which is 1.5 * 2^52 times the grid, rounds to that grid. */
static inline split split_on(double rounder, double x, double rest) {
    const double coarse = (x + rounder) - rounder;
    return (split){coarse, (x - coarse) + rest};
}

/* w x + v y, for twiddles w and v, split on the grid of `rounder`. */
static inline split dot(double rounder, split w, split x, split v, split y) {
    const double rest =
        (w.coarse + w.rest) * x.rest + w.rest * x.coarse + (v.coarse + v.rest) * y.rest + v.rest * y.coarse;
    return split_on(rounder, w.coarse * x.coarse + v.coarse * y.coarse, rest);
}

enum { PRECISE_RADIX = 256 };

typedef struct split_array {
    double coarse[PRECISE_RADIX], rest[PRECISE_RADIX];
} split_array;

static inline split split_at(const split_array *array, size_t j) { return (split){array->coarse[j], array->rest[j]}; }

/*
 * Each stage reads its butterflies from the two halves of an array, and writes their results side by side. So its loop
 * has one length and stride whatever the stage, and vectorises; and after the last, every value is back in its place.
 */
static void precise_stage(split_array *restrict to, const split_array *restrict from, const split_array *restrict w,
                          size_t half, double rounder) {
    for (size_t a = 0, b = half; a < half; a++, b++) {
        const split c = split_at(&w[0], a), s = split_at(&w[1], a), minus_s = {-s.coarse, -s.rest};
        const split re = split_at(&from[0], b), im = split_at(&from[1], b);
        const split t[] = {dot(rounder, c, re, minus_s, im), dot(rounder, c, im, s, re)};
        for (size_t part = 0; part < 2; part++) {
            to[part].coarse[2 * a] = from[part].coarse[a] + t[part].coarse;
            to[part].coarse[2 * a + 1] = from[part].coarse[a] - t[part].coarse;
            to[part].rest[2 * a] = from[part].rest[a] + t[part].rest;
            to[part].rest[2 * a + 1] = from[part].rest[a] - t[part].rest;
        }
    }
}

/* The stages below `root` for `count` values that lie `stride` apart. They are rounded only once, at the end. */
static void precise_stages(tfx_fft fft, double *values, size_t stride, size_t count, size_t root) {
    const size_t points = fft.size / 2;
    split_array arrays[2][2], w[2], *now = arrays[0], *next = arrays[1]; /* real parts, then imaginary ones */
    double bound = 0;
    for (size_t j = 0; j < count; j++)
        bound += fabs(values[j * stride]) + fabs(values[points + j * stride]);
    int exponent = 0;
    (void)frexp(bound, &exponent);
    const double rounder = ldexp(0x1.8p52, exponent - 25);
    for (size_t part = 0; part < 2; part++)
        for (size_t j = 0; j < count; j++) {
            const split x = split_on(rounder, values[part * points + j * stride], 0);
            now[part].coarse[j] = x.coarse, now[part].rest[j] = x.rest;
        }
    for (size_t nodes = 1; nodes < count; nodes *= 2) {
        for (size_t part = 0; part < 2; part++) { /* butterfly a is of node a modulo `nodes` */
            const double *twiddles = fft.twiddles + part * points + root * nodes;
            for (size_t a = 0; a < nodes; a++) {
                const split x = split_on(0x1.8p52 * 0x1p-25, twiddles[a], twiddles[fft.size + a]);
                w[part].coarse[a] = x.coarse, w[part].rest[a] = x.rest;
            }
            for (size_t filled = nodes; filled < count / 2; filled *= 2) {
                memcpy(w[part].coarse + filled, w[part].coarse, filled * sizeof(double));
                memcpy(w[part].rest + filled, w[part].rest, filled * sizeof(double));
            }
        }
        precise_stage(next, now, w, count / 2, rounder);
        split_array *const read = now;
        now = next, next = read;
    }
    for (size_t part = 0; part < 2; part++)
        for (size_t j = 0; j < count; j++)
            values[part * points + j * stride] = now[part].coarse[j] + now[part].rest[j];
}

/* A few passes of up to 8 stages each, so that a value is rounded to a double only once a pass. */
void tfx_fft_forward_precisely(tfx_fft fft, double *poly) {
    for (size_t span = fft.size / 2, nodes = 1; span > 1;) {
        const size_t stages = floor_log2(span), passes = divide_up(stages, floor_log2(PRECISE_RADIX));
        const size_t radix = (size_t)1 << divide_up(stages, passes), stride = span / radix;
        for (size_t node = 0; node < nodes; node++)
            for (size_t j = 0; j < stride; j++)
                precise_stages(fft, poly + node * span + j, stride, radix, nodes + node);
        span = stride;
        nodes *= radix;
    }
}

void tfx_fft_inverse(tfx_fft fft, double *spectrum) {
    for (size_t half = 1; half <= fft.size / 4; half *= 2)
        any_stage(fft, spectrum, half, false);
}

void tfx_fft_roots(double *roots, size_t size) {
    for (size_t power = 0; power < 2 * size; power++) {
        double *root = roots + 2 * power;
        if (power <= size / 4) {
            const tfx_root precise = tfx_unit_root((long double)power, size);
            root[0] = (double)precise.cos, root[1] = (double)precise.sin;
        } else if (power < size / 2) { /* the first eighth of the circle, mirrored */
            root[0] = roots[size - 2 * power + 1], root[1] = roots[size - 2 * power];
        } else { /* i times the root a quarter of the circle back */
            root[0] = -roots[2 * power - size + 1], root[1] = roots[2 * power - size];
        }
    }
}

void tfx_fft_multiply_add(tfx_fft fft, double *restrict sum, const double *restrict a, const double *restrict b) {
    const size_t points = fft.size / 2;
    for (size_t re = 0, im = points; re < points; re++, im++) {
        sum[re] += a[re] * b[re] - a[im] * b[im];
        sum[im] += a[re] * b[im] + a[im] * b[re];
    }
}
