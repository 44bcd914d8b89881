// Queues, which are CUDA streams, and the events that order them.
#ifndef TFX_CUDA_RUNTIME_QUEUE_CUH
#define TFX_CUDA_RUNTIME_QUEUE_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

// Frees a queue that is idle, and holds neither scratch space nor cuFFT's plans.
void queue_delete(tfx_queue *handle);

// These are as backend.h defines them.
tfhex_status queue_new(tfx_device *device, tfx_queue **handle, void *const *native);
tfhex_status sync_queue(tfx_queue *queue);
tfhex_status ready(tfx_queue *queue);
tfhex_status event_new(tfx_device *device, void **event);
void event_free(tfx_device *device, void *event);
bool event_passed(tfx_device *device, void *event);
tfhex_status event_record(tfx_queue *queue, void *event);
tfhex_status event_wait(tfx_queue *queue, void *event);

} // namespace tfx

#endif
