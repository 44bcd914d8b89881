/*
 * Orders the queues that use one batch, so that no queue sees half-written rows. A read waits for the last write,
 * and a write for every earlier use. The waiting is done on the device, and queues that only read run side by side.
 */
#ifndef TFX_RUNTIME_HISTORY_H
#define TFX_RUNTIME_HISTORY_H

#include "backend/backend.h"

typedef struct tfx_history tfx_history;

/* An empty history. */
tfhex_status tfx_history_new(tfx_history **history);

/* Takes null too. `device` is the batch's. */
void tfx_history_free(tfx_history *history, tfx_device *device);

/* Makes `queue` wait for the other queues' uses that conflict. Call it before queueing work that uses the batch. */
tfhex_status tfx_history_wait(tfx_history *history, tfx_queue *queue, bool writes);

/* Whether `queue` may write without waiting for another, since every use is its own or is over. */
bool tfx_history_allows(tfx_history *history, const tfx_queue *queue);

/* Marks the end of the work that tfx_history_wait announced, once it is queued. This needs no memory. */
tfhex_status tfx_history_record(tfx_history *history, tfx_queue *queue, bool wrote);

#endif
