// Queues on tfhex's own streams or on the caller's, and events.
#include "cuda/runtime/queue.cuh"

#include "cuda/runtime/transfer.cuh"

namespace tfx {

tfhex_status sync_queue(tfx_queue *queue) {
    return check(cudaStreamSynchronize(queue_of(queue).stream), "running a stream's work");
}

// A replayed graph would skip the checks, and read row descriptions that later calls have overwritten.
tfhex_status ready(tfx_queue *queue) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(check(cudaStreamIsCapturing(queue_of(queue).stream, &capture), "looking at the caller's stream"));
    REQUIRE(capture == cudaStreamCaptureStatusNone, TFHEX_ERROR_UNSUPPORTED,
            "tfhex cannot be captured in a CUDA graph; end the capture first");
    return TFHEX_OK;
}

void queue_delete(tfx_queue *handle) {
    Queue &queue = queue_of(handle);
    staging_free(queue.staging);
    if (queue.owns_stream)
        (void)cudaStreamDestroy(queue.stream);
    free(&queue);
}

tfhex_status queue_new(tfx_device *device, tfx_queue **handle, void *const *native) {
    REQUIRE(!native || *native != cudaStreamPerThread, TFHEX_ERROR_UNSUPPORTED,
            "cudaStreamPerThread is another stream on each thread; hand in one from cudaStreamCreate");
    Queue *queue = nullptr;
    TRY(ALLOCATE(queue, 1));
    queue->device = device;
    tfhex_status status = TFHEX_OK;
    if (native) {
        queue->stream = static_cast<cudaStream_t>(*native);
    } else {
        status = check(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking), "making a stream");
        queue->owns_stream = status == TFHEX_OK;
    }
    if (status == TFHEX_OK)
        status = staging_new(queue->staging);
    if (status == TFHEX_OK) // this fails if the caller's stream is on another GPU
        status =
            check(cudaEventRecord(queue->staging.done[0], queue->stream), "trying the stream on the context's GPU");
    if (status == TFHEX_OK)
        *handle = queue;
    else
        queue_delete(queue);
    return status;
}

tfhex_status event_new(tfx_device *, void **event) {
    cudaEvent_t made = nullptr;
    TRY(check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "making an event"));
    *event = made;
    return TFHEX_OK;
}

void event_free(tfx_device *, void *event) { (void)cudaEventDestroy(static_cast<cudaEvent_t>(event)); }

bool event_passed(tfx_device *, void *event) { return cudaEventQuery(static_cast<cudaEvent_t>(event)) == cudaSuccess; }

tfhex_status event_record(tfx_queue *queue, void *event) {
    return check(cudaEventRecord(static_cast<cudaEvent_t>(event), queue_of(queue).stream), "ordering streams");
}

tfhex_status event_wait(tfx_queue *queue, void *event) {
    return check(cudaStreamWaitEvent(queue_of(queue).stream, static_cast<cudaEvent_t>(event)), "ordering streams");
}

} // namespace tfx
