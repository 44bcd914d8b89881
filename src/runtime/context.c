/* Opening, sharing and describing contexts. */
#include "runtime/context.h"

#include "base/memory.h"
#include "runtime/options.h"

#include <stdlib.h>

size_t tfhex_gpu_count(void) { return tfx_cuda_count(); }

tfhex_status tfhex_context_new_with(tfhex_context **context, const tfhex_evalkey *key, const char *device,
                                    const char *options) {
    CLEAR_OUTPUT(context);
    REQUIRE_GIVEN(key);
    REQUIRE_GIVEN(device);
    tfx_options chosen;
    TRY(tfx_options_read(&chosen, options ? options : ""));

    tfhex_context *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->owner = key->owner;
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        made->keys[role] = key->keys[role].spec;
    made->carries = chosen.carries;
    atomic_init(&made->references, 1);
    made->programs.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    const tfhex_status status = tfx_devices_open(&made->list, key, device, chosen);
    made->device = made->list.at[0].device;
    if (status != TFHEX_OK) {
        free(made);
        return status;
    }
    tfx_spares_open(&made->spares, made->device);
    *context = made;
    return TFHEX_OK;
}

tfhex_status tfhex_context_new(tfhex_context **context, const tfhex_evalkey *key, const char *device) {
    return tfhex_context_new_with(context, key, device, "");
}

tfhex_context *tfx_context_share(const tfhex_context *context) {
    tfhex_context *shared = (tfhex_context *)context; /* only its atomic counters ever change */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

uint64_t tfx_context_serial(const tfhex_context *context) {
    return atomic_fetch_add(&((tfhex_context *)context)->schedules_made, 1);
}

void tfhex_context_free(tfhex_context *context) {
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    tfx_cache_clear(&context->programs);
    tfx_spares_release(&context->spares);
    tfx_devices_close(&context->list);
    free(context);
}

tfhex_status tfx_check_context(const tfhex_context *own, const char *what, const tfhex_context *context) {
    if (own == context)
        return TFHEX_OK;
    TRY(tfx_check_owner(&own->owner, what, &context->owner, "the stream"));
    return FAIL(TFHEX_ERROR_ARGUMENT, "%s and the stream belong to different contexts; make both from one", what);
}

tfhex_status tfx_queue_new(tfx_queue **queue, tfhex_context *context, tfx_device *device, void *const *native) {
    TRY(device->backend->queue_new(device, queue, native));
    (*queue)->id = atomic_fetch_add(&context->queues_made, 1);
    return TFHEX_OK;
}

const tfhex_params *tfhex_context_params(const tfhex_context *context) {
    return context ? &context->owner.params : NULL;
}

const char *tfhex_context_device(const tfhex_context *context) { return context ? context->list.name : ""; }

const char *tfhex_context_engine(const tfhex_context *context) {
    return context ? tfx_engine_name(context->device->engine) : "";
}

const char *tfhex_context_describe(const tfhex_context *context) { return context ? context->list.description : ""; }

size_t tfhex_context_memory(const tfhex_context *context) {
    return context ? __atomic_load_n(&context->device->bytes, __ATOMIC_RELAXED) : 0;
}

size_t tfhex_context_peak_memory(const tfhex_context *context) {
    return context ? __atomic_load_n(&context->device->peak_bytes, __ATOMIC_RELAXED) : 0;
}

uint64_t tfhex_context_bootstraps(const tfhex_context *context) {
    return context ? atomic_load(&context->bootstraps) : 0;
}

uint64_t tfhex_context_levels(const tfhex_context *context) { return context ? atomic_load(&context->levels) : 0; }
