// Operations that take the GPU one integer instruction each, with their definitions for the host's tests. Signs are
// changed this way because the FP64 units are the scarce ones.
#ifndef TFX_CUDA_FUSED_HORNER_BITS_CUH
#define TFX_CUDA_FUSED_HORNER_BITS_CUH

#include "cuda/runtime/complex.cuh"

#include <cstdint>
#include <cstring>

namespace tfx::fused::horner::bits {

// Of a number that is not 0.
TFX_EVERYWHERE unsigned trailing_zeros(unsigned x) {
#ifdef __CUDA_ARCH__
    return unsigned(__ffs(int(x)) - 1);
#else
    return unsigned(__builtin_ctz(x));
#endif
}

// The low and the high word of a * b.
TFX_EVERYWHERE uint2 multiply_wide(unsigned a, unsigned b) {
#ifdef __CUDA_ARCH__
    uint2 words;
    asm("{ .reg .b64 w; mul.wide.u32 w, %2, %3; mov.b64 {%0, %1}, w; }"
        : "=r"(words.x), "=r"(words.y)
        : "r"(a), "r"(b));
    return words;
#else
    return {a * b, unsigned(uint64_t(a) * b >> 32)};
#endif
}

// The low word of a number of two words, after a shift by the low five bits of `shift`.
TFX_EVERYWHERE unsigned shift_down(unsigned low, unsigned high, unsigned shift) {
#ifdef __CUDA_ARCH__
    return __funnelshift_r(low, high, shift);
#else
    return unsigned((uint64_t(high) << 32 | low) >> shift % 32);
#endif
}

// -x if the top bit of `sign` is set.
TFX_EVERYWHERE double with_sign_flipped(double x, unsigned sign) {
#ifdef __CUDA_ARCH__
    asm("{ .reg .b32 l, h; mov.b64 {l, h}, %0; lop3.b32 h, h, 0x80000000, %1, 0x78; mov.b64 %0, {l, h}; }"
        : "+d"(x)
        : "r"(sign));
    return x;
#else
    return sign >> 31 ? -x : x;
#endif
}

TFX_EVERYWHERE double negated_if_odd(double x, unsigned count) {
#ifdef __CUDA_ARCH__
    asm("{ .reg .b32 l, h; mov.b64 {l, h}, %0; mad.lo.u32 h, %1, 0x80000000, h; mov.b64 %0, {l, h}; }"
        : "+d"(x)
        : "r"(count));
    return x;
#else
    return count % 2 ? -x : x;
#endif
}

// The lowest `count` bits of a double's mantissa, as a signed number.
TFX_EVERYWHERE int low_mantissa(double x, unsigned count) {
#ifdef __CUDA_ARCH__
    int low = 0;
    asm("szext.wrap.s32 %0, %1, %2;" : "=r"(low) : "r"(__double2loint(x)), "r"(count));
    return low;
#else
    uint64_t all = 0;
    memcpy(&all, &x, sizeof all);
    return int(unsigned(all) << (32 - count)) >> (32 - count);
#endif
}

} // namespace tfx::fused::horner::bits

#endif
