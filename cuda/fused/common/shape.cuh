// The shapes that have fused kernels, as C++ types. params/gpu_shapes.h lists them.
//
// A polynomial is N/2 complex values, as in math/fft.h. Throughout fused/, z is exp(i pi / N).
#ifndef TFX_CUDA_FUSED_COMMON_SHAPE_CUH
#define TFX_CUDA_FUSED_COMMON_SHAPE_CUH

#include "cuda/runtime/complex.cuh"

#include <cstddef>
#include <cstdint>
#include <type_traits>

extern "C" {
#include "base/error.h"
#include "params/gpu_shapes.h"
}

namespace tfx::fused {

template <int LOG_SIZE, int MASKS, int LEVELS_, int LEAST_GROUPING_, int MOST_GROUPING_>
struct Shape {
    static constexpr int SIZE = 1 << LOG_SIZE;                              // N
    static constexpr int POINTS = SIZE / 2, BITS = LOG_SIZE - 1;            // of a spectrum, and of an index into one
    static constexpr int POLYS = MASKS + 1, LEVELS = LEVELS_;               // a GLWE's polynomials, and gadget levels
    static constexpr int TERMS = POLYS * LEVELS, KEY_POLYS = TERMS * POLYS; // a GGSW's rows, and its polynomials
    static constexpr int LEAST_GROUPING = LEAST_GROUPING_, MOST_GROUPING = MOST_GROUPING_;
    static constexpr int FRACTION = LEVELS == 1 ? 32 : 38; // the accumulator keeps this many top bits of each word
    using Word = std::conditional_t<(FRACTION > 32), uint64_t, uint32_t>;

    static bool matches(const tfhex_params &params) {
        return params.polynomial_size == SIZE && params.glwe_dimension == MASKS && params.bootstrap.levels == LEVELS;
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the name of a type takes none
#define TFX_DEFINE_SHAPE(name, log_size, masks, levels, sum_bits, least_grouping, most_grouping, clusters)             \
    using name = Shape<log_size, masks, levels, least_grouping, most_grouping>;
TFX_FUSED_SHAPES(TFX_DEFINE_SHAPE)
#undef TFX_DEFINE_SHAPE
// NOLINTEND(bugprone-macro-parentheses)

// Returns action(Shape{}) for the set's shape. A shape that is not listed is an error.
template <class Action>
tfhex_status with_shape(const tfhex_params &params, Action action) {
#define TFX_TRY_SHAPE(name, ...)                                                                                       \
    if (name::matches(params))                                                                                         \
        return action(name{});
    TFX_FUSED_SHAPES(TFX_TRY_SHAPE)
#undef TFX_TRY_SHAPE
    return FAIL(TFHEX_ERROR_UNSUPPORTED, "the fused engine does not know the shape of %s; use engine=cufft",
                params.name);
}

// Bits `low` and up of x, `bits` of them.
TFX_EVERYWHERE constexpr unsigned field(unsigned x, int low, int bits) { return x >> low & ((1U << bits) - 1); }

// The lowest `bits` bits, up to 16, in reverse. With no loop, it folds into a constant wherever an index needs one.
TFX_EVERYWHERE constexpr unsigned reversed(unsigned x, int bits) {
    x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
    x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
    x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
    return ((x & 0xFF) << 8 | x >> 8) >> (16 - bits);
}

} // namespace tfx::fused

#endif
