#include "math/fft.h"

#include <math.h>

tfx_root tfx_unit_root(long double numerator, size_t denominator) {
    const long double angle = acosl(-1) * numerator / (long double)denominator;
    return (tfx_root){cosl(angle), sinl(angle)};
}

tfx_fft tfx_fft_plan(double *twiddles, size_t size) {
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

/* One stage of butterflies whose ends are `half` apart. */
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

enum { PRECISE_RADIX = 256 };

/* The stages below `root` for `count` values that lie `stride` apart. They are rounded only once, at the end. */
static void precise_stages(tfx_fft fft, double *values, size_t stride, size_t count, size_t root) {
    const size_t points = fft.size / 2;
    long double re[PRECISE_RADIX], im[PRECISE_RADIX];
    for (size_t j = 0; j < count; j++)
        re[j] = values[j * stride], im[j] = values[points + j * stride];
    for (size_t half = count / 2; half >= 1; half /= 2, root *= 2)
        for (size_t first = 0, node = root; first < count; first += 2 * half, node++) {
            const long double c = (long double)fft.twiddles[node] + fft.twiddles[fft.size + node];
            const long double s = (long double)fft.twiddles[points + node] + fft.twiddles[fft.size + points + node];
            for (size_t a = first, b = first + half; a < first + half; a++, b++) {
                const long double tr = c * re[b] - s * im[b], ti = c * im[b] + s * re[b];
                re[b] = re[a] - tr, im[b] = im[a] - ti;
                re[a] += tr, im[a] += ti;
            }
        }
    for (size_t j = 0; j < count; j++)
        values[j * stride] = (double)re[j], values[points + j * stride] = (double)im[j];
}

void tfx_fft_forward_precisely(tfx_fft fft, double *poly) {
    for (size_t span = fft.size / 2, nodes = 1; span > 1;) {
        const size_t radix = smaller(span, PRECISE_RADIX), stride = span / radix;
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
        const tfx_root root = tfx_unit_root((long double)power, size);
        roots[2 * power] = (double)root.cos;
        roots[2 * power + 1] = (double)root.sin;
    }
}

void tfx_fft_monomial(tfx_fft fft, const double *roots, double *spectrum, size_t power) {
    const size_t points = fft.size / 2;
    for (size_t p = 0, reversed = 0; p < points; p++) {
        const double *root = roots + 2 * (power * (1 + 4 * reversed) & (2 * fft.size - 1));
        spectrum[p] = root[0], spectrum[points + p] = root[1];
        reversed ^= points - (points >> (__builtin_ctzll(p + 1) + 1)); /* the bits that counting flips, mirrored */
    }
}

void tfx_fft_multiply_add(tfx_fft fft, double *restrict sum, const double *restrict a, const double *restrict b) {
    const size_t points = fft.size / 2;
    for (size_t re = 0, im = points; re < points; re++, im++) {
        sum[re] += a[re] * b[re] - a[im] * b[im];
        sum[im] += a[re] * b[im] + a[im] * b[re];
    }
}
