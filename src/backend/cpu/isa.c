/*
 * Which instruction set the kernels use: what the processor offers, what was asked for, and what the polynomials fit.
 */
#include "backend/cpu/kernels.h"

#ifdef __x86_64__
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* Not __builtin_cpu_supports: that needs libgcc's state, which programs in other languages do not link. */
static tfx_kernels widest_kernels(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 }; /* the system must save the registers too */
    unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA))
        return TFX_KERNELS_PORTABLE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(b, bit_AVX2) || !has_all(saved, SAVES_YMM))
        return TFX_KERNELS_PORTABLE;
    return has_all(b, bit_AVX512F | bit_AVX512DQ) && has_all(saved, SAVES_ZMM) ? TFX_KERNELS_AVX512 : TFX_KERNELS_AVX2;
}

static const tfx_isa *const isas[] = {[TFX_KERNELS_PORTABLE] = &tfx_portable_isa,
                                      [TFX_KERNELS_AVX2] = &tfx_avx2_isa,
                                      [TFX_KERNELS_AVX512] = &tfx_avx512_isa};
#else
static tfx_kernels widest_kernels(void) { return TFX_KERNELS_PORTABLE; }

static const tfx_isa *const isas[] = {[TFX_KERNELS_PORTABLE] = &tfx_portable_isa};
#endif

tfhex_status tfx_isa_choose(const tfx_isa **isa, tfx_kernels wanted) {
    const tfx_kernels widest = widest_kernels();
    REQUIRE(wanted <= widest, TFHEX_ERROR_UNAVAILABLE, "this processor lacks %s; use kernels=%s, or kernels=auto",
            wanted == TFX_KERNELS_AVX2 ? "AVX2 with FMA" : "AVX-512 F and DQ", isas[widest]->name);
    *isa = isas[wanted == TFX_KERNELS_AUTO ? widest : wanted];
    return TFHEX_OK;
}

const tfx_isa *tfx_isa_for_size(const tfx_isa *widest, size_t size) {
    for (size_t i = sizeof isas / sizeof(const tfx_isa *) - 1; i >= TFX_KERNELS_PORTABLE; i--)
        if (isas[i]->lanes <= widest->lanes && (isas[i]->lanes * isas[i]->lanes << TFX_END_STAGES) <= size / 2)
            return isas[i];
    return NULL;
}
