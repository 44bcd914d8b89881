/*
 * The negacyclic FFT of math/fft.h, on vectors. It evaluates a polynomial at N/2 roots of X^N + 1 by splitting X^2m -
 * w^2 into X^m - w and X^m + w, stage by stage. The factors form a binary tree, in which node 1 is the first split and
 * node j has the children 2j and 2j + 1.
 *
 * A *pass* takes 2^s values through s stages in registers, for s up to 3. It first *twists* them, by multiplying value
 * i by w^i for one root w. What remains is a plain transform of 2^s points, whose butterflies need only eighth roots of
 * unity. That takes fewer products than a twiddle in each stage would, and rounds less often, so the worst-case bounds
 * of math/limbs.h hold. There are three kinds of pass:
 *
 * - The *end* pass has the first TFX_END_STAGES stages. It is fused with the code that makes or takes the coefficients.
 * - *Middle* passes go on until each node is one tile.
 * - A tile's last stages would mix the lanes of one vector. So it takes a pass between its pairs, a transposition, and
 *   another pass between its pairs, in which each lane has a twist of its own.
 *
 * The inverse runs the same passes backwards with conjugate roots. It does not divide by N/2; the keys are scaled
 * instead.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_TRANSFORM_H
#define TFX_BACKEND_CPU_VECTOR_TRANSFORM_H

#include "backend/cpu/vector/lanes.h"

enum {
    END_PAIRS = 1 << TFX_END_STAGES,
    MIDDLE_STAGES = LANE_BITS == 3 ? 3 : 2 /* only AVX-512 is sure to have 32 registers */
};

/* w, w^2, ... for one node of a pass, in every lane. */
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

/*
 * x times the twiddle of a node within a pass, or times its conjugate for the inverse. Nodes 1 to 7 have 1, 1, i, 1, i,
 * e and i e, with e = exp(i pi / 4). `node` is a constant once loops are unrolled, so no branch remains.
 */
INLINE pair times_root(pair x, size_t node, bool forward) {
    if (node >= 6)
        x = forward ? (pair){(x.re - x.im) * M_SQRT1_2, (x.re + x.im) * M_SQRT1_2}
                    : (pair){(x.re + x.im) * M_SQRT1_2, (x.im - x.re) * M_SQRT1_2};
    if (node > 1 && node % 2)
        x = forward ? (pair){-x.im, x.re} : (pair){x.im, -x.re};
    return x;
}

/* One pass over 2^stages values: the twist `by` and then the stages, or for the inverse, the other way round. */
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

/* A pass of that many stages over a whole spectrum, at the depth that has `nodes` nodes of `span` pairs each. */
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

/* All stages between the end pass and the tiles. Four stages go as two and two, rather than three and one. */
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

/* Finishes a tile's transform, and writes its pairs `stride` apart. */
INLINE void tile_forward(const tfx_transform *transform, size_t tile, pair *to, size_t stride, const pair *from) {
    const twist w = twist_of(transform, tile_count(transform) + tile, LANE_BITS);
    pair v[LANES];
    UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = from[i];
    butterflies(v, w.by, LANE_BITS, true);
    transpose(v);
    butterflies(v, lane_twist(transform, tile), LANE_BITS, true);
    UNROLLED for (size_t i = 0; i < LANES; i++) to[i * stride] = v[i];
}

/* Takes a tile, which is in `v`, back through the stages of tile_forward. */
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
