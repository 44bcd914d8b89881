/*
 * The transform of math/fft.h, in passes of up to three stages that stay in registers. A pass twists its values by the
 * powers of one root, after which its butterflies need only eighth roots of unity. That rounds less often than a
 * twiddle for each stage would, so the bounds of math/limbs.h hold.
 *
 * The *end* pass has the first TFX_END_STAGES stages, and is fused with whatever makes or takes the coefficients.
 * *Middle* passes go on until the nodes are tiles. A tile has a pass between its pairs, a transposition, and another
 * pass, for which each lane has a twist of its own.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_TRANSFORM_H
#define TFX_BACKEND_CPU_VECTOR_TRANSFORM_H

#include "backend/cpu/vector/lanes.h"

enum {
    END_PAIRS = 1 << TFX_END_STAGES,
    MIDDLE_STAGES = LANE_BITS == 3 ? 3 : 2 /* only AVX-512 is sure to have 32 registers */
};

typedef struct twist {
    pair by[(1 << TFX_MOST_STAGES) - 1];
} twist;

INLINE twist twist_of(const tfx_transform *transform, size_t node, unsigned stages) {
    const size_t count = ((size_t)1 << stages) - 1;
    const double *root = transform->twists[stages - 1] + 2 * count * (node - 1);
    twist w;
    UNROLLED for (size_t i = 0; i < count; i++) w.by[i] = broadcast(root[2 * i], root[2 * i + 1]);
    return w;
}

/* x times the root of a pass's node, counted from 1, or times its conjugate. */
INLINE pair times_root(pair x, size_t node, bool forward) {
    if (node >= 6)
        x = forward ? (pair){(x.re - x.im) * M_SQRT1_2, (x.re + x.im) * M_SQRT1_2}
                    : (pair){(x.re + x.im) * M_SQRT1_2, (x.im - x.re) * M_SQRT1_2};
    if (node > 1 && node % 2)
        x = forward ? (pair){-x.im, x.re} : (pair){x.im, -x.re};
    return x;
}

INLINE void butterflies(pair *v, const pair *by, unsigned stages, bool forward) {
    const size_t count = (size_t)1 << stages;
    if (forward) {
        UNROLLED for (size_t i = 1; i < count; i++) v[i] = times(v[i], by[i - 1]);
    }
    UNROLLED for (unsigned done = 0; done < stages; done++) {
        const size_t nodes = (size_t)1 << (forward ? done : stages - 1 - done), half = count / nodes / 2;
        UNROLLED for (size_t i = 0; i < count / 2; i++) {
            const size_t node = nodes + i / half, low = i + i / half * half, high = low + half;
            const pair a = v[low], b = forward ? times_root(v[high], node, true) : v[high];
            v[low] = plus(a, b), v[high] = forward ? minus(a, b) : times_root(minus(a, b), node, false);
        }
    }
    if (!forward) {
        UNROLLED for (size_t i = 1; i < count; i++) v[i] = times_conjugate(v[i], by[i - 1]);
    }
}

/* That many stages from each of `nodes` nodes, which span `span` pairs each. */
INLINE void pass(const tfx_transform *transform, pair *spectrum, size_t nodes, size_t span, unsigned stages,
                 bool forward, tfx_prefetch *ahead) {
    const size_t count = (size_t)1 << stages, stride = span >> stages;
    for (size_t node = nodes; node < 2 * nodes; node++, spectrum += span) {
        const twist w = twist_of(transform, node, stages);
        for (pair *first = spectrum; first < spectrum + stride; first++) {
            pair v[1 << TFX_MOST_STAGES];
            UNROLLED for (size_t i = 0; i < count; i++) v[i] = first[i * stride];
            butterflies(v, w.by, stages, forward);
            UNROLLED for (size_t i = 0; i < count; i++) first[i * stride] = v[i];
            prefetch(ahead, count);
        }
    }
}

INLINE size_t pair_count(const tfx_transform *transform) { return transform->fft.size / 2 / LANES; }

INLINE size_t tile_count(const tfx_transform *transform) { return pair_count(transform) / LANES; }

INLINE void middle_passes(const tfx_transform *transform, pair *spectrum, bool forward, tfx_prefetch *shared) {
    tfx_prefetch ahead = *shared;
    const unsigned all = (unsigned)__builtin_ctzll(tile_count(transform)) - TFX_END_STAGES;
    for (unsigned left = all, stages = 0; left > 0; left -= stages) {
        stages = left == 4 ? 2 : (unsigned)smaller(left, MIDDLE_STAGES);
        const unsigned above = TFX_END_STAGES + (forward ? all - left : left - stages);
        const size_t nodes = (size_t)1 << above, span = pair_count(transform) >> above;
        if (stages == 1)
            pass(transform, spectrum, nodes, span, 1, forward, &ahead);
        else if (stages == 2)
            pass(transform, spectrum, nodes, span, 2, forward, &ahead);
        else
            pass(transform, spectrum, nodes, span, MIDDLE_STAGES, forward, &ahead);
    }
    *shared = ahead;
}

static void middle_forward(const tfx_transform *transform, pair *spectrum, tfx_prefetch *ahead) {
    middle_passes(transform, spectrum, true, ahead);
}

static void middle_inverse(const tfx_transform *transform, pair *spectrum, tfx_prefetch *ahead) {
    middle_passes(transform, spectrum, false, ahead);
}

INLINE const pair *lane_twist(const tfx_transform *transform, size_t tile) {
    return (const pair *)transform->lane_twists + tile * (LANES - 1);
}

INLINE void tile_forward(const tfx_transform *transform, size_t tile, pair *to, size_t stride, const pair *from) {
    const twist w = twist_of(transform, tile_count(transform) + tile, LANE_BITS);
    pair v[LANES];
    UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = from[i];
    butterflies(v, w.by, LANE_BITS, true);
    transpose(v);
    butterflies(v, lane_twist(transform, tile), LANE_BITS, true);
    UNROLLED for (size_t i = 0; i < LANES; i++) to[i * stride] = v[i];
}

INLINE void tile_inverse(const tfx_transform *transform, size_t tile, pair *to, pair v[LANES]) {
    butterflies(v, lane_twist(transform, tile), LANE_BITS, false);
    transpose(v);
    const twist w = twist_of(transform, tile_count(transform) + tile, LANE_BITS);
    butterflies(v, w.by, LANE_BITS, false);
    UNROLLED for (size_t i = 0; i < LANES; i++) to[i] = v[i];
}

/* The end pass, for coefficients that are in the spectrum already. */
static void end_forward(const tfx_transform *transform, pair *spectrum, tfx_prefetch *shared) {
    tfx_prefetch ahead = *shared;
    pass(transform, spectrum, 1, pair_count(transform), TFX_END_STAGES, true, &ahead);
    *shared = ahead;
}

#endif
