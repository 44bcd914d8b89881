/*
 * Device memory that grows as needed and stays. Every byte is counted, and held to the cap, on the first device of its
 * list. Threads share a context, so the counts are atomic.
 */
#include "backend/backend.h"
#include "base/memory.h"

static tfx_device *account_of(tfx_device *device) { return device->first ? device->first : device; }

/* Bytes are counted before they are allocated, so that threads cannot pass the cap together. */
static tfhex_status claim(size_t *total, tfx_device *device, size_t bytes) {
    size_t held = __atomic_load_n(&device->bytes, __ATOMIC_RELAXED);
    do {
        REQUIRE(bytes <= device->cap - held, TFHEX_ERROR_MEMORY,
                "%zu bytes more would pass the memory cap of %zu, of which %zu are in use; raise the cap, free some "
                "memory, or use a smaller batch",
                bytes, device->cap, held);
        *total = held + bytes;
    } while (!__atomic_compare_exchange_n(&device->bytes, &held, *total, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return TFHEX_OK;
}

tfhex_status tfx_buffer_reserve(tfx_device *device, tfx_buffer *buffer, size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    if (bytes <= buffer->bytes)
        return TFHEX_OK;
    tfx_buffer_release(device, buffer);
    tfx_device *account = account_of(device);
    void *data = NULL;
    size_t total = 0;
    if (account->cap)
        TRY(claim(&total, account, bytes));
    const tfhex_status status = device->backend->allocate(device, &data, bytes);
    if (status != TFHEX_OK) {
        __atomic_sub_fetch(&account->bytes, account->cap ? bytes : 0, __ATOMIC_RELAXED);
        return status;
    }
    if (!account->cap) /* only now, or a request that is bound to fail would show in another thread's peak */
        total = __atomic_add_fetch(&account->bytes, bytes, __ATOMIC_RELAXED);
    *buffer = (tfx_buffer){data, bytes};

    size_t peak = __atomic_load_n(&account->peak_bytes, __ATOMIC_RELAXED);
    while (peak < total &&
           !__atomic_compare_exchange_n(&account->peak_bytes, &peak, total, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return TFHEX_OK;
}

void tfx_buffer_release(tfx_device *device, tfx_buffer *buffer) {
    if (!buffer->data)
        return;
    device->backend->release(device, buffer->data);
    __atomic_sub_fetch(&account_of(device)->bytes, buffer->bytes, __ATOMIC_RELAXED);
    *buffer = (tfx_buffer){0};
}

/* Half of what is left stays for batches, tables, other streams and cuFFT's work area. Devices share the rest. */
size_t tfx_queue_room(const tfx_queue *queue) {
    const tfx_device *account = account_of(queue->device);
    if (!account->cap)
        return SIZE_MAX;
    const size_t own = queue->scratch.bytes, left = account->cap - __atomic_load_n(&account->bytes, __ATOMIC_RELAXED);
    const size_t room = (left + own) / (2 * (account->others + 1));
    return room > own ? room : own;
}
