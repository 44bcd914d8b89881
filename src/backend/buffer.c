/*
 * Device memory that grows as needed and stays. Every byte is counted, and held to the cap, on the first device of its
 * list. Threads share a context, so the counts are atomic.
 */
#include "backend/backend.h"
#include "base/memory.h"

static tfx_device *account_of(tfx_device *device) { return device->first ? device->first : device; }

/* Bytes are held before they are allocated, so that threads cannot pass the cap together. */
static tfhex_status claim(tfx_device *account, size_t bytes) {
    size_t held = __atomic_load_n(&account->held_bytes, __ATOMIC_RELAXED);
    do {
        REQUIRE(size_sum(held, bytes) <= account->cap, TFHEX_ERROR_MEMORY,
                "%zu bytes more would pass the memory cap of %zu, of which %zu are in use; raise the cap, free some "
                "memory, or use a smaller batch",
                bytes, account->cap, held);
    } while (!__atomic_compare_exchange_n(&account->held_bytes, &held, held + bytes, true, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED));
    return TFHEX_OK;
}

static tfhex_status allocate(tfx_device *device, tfx_buffer *buffer, size_t bytes) {
    tfx_device *account = account_of(device);
    const size_t claimed = account->cap ? bytes : 0;
    void *data = NULL;
    if (claimed)
        TRY(claim(account, claimed));
    const tfhex_status status = device->backend->allocate(device, &data, bytes);
    if (status != TFHEX_OK) {
        __atomic_sub_fetch(&account->held_bytes, claimed, __ATOMIC_RELAXED);
        return status;
    }
    __atomic_add_fetch(&account->held_bytes, bytes - claimed, __ATOMIC_RELAXED);
    *buffer = (tfx_buffer){data, bytes};
    tfx_buffer_take_back(device, *buffer);
    return TFHEX_OK;
}

/* Whether buffers may be aside. It may also say so while another thread allocates, which costs only a second try. */
static bool has_reserves(const tfx_device *account) {
    return account->reclaim && __atomic_load_n(&account->held_bytes, __ATOMIC_RELAXED) !=
                                   __atomic_load_n(&account->bytes, __ATOMIC_RELAXED);
}

tfhex_status tfx_buffer_reserve(tfx_device *device, tfx_buffer *buffer, size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    if (bytes <= buffer->bytes)
        return TFHEX_OK;
    tfx_buffer_release(device, buffer);
    const tfx_device *account = account_of(device);
    const bool had_reserves = has_reserves(account); /* another thread may reclaim them meanwhile */
    const tfhex_status status = allocate(device, buffer, bytes);
    if (status != TFHEX_ERROR_MEMORY || !(had_reserves || has_reserves(account)))
        return status;
    account->reclaim(account->keeper);
    return allocate(device, buffer, bytes);
}

void tfx_buffer_take_back(tfx_device *device, tfx_buffer buffer) {
    tfx_device *account = account_of(device);
    const size_t total = __atomic_add_fetch(&account->bytes, buffer.bytes, __ATOMIC_RELAXED);
    size_t peak = __atomic_load_n(&account->peak_bytes, __ATOMIC_RELAXED);
    while (peak < total &&
           !__atomic_compare_exchange_n(&account->peak_bytes, &peak, total, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

void tfx_buffer_set_aside(tfx_device *device, tfx_buffer buffer) {
    __atomic_sub_fetch(&account_of(device)->bytes, buffer.bytes, __ATOMIC_RELAXED);
}

void tfx_buffer_discard(tfx_device *device, tfx_buffer *buffer) {
    device->backend->release(device, buffer->data);
    __atomic_sub_fetch(&account_of(device)->held_bytes, buffer->bytes, __ATOMIC_RELEASE);
    *buffer = (tfx_buffer){0};
}

void tfx_buffer_release(tfx_device *device, tfx_buffer *buffer) {
    if (!buffer->data)
        return;
    tfx_buffer_set_aside(device, *buffer);
    tfx_buffer_discard(device, buffer);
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
