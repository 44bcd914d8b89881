// What the fused kernels' steps share. With G^-1 for the gadget decomposition, a step is
//
//     classic      accumulator += GGSW * G^-1((X^power - 1) * accumulator)
//     multi-bit    accumulator  = bundle * G^-1(accumulator)
//
// Each family spreads a step over threads as phases, between which those synchronise. The phases also run on the host,
// where they are tested against the exact product.
//
// The accumulator keeps the top Shape::FRACTION bits of each word. The key is scaled to match, so a product's
// coefficient is converted to int64, and its low bits are the result. params/gpu_shapes.h bounds the digits so that the
// conversion cannot overflow, and so that a word's digits and the bit that rounds them lie within those top bits.
#ifndef TFX_CUDA_FUSED_COMMON_STEP_CUH
#define TFX_CUDA_FUSED_COMMON_STEP_CUH

#include "cuda/fused/common/evaluate.cuh"
#include "cuda/fused/common/layout.cuh"

namespace tfx::fused {

// The twiddles that all threads share, in every shape. They are a kernel parameter, so instructions take them as
// operands.
struct Constants {
    Twiddle forward_outer[16], forward_cubes[10], inverse_inner[8];
    double2 untwist[32]; // exp(-i pi m / 64)
    double untwist_tangents[32];
    Twiddle inverse_line[16]; // as inverse_inner, for 32 values
};

// Computes them, in extended precision.
void make_twiddles(Constants &constants);

// The integer nearest to x, modulo the word's range. It needs |x| < 2^63.
template <class Word>
TFX_EVERYWHERE Word low_word(double x) {
#ifdef __CUDA_ARCH__
    return Word(__double2ll_rn(x));
#else
    return Word(llrint(x));
#endif
}

// A word's signed digits, from the least significant level up.
//
// A multi-bit accumulator is a transform's raw result, whose lowest bits are all 0, so ties are common. They go to
// even, as in gadget_tie_to_even.
template <class Shape, bool BUNDLED>
class Digits {
  public:
    TFX_EVERYWHERE Digits(typename Shape::Word word, unsigned base_log) : base_log(base_log) {
        const unsigned kept = base_log * Shape::LEVELS, dropped = Shape::FRACTION - kept;
        const unsigned down = BUNDLED ? ~uint32_t(word) >> dropped & 1 : 0;
        rest = int32_t((word + ((1U << dropped >> 1) - down)) >> (Shape::FRACTION - 32)) >> (32 - kept);
    }

    TFX_EVERYWHERE int32_t take(int level) {
        if (level == Shape::LEVELS - 1)
            return rest;
        const int32_t digit = int32_t(uint32_t(rest) << (32 - base_log)) >> (32 - base_log);
        rest = (rest - digit) >> base_log;
        return digit;
    }

  private:
    int32_t rest;
    unsigned base_log;
};

// Keeps ptxas from moving instructions across this point, by signalling an event that nothing counts. Left alone, it
// holds a transform's stores back until the arithmetic is done, which idles the FP64 units and spills registers.
TFX_EVERYWHERE void keep_order() {
#ifdef __CUDA_ARCH__
    asm volatile("pmevent 1;" ::: "memory");
#endif
}

// __syncwarp, in code that the host runs too.
TFX_EVERYWHERE void sync_warp() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

} // namespace tfx::fused

#endif
