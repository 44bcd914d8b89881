// A small transform within one thread's registers, from which all the fused kernels build theirs.
//
// evaluate<BITS, SIGN> takes a polynomial of 2^BITS complex coefficients to its values at the roots of X^(2^BITS) =
// rho. As in math/fft.h, each stage splits a residue modulo X^2m - w^2 into those modulo X^m - w and X^m + w, by
// butterflies (a, b) -> (a + w b, a - w b). The residues form a binary tree, and w is its node's twiddle. A twist of
// the input is thus only another rho, and costs nothing.
//
// The values come out in bit-reversed order: position p has the root numbered reverse(p), counting from rho's principal
// root, anticlockwise if SIGN is +1 and clockwise if it is -1.
#ifndef TFX_CUDA_FUSED_COMMON_EVALUATE_CUH
#define TFX_CUDA_FUSED_COMMON_EVALUATE_CUH

#include "cuda/runtime/complex.cuh"

namespace tfx::fused {

// A root of unity as cos * (1 + i tan). A butterfly then takes six fused multiply-adds: two to multiply by the bracket,
// and four to add and subtract that times the cosine.
struct alignas(16) Twiddle {
    double cos, tan;
};

// The roots of sibling nodes differ by a factor of i, so only the even one's is stored, at this index.
TFX_EVERYWHERE constexpr int twiddle_index(int stage, int node) { return (1 << stage) / 2 + node / 2; }

// Where descend_by_two finds the cube of a twiddle. It needs those of every other stage, which are stored without gaps.
TFX_EVERYWHERE constexpr int cube_index(int twiddle, int first = 1) {
    return 2 * first > twiddle ? twiddle - first + first / 3 : cube_index(twiddle, 2 * first);
}

// Stands for a twiddle that is known to be 1.
struct One {};

// z * i^QUARTERS, for QUARTERS from -1 to 1
template <int QUARTERS>
TFX_EVERYWHERE double2 times_i_to(double2 z) {
    return QUARTERS == 0 ? z : QUARTERS > 0 ? double2{-z.y, z.x} : double2{z.y, -z.x};
}

// b * (1 + i tan)
TFX_EVERYWHERE double2 apply_tangent(double2 b, double tan) { return {fma(-tan, b.y, b.x), fma(tan, b.x, b.y)}; }

// (a, b) = (a + cos b, a - cos b)
TFX_EVERYWHERE void butterfly_by_cosine(double2 &a, double2 &b, double cos) {
    const double2 u = b;
    b = {fma(-cos, u.x, a.x), fma(-cos, u.y, a.y)};
    a = {fma(cos, u.x, a.x), fma(cos, u.y, a.y)};
}

// (a, b) = (a + w b, a - w b), where w is the twiddle times i^QUARTERS.
template <int QUARTERS>
TFX_EVERYWHERE void butterfly(double2 &a, double2 &b, One) {
    const double2 u = times_i_to<QUARTERS>(b);
    b = {a.x - u.x, a.y - u.y};
    a = {a.x + u.x, a.y + u.y};
}

template <int QUARTERS>
TFX_EVERYWHERE void butterfly(double2 &a, double2 &b, Twiddle w) {
    b = times_i_to<QUARTERS>(apply_tangent(b, w.tan));
    butterfly_by_cosine(a, b, w.cos);
}

// A constant that a lambda can take as an argument.
template <int VALUE>
struct Index {
    static constexpr int value = VALUE;
};

// Calls action(Index<FIRST>) and so on, short of END. The action may be for the host alone, or for the device.
#pragma nv_exec_check_disable
template <int FIRST, int END, class Action>
TFX_EVERYWHERE void for_indices(Action action) {
    if constexpr (FIRST < END) {
        action(Index<FIRST>{});
        for_indices<FIRST + 1, END>(action);
    }
}

// One stage for a pair of siblings, which begin at x, then all that lies below them. Going depth first finishes the
// first values early, so that storing them overlaps the arithmetic for the rest.
template <int BITS, int SIGN, int POLYS, int STAGE, int NODE, class Twiddles, class Sink>
TFX_EVERYWHERE void descend(double2 *values, Twiddles twiddles, Sink sink) {
    constexpr int HALF = 1 << (BITS - 1 - STAGE), FIRST = 2 * HALF * NODE, SIBLINGS = STAGE == 0 ? 1 : 2;
    constexpr Index<twiddle_index(STAGE, NODE)> INDEX;
    double2 *x = values + FIRST;
    const auto pair_at = [&](int offset, auto twiddle) {
#pragma unroll
        for (int j = offset; j < offset + (POLYS << BITS); j += 1 << BITS) {
            butterfly<0>(x[j], x[j + HALF], twiddle);
            if constexpr (SIBLINGS == 2)
                butterfly<SIGN>(x[j + 2 * HALF], x[j + 3 * HALF], twiddle);
        }
    };
    pair_at(0, twiddles.leading(INDEX));
    if constexpr (HALF == 1) {
#pragma unroll
        for (int j = 0; j < 2 * SIBLINGS; j++)
            sink(FIRST + j, x[j]);
    } else {
        const auto twiddle = twiddles.other(INDEX);
#pragma unroll
        for (int j = 1; j < HALF; j++)
            pair_at(j, twiddle);
        descend<BITS, SIGN, POLYS, STAGE + 1, 2 * NODE>(values, twiddles, sink);
        if constexpr (SIBLINGS == 2)
            descend<BITS, SIGN, POLYS, STAGE + 1, 2 * NODE + 2>(values, twiddles, sink);
    }
}

// Two stages at once for one node, then all that lies below it, going forward. Its quarters are multiplied by 1, w, w^2
// and w^3, and the last takes only the ratio of its cosine to w's. That takes 22 operations where four
// butterflies take 24.
template <int BITS, int SIGN, int POLYS, int STAGE, int NODE, class Twiddles, class Sink>
TFX_EVERYWHERE void descend_by_two(double2 *values, Twiddles twiddles, Sink sink) {
    constexpr int QUARTER = 1 << (BITS - 2 - STAGE), FIRST = 4 * QUARTER * NODE;
    constexpr Index<twiddle_index(STAGE + 1, 2 * NODE)> CHILD;
    const Twiddle square = twiddles.other(Index<twiddle_index(STAGE, NODE)>{});
    const Twiddle w = twiddles.other(CHILD), cube = twiddles.cube(CHILD);
#pragma unroll
    for (int i = 0; i < QUARTER * POLYS; i++) {
        double2 *x = values + FIRST + i / POLYS + (i % POLYS << BITS);
        double2 second = apply_tangent(x[QUARTER], w.tan), fourth = apply_tangent(x[3 * QUARTER], cube.tan);
        butterfly<NODE % 2 * SIGN>(x[0], x[2 * QUARTER], square);
        butterfly_by_cosine(second, fourth, cube.cos);
        x[QUARTER] = second;
        x[3 * QUARTER] = times_i_to<SIGN>(fourth);
        butterfly_by_cosine(x[0], x[QUARTER], w.cos);
        butterfly_by_cosine(x[2 * QUARTER], x[3 * QUARTER], w.cos);
    }
    for_indices<0, 4>([&](auto j) {
        if constexpr (QUARTER == 1)
            sink(FIRST + j.value, values[FIRST + j.value]);
        else
            descend_by_two<BITS, SIGN, POLYS, STAGE + 2, 4 * NODE + decltype(j)::value>(values, twiddles, sink);
    });
}

// Transforms POLYS consecutive polynomials in place, and calls sink(position, value of the first) as each position is
// done.
template <int BITS, int SIGN, int POLYS = 1, class Twiddles, class Sink>
TFX_EVERYWHERE void evaluate(double2 *values, Twiddles twiddles, Sink sink) {
    if constexpr (BITS == 0)
        sink(0, values[0]);
    else
        descend<BITS, SIGN, POLYS, 0, 0>(values, twiddles, sink);
}

// Twiddles in a table, STRIDE apart.
//
// Each node's leading butterfly has a table of its own. Every value but the first passes through exactly one leading
// butterfly as its b, so a factor on those twiddles and on the first coefficient scales all the results for free.
template <int STRIDE>
struct TwiddleTable {
    const Twiddle *leaders, *others, *cubes = nullptr;

    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I>) const {
        return leaders[I * STRIDE];
    }
    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        return others[I * STRIDE];
    }
    template <int I>
    TFX_EVERYWHERE Twiddle cube(Index<I>) const {
        return cubes[Index<cube_index(I)>::value * STRIDE];
    }
};

// The twiddles for rho = 1, a plain DFT, where each stage's first is 1.
struct DftTwiddles {
    const Twiddle *table;

    template <int I>
    TFX_EVERYWHERE auto other(Index<I>) const {
        if constexpr ((I & (I - 1)) == 0)
            return One{};
        else
            return table[I];
    }
    template <int I>
    TFX_EVERYWHERE auto leading(Index<I> index) const {
        return other(index);
    }
};

} // namespace tfx::fused

#endif
