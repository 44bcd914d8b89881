// Keyswitches on the GPU, for every engine.
#ifndef TFX_CUDA_KEYSWITCH_KEYSWITCH_CUH
#define TFX_CUDA_KEYSWITCH_KEYSWITCH_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

// Brings the keyswitch key for `role` to the GPU, if the evaluation key has one.
tfhex_status prepare_keyswitch(tfx_queue *queue, const tfhex_evalkey *key, tfx_role role);

// The scratch space that `keyswitch` takes, if tfx_queue_room gives `room`.
size_t keyswitch_bytes(tfx_keyswitch shape, size_t rows, size_t room);

// As backend.h defines it.
tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows);

} // namespace tfx

#endif
