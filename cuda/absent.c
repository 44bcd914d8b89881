/* Stands for this folder in a build without the CUDA toolkit. */
#include "backend/backend.h"

#ifdef TFX_FOR_CARGO
#define CURE "turn on the crate's cuda feature, which needs the CUDA toolkit"
#else
#define CURE "install the CUDA toolkit and build it again"
#endif

size_t tfx_cuda_count(void) { return 0; }

tfhex_status tfx_cuda_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options) {
    (void)device, (void)key, (void)options;
    return FAIL(TFHEX_ERROR_UNAVAILABLE, "this tfhex was built without CUDA; " CURE ", or use \"cpu\"");
}
