// A small transform within one thread's registers.
//
// evaluate<BITS> takes a polynomial of 2^BITS complex coefficients to its values at the roots of X^(2^BITS) = rho, by
// the splitting of math/fft.h. A twist is thus only another rho, and costs nothing. The values come out in bit-reversed
// order: position p has the root numbered reverse(p), counting from rho's principal root in the direction of TURN.
#ifndef TFX_CUDA_FUSED_EVALUATE_CUH
#define TFX_CUDA_FUSED_EVALUATE_CUH

#include "../complex.cuh"

namespace tfx::fused {

// cos * (1 + i tan). Multiplying by the bracket first leaves a butterfly six fused multiply-adds.
struct alignas(16) Twiddle {
    double cos, tan;
};

// The roots of sibling nodes differ by a quarter turn, so only the even one's is stored, at this index.
TFX_EVERYWHERE constexpr int twiddle_index(int stage, int node) { return (1 << stage) / 2 + node / 2; }

// Only every other stage's twiddles have cubes, which are stored without gaps.
TFX_EVERYWHERE constexpr int cube_index(int twiddle, int first = 1) {
    return 2 * first > twiddle ? twiddle - first + first / 3 : cube_index(twiddle, 2 * first);
}

// Stands for a twiddle that is known to be 1.
struct One {};

template <int QUARTERS>
TFX_EVERYWHERE double2 turn(double2 z) {
    return QUARTERS == 0 ? z : QUARTERS > 0 ? double2{-z.y, z.x} : double2{z.y, -z.x};
}

// b * (1 + i tan)
TFX_EVERYWHERE double2 slant(double2 b, double tan) { return {fma(-tan, b.y, b.x), fma(tan, b.x, b.y)}; }

// (a, b) = (a + cos b, a - cos b)
TFX_EVERYWHERE void cross(double2 &a, double2 &b, double cos) {
    const double2 u = b;
    b = {fma(-cos, u.x, a.x), fma(-cos, u.y, a.y)};
    a = {fma(cos, u.x, a.x), fma(cos, u.y, a.y)};
}

// (a, b) = (a + w b, a - w b), where w is the twiddle times i^QUARTERS.
template <int QUARTERS>
TFX_EVERYWHERE void butterfly(double2 &a, double2 &b, One) {
    const double2 u = turn<QUARTERS>(b);
    b = {a.x - u.x, a.y - u.y};
    a = {a.x + u.x, a.y + u.y};
}

template <int QUARTERS>
TFX_EVERYWHERE void butterfly(double2 &a, double2 &b, Twiddle w) {
    b = turn<QUARTERS>(slant(b, w.tan));
    cross(a, b, w.cos);
}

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
template <int BITS, int TURN, int POLYS, int STAGE, int NODE, class Twiddles, class Sink>
TFX_EVERYWHERE void descend(double2 *values, Twiddles twiddles, Sink sink) {
    constexpr int HALF = 1 << (BITS - 1 - STAGE), FIRST = 2 * HALF * NODE, SIBLINGS = STAGE == 0 ? 1 : 2;
    constexpr Index<twiddle_index(STAGE, NODE)> INDEX;
    double2 *x = values + FIRST;
    const auto pair_at = [&](int offset, auto twiddle) {
#pragma unroll
        for (int j = offset; j < offset + (POLYS << BITS); j += 1 << BITS) {
            butterfly<0>(x[j], x[j + HALF], twiddle);
            if constexpr (SIBLINGS == 2)
                butterfly<TURN>(x[j + 2 * HALF], x[j + 3 * HALF], twiddle);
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
        descend<BITS, TURN, POLYS, STAGE + 1, 2 * NODE>(values, twiddles, sink);
        if constexpr (SIBLINGS == 2)
            descend<BITS, TURN, POLYS, STAGE + 1, 2 * NODE + 2>(values, twiddles, sink);
    }
}

// Two stages at once for one node, then all that lies below it, going forward. Its quarters are multiplied by 1, w, w^2
// and w^3, and the last takes only the ratio of its cosine to w's. That makes 22 operations of 24.
template <int BITS, int TURN, int POLYS, int STAGE, int NODE, class Twiddles, class Sink>
TFX_EVERYWHERE void descend_by_two(double2 *values, Twiddles twiddles, Sink sink) {
    constexpr int QUARTER = 1 << (BITS - 2 - STAGE), FIRST = 4 * QUARTER * NODE;
    constexpr Index<twiddle_index(STAGE + 1, 2 * NODE)> CHILD;
    const Twiddle square = twiddles.other(Index<twiddle_index(STAGE, NODE)>{});
    const Twiddle w = twiddles.other(CHILD), cube = twiddles.cube(CHILD);
#pragma unroll
    for (int i = 0; i < QUARTER * POLYS; i++) {
        double2 *x = values + FIRST + i / POLYS + (i % POLYS << BITS);
        double2 second = slant(x[QUARTER], w.tan), fourth = slant(x[3 * QUARTER], cube.tan);
        butterfly<NODE % 2 * TURN>(x[0], x[2 * QUARTER], square);
        cross(second, fourth, cube.cos);
        x[QUARTER] = second;
        x[3 * QUARTER] = turn<TURN>(fourth);
        cross(x[0], x[QUARTER], w.cos);
        cross(x[2 * QUARTER], x[3 * QUARTER], w.cos);
    }
    for_indices<0, 4>([&](auto j) {
        if constexpr (QUARTER == 1)
            sink(FIRST + j.value, values[FIRST + j.value]);
        else
            descend_by_two<BITS, TURN, POLYS, STAGE + 2, 4 * NODE + decltype(j)::value>(values, twiddles, sink);
    });
}

// Transforms POLYS consecutive polynomials in place, and calls sink(position, value of the first) as each position is
// done.
template <int BITS, int TURN, int POLYS = 1, class Twiddles, class Sink>
TFX_EVERYWHERE void evaluate(double2 *values, Twiddles twiddles, Sink sink) {
    if constexpr (BITS == 0)
        sink(0, values[0]);
    else
        descend<BITS, TURN, POLYS, 0, 0>(values, twiddles, sink);
}

// Twiddles in a table, STRIDE apart.
//
// Each node's leading butterfly has a table of its own. Every value but the first passes through exactly one leading
// butterfly as its b, so a factor on those twiddles and on the first coefficient scales all the results for free.
template <int STRIDE>
struct Table {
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
struct PlainTable {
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
