/* How the options, and messages about them, spell the engines and the kernels. */
#include "backend/backend.h"

static const char *const engine_names[] = {
    [TFX_ENGINE_AUTO] = "auto",   [TFX_ENGINE_FUSED] = "fused", [TFX_ENGINE_CUFFT] = "cufft",
    [TFX_ENGINE_EXACT] = "exact", [TFX_ENGINE_CPU] = "cpu",
};

static const char *const kernels_names[] = {
    [TFX_KERNELS_AUTO] = "auto",
    [TFX_KERNELS_PORTABLE] = "portable",
    [TFX_KERNELS_AVX2] = "avx2",
    [TFX_KERNELS_AVX512] = "avx512",
};

const char *tfx_engine_name(tfx_engine engine) { return engine_names[engine]; }

const char *tfx_kernels_name(tfx_kernels kernels) { return kernels_names[kernels]; }
