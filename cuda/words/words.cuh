// The operations that go through their rows a word at a time, as backend.h defines them.
#ifndef TFX_CUDA_WORDS_WORDS_CUH
#define TFX_CUDA_WORDS_WORDS_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

tfhex_status linear(tfx_queue *queue, const tfx_linear *given);
tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows, tfx_rounding rounding);
tfhex_status sample_extract(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                            const size_t *coefficients, size_t count);
tfhex_status expand(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
tfhex_status pack(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);

} // namespace tfx

#endif
