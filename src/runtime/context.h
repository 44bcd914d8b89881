/*
 * A context: an evaluation key, prepared on a list of devices. Its streams, batches and tables each hold a reference to
 * it.
 */
#ifndef TFX_RUNTIME_CONTEXT_H
#define TFX_RUNTIME_CONTEXT_H

#include "runtime/cache.h"
#include "runtime/multi/devices.h"
#include "runtime/spares.h"
#include "tfhex/server.h"

#include <stdatomic.h>

struct tfhex_context {
    atomic_size_t references;
    atomic_uint_fast64_t queues_made, schedules_made;
    atomic_uint_fast64_t bootstraps, levels; /* that have been queued */
    tfx_owner owner;
    tfx_key_spec keys[TFX_ROLES]; /* all zero for one that the evaluation key lacks */
    tfx_carries carries;
    tfx_device *device; /* the first of the list, which holds every batch and table */
    tfx_devices list;
    tfx_spares spares;
    tfx_cache programs; /* of eager calls */
};

/*
 * The rows that fill the context's hardware once, and about how long a lookup takes there: see backend.h. Schedules
 * choose by these, and a choice changes a result's bytes, so `exact` gives those of one typical GPU wherever it runs.
 */
enum { TFX_TYPICAL_WAVE = 128 };

static inline size_t context_wave(const tfhex_context *context) {
    return context->device->engine == TFX_ENGINE_EXACT ? TFX_TYPICAL_WAVE : tfx_devices_wave(&context->list);
}

static inline double context_cost(const tfhex_context *context, size_t rows) {
    return context->device->engine == TFX_ENGINE_EXACT ? (double)(TFX_TYPICAL_WAVE + rows)
                                                       : tfx_devices_cost(&context->list, rows);
}

/* Takes a reference to the context, which tfhex_context_free gives back. */
tfhex_context *tfx_context_share(const tfhex_context *context);

/* A number that no other schedule of the context has. */
uint64_t tfx_context_serial(const tfhex_context *context);

/* Fails unless `what`, made for `own`, can be used in `context`. */
tfhex_status tfx_check_context(const tfhex_context *own, const char *what, const tfhex_context *context);

/* Makes a queue on one of the context's devices, with an id of its own. `native` is as for the backend's queue_new. */
tfhex_status tfx_queue_new(tfx_queue **queue, tfhex_context *context, tfx_device *device, void *const *native);

#endif
