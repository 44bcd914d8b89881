/* Each submission is one upload of arguments, and the backend's calls that read them. */
#include "runtime/submit.h"

tfhex_status tfx_submit_arguments(tfhex_stream *stream, const void *from, size_t bytes) {
    tfx_device *device = stream->context->device;
    TRY(tfx_buffer_reserve(device, &stream->arguments, bytes, 1));
    return device->backend->upload(stream->queue, stream->arguments.data, from, bytes);
}

tfhex_status tfx_submit_map(tfhex_stream *stream, const tfx_map *map, size_t width, size_t body) {
    if (map->rows == 0)
        return TFHEX_OK;
    TRY(tfx_submit_arguments(stream, map->sums, map_bytes(map->room, map->addend_count)));
    const tfx_linear linear = map_at(map, stream->arguments.data, width, body);
    return stream->context->device->backend->linear(stream->queue, &linear);
}

tfhex_status tfx_submit_lookup(tfhex_stream *stream, tfx_lookup lookup) {
    tfx_device *device = stream->context->device;
    TRY(tfx_submit_arguments(stream, lookup.rotations, lookup.rows * sizeof *lookup.rotations));
    TRY(tfx_buffer_reserve(device, &stream->switched, lookup.rows, switched_bytes(&device->params, lookup.kind)));
    lookup.rotations = stream->arguments.data;
    return tfx_lookup_on(stream->queue, lookup, stream->switched.data);
}
