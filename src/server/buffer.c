/* Memory that grows as needed and stays, on the device and on the host. */
#include "core/memory.h"
#include "server/handles.h"

#include <stdlib.h>

tfhex_status tfx_buffer_reserve(tfx_device *device, tfx_buffer *buffer, size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    if (bytes <= buffer->bytes)
        return TFHEX_OK;
    tfx_buffer_release(device, buffer);
    void *data = NULL;
    TRY(device->backend->allocate(device, &data, bytes));
    *buffer = (tfx_buffer){data, bytes};

    const size_t total = __atomic_add_fetch(&device->bytes, bytes, __ATOMIC_RELAXED);
    size_t peak = __atomic_load_n(&device->peak_bytes, __ATOMIC_RELAXED);
    while (peak < total &&
           !__atomic_compare_exchange_n(&device->peak_bytes, &peak, total, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return TFHEX_OK;
}

void tfx_buffer_release(tfx_device *device, tfx_buffer *buffer) {
    if (!buffer->data)
        return;
    device->backend->release(device, buffer->data);
    __atomic_sub_fetch(&device->bytes, buffer->bytes, __ATOMIC_RELAXED);
    *buffer = (tfx_buffer){0};
}

void *tfx_scratch_take(tfx_scratch *scratch, size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    if (scratch->data && bytes <= scratch->bytes)
        return memset(scratch->data, 0, bytes);
    free(scratch->data);
    *scratch = (tfx_scratch){tfx_allocate(count, size), bytes};
    return scratch->data;
}
