// The roots of unity that each thread of a cluster kernel needs, which it picks from a table of them all before the
// first step.
#ifndef TFX_CUDA_FUSED_CLUSTER_FACTORS_CUH
#define TFX_CUDA_FUSED_CLUSTER_FACTORS_CUH

#include "cuda/fused/cluster/tiling.cuh"
#include "cuda/fused/common/roots.cuh"

namespace tfx::fused {

// A pass's factors are the powers of rho for its gap, then its leading twiddles (see TwiddleTable). The last pass folds
// the untwist into its leading twiddles, so it also has its other twiddles, and the untwist of its first value. The
// first pass has none: its twiddles are the same for all threads, and are among the Constants.
template <class Tiling>
struct FactorList {
    TFX_EVERYWHERE static constexpr int leaders(int pass) { return (1 << Tiling::gap_of(pass).bits) - 1; }

    TFX_EVERYWHERE static constexpr int others(int pass) {
        return leaders(pass) + (pass == Tiling::LAST ? (1 << Tiling::WIDTH) / 2 : 0);
    }

    TFX_EVERYWHERE static constexpr int count(int pass) {
        const int values = 1 << Tiling::field_of(pass).bits;
        return pass == 0 ? 0 : others(pass) + (pass == Tiling::LAST ? values / 4 + 1 : values / 2);
    }

    // Where a pass's factors begin: in a thread's own list, or in a table for all threads.
    TFX_EVERYWHERE static constexpr int start(int pass, bool in_table) {
        return pass == 0 ? 0 : start(pass - 1, in_table) + count(pass - 1) * (in_table ? Tiling::span(pass - 1) : 1);
    }

    // Factor I of the thread whose first element is given.
    //
    // On the way back, coefficient j is z^-j times the spectrum, read as a polynomial in its frequency, at z^-4j.
    template <int PASS, int I>
    TFX_EVERYWHERE static double2 pick(Roots roots, unsigned element) {
        constexpr int SIZE = Tiling::Shape::SIZE, POINTS = SIZE / 2, SIGN = PASS <= Tiling::MIDDLE ? 1 : -1;
        constexpr Range FIELD = Tiling::field_of(PASS);
        constexpr int ABOVE = FIELD.low + FIELD.bits, DEPTH = Tiling::BITS - ABOVE;
        constexpr int LEADERS = leaders(PASS), OTHERS = others(PASS), COUNT = count(PASS);
        const auto below = int(field(element, 0, FIELD.low));
        const int rho =
            SIGN > 0 ? node_exponent(POINTS, DEPTH, field(element, ABOVE, DEPTH)) : -4 * below * (POINTS >> FIELD.low);
        const auto wrapped = [](int exponent) { return unsigned(exponent) % (2 * SIZE); };
        if (I < LEADERS)
            return roots.plain[wrapped(rho * (I + 1))];
        if (PASS == Tiling::LAST && I == COUNT - 1)
            return roots.plain[wrapped(-below)];
        constexpr TwiddleAngle ANGLE(SIZE, SIGN, I - (I < OTHERS ? LEADERS : OTHERS));
        const Twiddle twiddle = roots.twiddles[wrapped(ANGLE.exponent(rho) - (I < OTHERS ? below : 0))];
        return {twiddle.cos, twiddle.tan};
    }
};

// One pass's factors, STRIDE apart, as `evaluate` takes them.
template <int STRIDE, int LEADERS, int OTHERS>
struct Factors {
    double2 *first;

    TFX_EVERYWHERE double2 &operator[](int i) const { return first[i * STRIDE]; }

    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I>) const {
        return {(*this)[LEADERS + I].x, (*this)[LEADERS + I].y};
    }
    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        return {(*this)[OTHERS + I].x, (*this)[OTHERS + I].y};
    }
};

} // namespace tfx::fused

#endif
