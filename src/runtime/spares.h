/*
 * A pool of device memory: the storage of freed batches, kept for later batches of the same size. Releasing memory
 * waits for the whole GPU, whereas putting it here waits for nothing.
 *
 * Queued work may still use a *spare*, so it keeps its batch's history. It goes only to a queue that comes after all
 * that work anyway: each use was on that very queue, or is over. So no stream ever waits for another on its account. A
 * use by a call that failed halfway never counts as over.
 *
 * All spares are released when memory runs short, when a stream is freed, and when they would pass their limits.
 */
#ifndef TFX_RUNTIME_SPARES_H
#define TFX_RUNTIME_SPARES_H

#include "runtime/history.h"

#include <pthread.h>

enum { TFX_MOST_SPARES = 256, TFX_SPARE_BYTES = 1 << 30 };

typedef struct tfx_spare {
    tfx_buffer storage;
    tfx_history *history;
} tfx_spare;

typedef struct tfx_spares {
    pthread_mutex_t lock;
    tfx_device *device;
    size_t count, bytes;
    tfx_spare at[TFX_MOST_SPARES]; /* the oldest first */
} tfx_spares;

/* Begins the spares, which start zeroed, of a context's first device. They must stay at this address. */
void tfx_spares_open(tfx_spares *spares, tfx_device *device);

/* Takes over storage and its history, and keeps or releases them. A device without events has no wait to save. */
void tfx_spares_put(tfx_spares *spares, tfx_spare spare);

/* Fills an empty buffer with that many bytes that `queue` may write at once: a spare, or else new memory. */
tfhex_status tfx_spares_take(tfx_spares *spares, tfx_buffer *buffer, const tfx_queue *queue, size_t bytes);

/* Releases all spares, which waits for the work that uses them. Returns whether there were any. */
bool tfx_spares_release(tfx_spares *spares);

#endif
