/* Describes a GPU, and chooses the engine for a parameter set on it. */
#include "cuda/runtime/select.h"

#include "params/gpu_shapes.h"

#include <stdio.h>

enum {
    /* Larger transforms can be less accurate than the noise model allows: 2.3 times its variance for N = 8192. */
    CUFFT_ACCURATE_SIZE = 2048,
    FULL_FP64_RATIO = 2, /* as on an A100 or an H100 */
};

static bool has_clusters(tfx_gpu_traits gpu) { return tfx_select_usable(gpu, true, 2, TFX_HOPPER_SHARED_BYTES); }

static bool toolkit_denies_clusters(tfx_gpu_traits gpu) {
    const bool old = gpu.old_toolkit;
    gpu.old_toolkit = false;
    return old && has_clusters(gpu);
}

void tfx_describe_gpu(char *text, size_t size, const char *name, tfx_gpu_traits gpu) {
    char fp64[128] = "";
    if (gpu.fp64_ratio > 2 * FULL_FP64_RATIO)
        (void)snprintf(fp64, sizeof fp64,
                       ", FP64 at 1/%u rate (a few thousand lookups a second at best, and one lookup is slower than on "
                       "a CPU core)",
                       gpu.fp64_ratio);
    (void)snprintf(text, size, "%.100s, sm_%u, %u SMs%s%s%s", name, gpu.capability, gpu.multiprocessors,
                   gpu.portable ? ", portable kernels" : "",
                   toolkit_denies_clusters(gpu) ? ", no cluster kernels (built with CUDA 12.0)" : "", fp64);
}

tfhex_status tfx_select_engine(tfx_engine *engine, const tfhex_params *params, tfx_gpu_traits gpu) {
    const bool fits = tfx_is_fused(params, has_clusters(gpu));
    REQUIRE(fits || *engine != TFX_ENGINE_FUSED || !toolkit_denies_clusters(gpu) || !tfx_is_fused(params, true),
            TFHEX_ERROR_UNSUPPORTED,
            "the fused kernel for %s needs CUDA 12.1 or newer, and CUDA 12.0 built this tfhex; use engine=cufft",
            params->name);
    REQUIRE(fits || *engine != TFX_ENGINE_FUSED, TFHEX_ERROR_UNSUPPORTED,
            "the fused engine has no kernel for %s on this GPU (docs/devices.md lists its shapes); use engine=cufft",
            params->name);
    if (*engine == TFX_ENGINE_AUTO)
        *engine = fits ? TFX_ENGINE_FUSED : TFX_ENGINE_CUFFT;
    return TFHEX_OK;
}

tfhex_status tfx_select_reproducible(tfx_engine *engine, const tfhex_params *params) {
    const bool everywhere = tfx_is_fused(params, false);
    REQUIRE(everywhere || *engine != TFX_ENGINE_FUSED, TFHEX_ERROR_UNSUPPORTED,
            "the fused engine has no kernel for %s that every GPU runs; for reproducible results, use engine=exact",
            params->name);
    if (!everywhere || *engine == TFX_ENGINE_CUFFT)
        *engine = TFX_ENGINE_EXACT;
    return TFHEX_OK;
}

tfx_product_shape tfx_select_shape(tfx_engine engine, const tfhex_params *params) {
    const bool inaccurate = engine == TFX_ENGINE_CUFFT && params->polynomial_size > CUFFT_ACCURATE_SIZE;
    return step_shape(params, engine == TFX_ENGINE_EXACT, inaccurate);
}

bool tfx_select_usable(tfx_gpu_traits gpu, bool staged, unsigned cluster, size_t shared_bytes) {
    return shared_bytes <= gpu.shared_bytes && (!staged || (gpu.capability >= 90 && !gpu.portable)) &&
           (cluster == 1 || !gpu.old_toolkit);
}

size_t tfx_select_chunk(size_t count, size_t item_bytes, size_t budget, size_t multiple) {
    const size_t groups = divide_up(count, multiple), fitting = budget / item_bytes / multiple;
    return divide_up(groups, divide_up(groups, at_least_one(fitting))) * multiple;
}
