/*
 * The transform of math/fft.h, in passes of several stages that stay in registers. The butterflies and twiddles are the
 * same, so the bounds of math/limbs.h hold.
 *
 * The *end* pass has the first TFX_END_STAGES stages, and is fused with whatever makes or takes the coefficients.
 * *Middle* passes go on until the nodes are tiles. A tile's own pass has L's stages between its pairs, a transposition,
 * and as many stages again, for which each lane has twiddles of its own.
 */
#ifndef TFX_CPU_VECTOR_TRANSFORM_H
#define TFX_CPU_VECTOR_TRANSFORM_H

#include "cpu/vector/lanes.h"

enum {
    END_PAIRS = 1 << TFX_END_STAGES,
    MOST_STAGES = 3,
    MIDDLE_STAGES = LANE_BITS == 3 ? 3 : 2 /* only AVX-512 is sure to have 32 registers */
};

/* The twiddles of a pass, in the order of twiddle_node. */
typedef struct twiddles {
    pair of[1 << (MOST_STAGES - 1)];
} twiddles;

INLINE twiddles twiddles_from(tfx_fft fft, size_t node, unsigned stages) {
    twiddles w;
    UNROLLED for (size_t i = 0; i < (size_t)1 << (stages - 1); i++) {
        const double *cosine = fft.twiddles + twiddle_node(node, i);
        w.of[i] = broadcast(cosine[0], cosine[fft.size / 2]);
    }
    return w;
}

INLINE void butterflies(pair *v, const pair *w, unsigned stages, bool forward) {
    UNROLLED for (unsigned done = 0; done < stages; done++) {
        const size_t nodes = (size_t)1 << (forward ? done : stages - 1 - done),
                     half = ((size_t)1 << stages) / nodes / 2;
        UNROLLED for (size_t i = 0; i < nodes * half; i++) {
            const size_t node = nodes + i / half, low = i + i / half * half, high = low + half;
            const bool odd = node > 1 && node % 2;
            const pair a = v[low], b = v[high];
            if (forward) {
                const pair t = times(b, w[node / 2]), turned = odd ? (pair){-t.im, t.re} : t;
                v[low] = plus(a, turned), v[high] = minus(a, turned);
            } else {
                const pair turned = odd ? (pair){a.im - b.im, b.re - a.re} : minus(a, b);
                v[low] = plus(a, b), v[high] = times_conjugate(turned, w[node / 2]);
            }
        }
    }
}

/* That many stages from each of `nodes` nodes, which span `span` pairs each. */
INLINE void pass(tfx_fft fft, pair *spectrum, size_t nodes, size_t span, unsigned stages, bool forward,
                 tfx_prefetch *ahead) {
    const size_t count = (size_t)1 << stages, stride = span >> stages;
    for (size_t node = nodes; node < 2 * nodes; node++, spectrum += span) {
        const twiddles w = twiddles_from(fft, node, stages);
        for (pair *first = spectrum; first < spectrum + stride; first++) {
            pair v[1 << MOST_STAGES];
            UNROLLED for (size_t i = 0; i < count; i++) v[i] = first[i * stride];
            butterflies(v, w.of, stages, forward);
            UNROLLED for (size_t i = 0; i < count; i++) first[i * stride] = v[i];
            prefetch(ahead, count);
        }
    }
}

INLINE size_t pair_count(tfx_fft fft) { return fft.size / 2 / LANES; }

INLINE size_t tile_count(tfx_fft fft) { return pair_count(fft) / LANES; }

INLINE void middle_passes(tfx_fft fft, pair *spectrum, bool forward, tfx_prefetch *shared) {
    tfx_prefetch ahead = *shared;
    const unsigned all = (unsigned)__builtin_ctzll(tile_count(fft)) - TFX_END_STAGES;
    for (unsigned left = all, stages = 0; left > 0; left -= stages) {
        stages = left == 4 ? 2 : (unsigned)smaller(left, MIDDLE_STAGES);
        const unsigned above = TFX_END_STAGES + (forward ? all - left : left - stages);
        const size_t nodes = (size_t)1 << above, span = pair_count(fft) >> above;
        if (stages == 1)
            pass(fft, spectrum, nodes, span, 1, forward, &ahead);
        else if (stages == 2)
            pass(fft, spectrum, nodes, span, 2, forward, &ahead);
        else
            pass(fft, spectrum, nodes, span, MIDDLE_STAGES, forward, &ahead);
    }
    *shared = ahead;
}

static void middle_forward(tfx_fft fft, pair *spectrum, tfx_prefetch *ahead) {
    middle_passes(fft, spectrum, true, ahead);
}

static void middle_inverse(tfx_fft fft, pair *spectrum, tfx_prefetch *ahead) {
    middle_passes(fft, spectrum, false, ahead);
}

INLINE const pair *tile_twiddles(const tfx_transform *transform, size_t tile) {
    return (const pair *)transform->tile_twiddles + tile * (LANES / 2);
}

INLINE void tile_forward(const tfx_transform *transform, size_t tile, pair *to, size_t stride, const pair *from) {
    const twiddles w = twiddles_from(transform->fft, tile_count(transform->fft) + tile, LANE_BITS);
    pair v[LANES];
    UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = from[i];
    butterflies(v, w.of, LANE_BITS, true);
    transpose(v);
    butterflies(v, tile_twiddles(transform, tile), LANE_BITS, true);
    UNROLLED for (size_t i = 0; i < LANES; i++) to[i * stride] = v[i];
}

INLINE void tile_inverse(const tfx_transform *transform, size_t tile, pair *to, pair v[LANES]) {
    butterflies(v, tile_twiddles(transform, tile), LANE_BITS, false);
    transpose(v);
    const twiddles w = twiddles_from(transform->fft, tile_count(transform->fft) + tile, LANE_BITS);
    butterflies(v, w.of, LANE_BITS, false);
    UNROLLED for (size_t i = 0; i < LANES; i++) to[i] = v[i];
}

/* The end pass, for coefficients that are in the spectrum already. */
static void end_forward(tfx_fft fft, pair *spectrum, tfx_prefetch *shared) {
    tfx_prefetch ahead = *shared;
    pass(fft, spectrum, 1, pair_count(fft), TFX_END_STAGES, true, &ahead);
    *shared = ahead;
}

#endif
