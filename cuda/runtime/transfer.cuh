// Copies to, from and within a GPU, in a queue's order.
#ifndef TFX_CUDA_RUNTIME_TRANSFER_CUH
#define TFX_CUDA_RUNTIME_TRANSFER_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

// The pinned memory of a queue. One that failed to be made must still be freed.
tfhex_status staging_new(Staging &staging);
void staging_free(Staging &staging);

// The backend's upload, download and copy, as backend.h defines them.
tfhex_status copy_in(tfx_queue *handle, void *to, const void *from, size_t bytes);
tfhex_status copy_out(tfx_queue *handle, void *to, const void *from, size_t bytes);
tfhex_status copy(tfx_queue *handle, void *to, const void *from, size_t bytes);

} // namespace tfx

#endif
