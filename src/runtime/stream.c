/* Streams: making, waiting for and freeing them. A fault on the device sticks to the stream that met it. */
#include "runtime/stream.h"

#include "runtime/batch.h"
#include "runtime/multi/split.h"

#include <stdio.h>
#include <stdlib.h>

static tfhex_status stream_new(tfhex_stream **stream, const tfhex_context *context, void *const *native) {
    CLEAR_OUTPUT(stream);
    REQUIRE_GIVEN(context);
    tfhex_stream *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->context = tfx_context_share(context);
    made->borrowed = native != NULL;
    tfhex_status status = tfx_queue_new(&made->queue, made->context, context->device, native);
    if (status == TFHEX_OK)
        status = tfx_batch_empty(&made->temporary, context, TFHEX_POLYNOMIAL, 0);
    if (status == TFHEX_OK)
        *stream = made;
    else
        tfhex_stream_free(made);
    return status;
}

tfhex_status tfhex_stream_new(tfhex_stream **stream, const tfhex_context *context) {
    return stream_new(stream, context, NULL);
}

tfhex_status tfhex_stream_from_cuda(tfhex_stream **stream, const tfhex_context *context, void *cuda_stream) {
    return stream_new(stream, context, &cuda_stream);
}

/* A caller's own queue holds work of which the library knows nothing, so nothing may overtake it. */
tfx_queue *tfx_stream_side(tfhex_stream *stream) {
    tfx_device *device = stream->context->device;
    if (!stream->side && !stream->borrowed && device->backend->event_new)
        (void)tfx_queue_new(&stream->side, stream->context, device,
                            NULL); /* without it, a full card can still be emptied */
    return stream->side;
}

tfhex_status tfx_stream_check(const tfhex_stream *stream) {
    REQUIRE(!*stream->fault, TFHEX_ERROR_DEVICE,
            "this stream stopped at an earlier fault (%s); make a new one, and if that fails, restart the process",
            stream->fault);
    return TFHEX_OK;
}

tfhex_status tfx_stream_note(tfhex_stream *stream, tfhex_status status) {
    if (status == TFHEX_ERROR_DEVICE && !*stream->fault)
        (void)snprintf(stream->fault, sizeof stream->fault, "%.380s", tfhex_last_error()); /* room for the cure */
    return status;
}

static tfhex_status sync_queues(tfhex_stream *stream) {
    const tfx_backend *backend = stream->context->device->backend;
    if (stream->side) /* first, since it is mostly idle, and asking then adds nothing to the wait */
        TRY(backend->sync(stream->side));
    stream->exposed = false;
    TRY(backend->sync(stream->queue));
    return tfx_devices_check(&stream->context->list);
}

tfhex_status tfhex_stream_sync(tfhex_stream *stream) {
    REQUIRE_GIVEN(stream);
    TRY(tfx_stream_check(stream));
    return tfx_stream_note(stream, sync_queues(stream));
}

static void release_buffers(tfhex_stream *stream) {
    tfx_device *device = stream->context->device;
    tfx_buffer_release(device, &stream->arguments);
    tfx_buffer_release(device, &stream->switched);
    tfx_buffer_release(device, &stream->snapshot);
    tfx_buffer_release(device, &stream->workspace);
    tfx_shelf_release(&stream->shelf, device);
}

void tfx_stream_trim(tfhex_stream *stream) {
    stream->context->device->backend->trim(stream->queue);
    release_buffers(stream);
    tfx_split_trim(stream->split);
}

void tfhex_stream_free(tfhex_stream *stream) {
    if (!stream)
        return;
    tfx_device *device = stream->context->device;
    if (stream->side)
        device->backend->queue_free(stream->side);
    if (stream->queue)
        device->backend->queue_free(stream->queue);
    tfx_split_free(stream->split);
    release_buffers(stream);
    tfhex_batch_free(stream->temporary);
    tfx_spares_release(&stream->context->spares);
    tfhex_context_free(stream->context);
    free(stream->operands[0].data);
    free(stream->operands[1].data);
    for (size_t i = 0; i < TFX_CALL_ARRAYS; i++)
        free(stream->arrays[i].data);
    free((void *)stream->read);
    free(stream);
}
