/* Contexts and their options. */
#include "runtime/context.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/size.h"
#include "base/text.h"

#include <stdlib.h>

static tfhex_status read_option(tfx_options *options, const char *name, const char *value) {
    if (tfx_text_equal(name, "engine")) {
        for (options->engine = 0; options->engine <= TFX_ENGINE_CPU; options->engine++)
            if (tfx_text_equal(value, tfx_engine_name(options->engine)))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "there is no engine \"%.40s\"; use auto, fused, cufft, exact or cpu", value);
    }
    if (tfx_text_equal(name, "kernels")) {
        for (options->kernels = 0; options->kernels <= TFX_KERNELS_AVX512; options->kernels++)
            if (tfx_text_equal(value, tfx_kernels_name(options->kernels)))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "the option kernels is auto, portable, avx2 or avx512, not \"%.40s\"", value);
    }
    if (tfx_text_equal(name, "carries")) {
        static const char *const names[] = {"auto", "ripple", "tree"};
        for (options->carries = 0; options->carries <= TFX_CARRIES_TREE; options->carries++)
            if (tfx_text_equal(value, names[options->carries]))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "the option carries is auto, ripple or tree, not \"%.40s\"", value);
    }
    if (tfx_text_equal(name, "memory")) {
        uint64_t cap = 0;
        REQUIRE(tfx_size_read(&cap, value) && cap > 0 && cap < SIZE_MAX, TFHEX_ERROR_ARGUMENT,
                "the option memory is a whole number of bytes from 1 on, or of K, M, G or T, as in 500M, not \"%.40s\"",
                value);
        options->cap = cap;
        return TFHEX_OK;
    }
    REQUIRE(tfx_text_equal(name, "threads"), TFHEX_ERROR_ARGUMENT,
            "there is no option \"%.40s\"; use carries, engine, kernels, memory or threads", name);
    REQUIRE(tfx_text_count(&options->threads, value, 1, TFX_MAX_THREADS), TFHEX_ERROR_ARGUMENT,
            "the option threads is a whole number from 1 to %d, not \"%.40s\"", TFX_MAX_THREADS, value);
    return TFHEX_OK;
}

static tfhex_status read_options(tfx_options *options, const char *given) {
    char copy[TFX_MESSAGE_SIZE];
    REQUIRE(strlen(given) < sizeof copy, TFHEX_ERROR_ARGUMENT, "the options are over %zu bytes long", sizeof copy - 1);
    for (char *rest = memcpy(copy, given, strlen(given) + 1); rest;) {
        char *value = tfx_text_cut(&rest, ", \t");
        if (!*value)
            continue;
        const char *name = tfx_text_cut(&value, "=");
        REQUIRE(value, TFHEX_ERROR_ARGUMENT, "the option \"%.40s\" has no value; write name=value, without spaces",
                name);
        TRY(read_option(options, name, value));
    }
    return TFHEX_OK;
}

size_t tfhex_gpu_count(void) { return tfx_cuda_count(); }

tfhex_status tfhex_context_new_with(tfhex_context **context, const tfhex_evalkey *key, const char *device,
                                    const char *options) {
    CLEAR_OUTPUT(context);
    REQUIRE_GIVEN(key);
    REQUIRE_GIVEN(device);
    tfx_options chosen = {.threads = (unsigned)tfx_core_count()};
    TRY(read_options(&chosen, options ? options : ""));

    tfhex_context *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->owner = key->owner;
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        made->keys[role] = key->keys[role].spec;
    made->carries = chosen.carries;
    atomic_init(&made->references, 1);
    const tfhex_status status = tfx_devices_open(&made->list, key, device, chosen);
    made->device = made->list.at[0].device;
    if (status == TFHEX_OK)
        *context = made;
    else
        free(made);
    return status;
}

tfhex_status tfhex_context_new(tfhex_context **context, const tfhex_evalkey *key, const char *device) {
    return tfhex_context_new_with(context, key, device, "");
}

tfhex_context *tfx_context_share(const tfhex_context *context) {
    tfhex_context *shared = (tfhex_context *)context; /* only its atomic counters ever change */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void tfhex_context_free(tfhex_context *context) {
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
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
