/* Stands for this folder in a build without the CUDA toolkit. */
#include "backend/backend.h"

size_t tfx_cuda_count(void) { return 0; }

tfhex_status tfx_cuda_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options) {
    (void)device, (void)key, (void)options;
    return FAIL(TFHEX_ERROR_UNAVAILABLE,
                "this tfhex was built without CUDA; install the CUDA toolkit and build it again, or use \"cpu\"");
}
