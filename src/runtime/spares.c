/* The spares are a short array. When it is full, all go at once, since one wait for the device then serves for all. */
#include "runtime/spares.h"

#include <string.h>

static void release_locked(tfx_spares *spares) {
    while (spares->count) {
        tfx_spare *spare = &spares->at[--spares->count];
        tfx_buffer_discard(spares->device, &spare->storage);
        tfx_history_free(spare->history, spares->device);
    }
    spares->bytes = 0;
}

bool tfx_spares_release(tfx_spares *spares) {
    pthread_mutex_lock(&spares->lock);
    const bool any = spares->count > 0;
    release_locked(spares);
    pthread_mutex_unlock(&spares->lock);
    return any;
}

static void reclaim(void *spares) { tfx_spares_release(spares); }

void tfx_spares_open(tfx_spares *spares, tfx_device *device) {
    pthread_mutex_init(&spares->lock, NULL);
    spares->device = device;
    device->reclaim = reclaim;
    device->keeper = spares;
}

void tfx_spares_put(tfx_spares *spares, tfx_spare spare) {
    if (!spare.storage.data || spare.storage.bytes > TFX_SPARE_BYTES || !spares->device->backend->event_new) {
        tfx_buffer_release(spares->device, &spare.storage);
        tfx_history_free(spare.history, spares->device);
        return;
    }
    pthread_mutex_lock(&spares->lock);
    if (spares->count == TFX_MOST_SPARES || spares->bytes + spare.storage.bytes > TFX_SPARE_BYTES)
        release_locked(spares);
    tfx_buffer_set_aside(spares->device, spare.storage);
    spares->at[spares->count++] = spare;
    spares->bytes += spare.storage.bytes;
    pthread_mutex_unlock(&spares->lock);
}

/* The latest spare is tried first, so that a loop gets the same addresses in each round. */
tfhex_status tfx_spares_take(tfx_spares *spares, tfx_buffer *buffer, const tfx_queue *queue, size_t bytes) {
    pthread_mutex_lock(&spares->lock);
    for (size_t i = spares->count; i-- > 0 && !buffer->data;) {
        tfx_spare *spare = &spares->at[i];
        if (spare->storage.bytes != bytes || !tfx_history_allows(spare->history, queue))
            continue;
        *buffer = spare->storage;
        tfx_buffer_take_back(spares->device, *buffer);
        tfx_history_free(spare->history, spares->device);
        spares->bytes -= bytes;
        memmove(spare, spare + 1, (--spares->count - i) * sizeof *spare);
    }
    pthread_mutex_unlock(&spares->lock);
    return tfx_buffer_reserve(spares->device, buffer, bytes, 1);
}
