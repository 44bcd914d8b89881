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

// Stands for a twiddle that is known to be 1.
struct One {};

template <int QUARTERS>
TFX_EVERYWHERE double2 turn(double2 z) {
    return QUARTERS == 0 ? z : QUARTERS > 0 ? double2{-z.y, z.x} : double2{z.y, -z.x};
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
    const double2 u = turn<QUARTERS>({fma(-w.tan, b.y, b.x), fma(w.tan, b.x, b.y)});
    b = {fma(-w.cos, u.x, a.x), fma(-w.cos, u.y, a.y)};
    a = {fma(w.cos, u.x, a.x), fma(w.cos, u.y, a.y)};
}

template <int VALUE>
struct Index {
    static constexpr int value = VALUE;
};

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
    const Twiddle *leaders, *others;

    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I>) const {
        return leaders[I * STRIDE];
    }
    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        return others[I * STRIDE];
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
