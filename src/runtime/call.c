/*
 * The frame of an operation: ordering it among streams, taking storage for its result, and committing that or dropping
 * it.
 */
#include "runtime/call.h"

#include "base/memory.h"
#include "runtime/history.h"
#include "runtime/multi/split.h"

#include <stdlib.h>

tfhex_status tfx_call_begin(tfx_call *call, bool writes) {
    const tfhex_stream *stream = call->stream;
    REQUIRE_GIVEN(stream);
    TRY(tfx_stream_check(stream));
    call->params = &stream->context->owner.params;
    call->device = stream->context->device;
    call->backend = call->device->backend;
    if (!call->queue)
        call->queue = stream->queue;
    if (stream->borrowed)
        TRY(call->backend->ready(call->queue));
    if (!writes)
        return TFHEX_OK;
    REQUIRE(call->out, TFHEX_ERROR_ARGUMENT, "the output batch is null; make one with tfhex_batch_new");
    TRY(tfx_check_context(call->out->context, "the output batch", stream->context));
    return tfx_history_wait(call->out->history, call->queue, true);
}

static tfhex_status make_room_to_read(tfhex_stream *stream, size_t used) {
    if (used < stream->read_capacity)
        return TFHEX_OK;
    const size_t capacity = 2 * used + 4;
    const tfhex_batch **grown = (const tfhex_batch **)tfx_allocate(capacity, sizeof(const tfhex_batch *));
    if (!grown)
        return TFHEX_ERROR_MEMORY;
    for (size_t i = 0; i < used; i++)
        grown[i] = stream->read[i];
    free((void *)stream->read);
    stream->read = grown;
    stream->read_capacity = capacity;
    return TFHEX_OK;
}

static tfhex_status check_intact(tfx_call *call, const tfhex_batch *batch, const char *name) {
    call->refused = batch->lost;
    REQUIRE(!batch->lost, TFHEX_ERROR_DEVICE,
            "the rows of `%s` were lost to a fault on the device; upload or compute them again", name);
    return TFHEX_OK;
}

tfhex_status tfx_call_keep(tfx_call *call) { return check_intact(call, call->out, "out"); }

tfhex_status tfx_call_read(tfx_call *call, const tfhex_batch *batch, unsigned kinds, const char *name) {
    tfhex_stream *stream = call->stream;
    REQUIRE(batch, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", name);
    TRY(tfx_check_context(batch->context, "an input batch", stream->context));
    TRY(tfx_check_kind(batch->kind, kinds, name));
    TRY(check_intact(call, batch, name));
    for (size_t i = call->inputs; i-- > 0;)
        if (stream->read[i] == batch)
            return TFHEX_OK;
    TRY(make_room_to_read(stream, call->inputs));
    TRY(tfx_history_wait(batch->history, call->queue, false));
    stream->read[call->inputs++] = batch;
    return TFHEX_OK;
}

tfhex_status tfx_call_shape(tfx_call *call, tfhex_kind kind, size_t rows, size_t width) {
    call->kind = kind;
    call->rows = rows;
    call->width = width;
    if (rows > call->out->bounds_capacity)
        TRY(ALLOCATE(call->grown_bounds, rows));
    return call->bounds ? TFHEX_OK : CALL_SCRATCH(call, call->bounds, rows);
}

tfhex_status tfx_call_rows(tfx_call *call, tfhex_kind kind, size_t rows) {
    return tfx_call_shape(call, kind, rows, tfhex_params_row_words(call->params, kind));
}

tfhex_status tfx_call_widen(tfx_call *call, tfhex_kind kind, const tfhex_bounds *bounds, size_t rows, double variance) {
    TRY(tfx_call_rows(call, kind, rows));
    for (size_t row = 0; row < rows; row++) {
        call->bounds[row] = bounds[row];
        call->bounds[row].noise = hypot(bounds[row].noise, sqrt(variance));
    }
    return TFHEX_OK;
}

tfhex_status tfx_call_storage(tfx_call *call, bool keep_previous) {
    const tfhex_batch *out = call->out;
    const size_t words = batch_words(out->context, call->kind, call->rows, call->width);
    const size_t old_bytes = out->rows * out->width * sizeof(uint64_t);
    call->previous = call->words = out->storage.data;
    if (size_product(words, sizeof(uint64_t)) > out->storage.bytes) {
        TRY(tfx_spares_take(&out->context->spares, &call->grown, call->queue, size_product(words, sizeof(uint64_t))));
        call->words = call->grown.data;
    } else if (keep_previous && old_bytes > 0) {
        TRY(tfx_buffer_reserve(call->device, &call->stream->snapshot, old_bytes, 1));
        TRY(call->backend->copy(call->queue, call->stream->snapshot.data, out->storage.data, old_bytes));
        call->previous = call->stream->snapshot.data;
    }
    return TFHEX_OK;
}

const uint64_t *tfx_call_words(const tfx_call *call, const tfhex_batch *batch, size_t row) {
    const uint64_t *words = batch == call->out ? call->previous : batch->storage.data;
    return words + row * batch->width;
}

void *tfx_call_scratch(tfx_call *call, size_t count, size_t size) {
    return tfx_scratch_take(&call->stream->arrays[call->arrays++], count, size);
}

static tfhex_status count_level(tfhex_context *context, size_t rows) {
    atomic_fetch_add(&context->bootstraps, rows);
    atomic_fetch_add(&context->levels, 1);
    return TFHEX_OK;
}

tfhex_status tfx_call_lookup(tfx_call *call, tfx_lookup lookup) {
    tfhex_context *context = call->stream->context;
    const tfx_shares shares = tfx_devices_share(&context->list, lookup.rows);
    TRY(shares.rows[0] < lookup.rows ? tfx_split_lookup(call->stream, lookup, &shares)
                                     : tfx_submit_lookup(call->stream, lookup));
    return count_level(context, lookup.rows);
}

tfhex_status tfx_call_lookup_on_device(tfx_call *call, tfx_lookup lookup) {
    TRY(tfx_buffer_reserve(call->device, &call->stream->switched, lookup.rows,
                           switched_bytes(call->params, lookup.kind)));
    TRY(tfx_lookup_on(call->queue, lookup, call->stream->switched.data));
    return count_level(call->stream->context, lookup.rows);
}

/*
 * Records the call's reads and its write in the batches' histories, and makes the result the output's. Storage that it
 * replaces is left in the call, for tfx_call_end to free.
 */
static tfhex_status commit(tfx_call *call) {
    tfhex_batch *out = call->out;
    for (size_t i = 0; i < call->inputs; i++)
        TRY(tfx_history_record(call->stream->read[i]->history, call->queue, false));
    if (!out)
        return TFHEX_OK;
    TRY(tfx_history_record(out->history, call->queue, true));
    const tfhex_batch old = *out;
    out->lost = false;
    out->kind = call->kind;
    out->type = call->type;
    out->rows = call->rows;
    out->width = call->width;
    if (call->grown_bounds) {
        out->bounds = call->grown_bounds;
        out->bounds_capacity = call->rows;
        call->grown_bounds = old.bounds;
    }
    for (size_t row = 0; row < call->rows; row++)
        out->bounds[row] = call->bounds[row];
    if (call->grown.data) {
        out->storage = call->grown;
        call->grown = old.storage;
    }
    return TFHEX_OK;
}

tfhex_status tfx_call_end(tfx_call *call, tfhex_status status) {
    if (status == TFHEX_OK)
        status = commit(call);
    if (status == TFHEX_ERROR_DEVICE && call->words && !call->grown.data)
        call->out->lost = true;
    tfx_buffer_release(call->device, &call->grown);
    free(call->grown_bounds);
    call->status = status;
    return call->refused ? status : tfx_stream_note(call->stream, status);
}

bool tfx_call_again(tfx_call *call) {
    if (call->status != TFHEX_ERROR_MEMORY)
        return false;
    const bool released = tfx_spares_release(&call->stream->context->spares); /* cuFFT cannot ask for them itself */
    if (call->device->cap)
        tfx_stream_trim(call->stream);
    else if (!released)
        return false;
    *call = (tfx_call){.stream = call->stream, .out = call->out, .queue = call->queue};
    return true;
}

tfhex_status tfx_check_same_rows(const tfhex_batch *a, const tfhex_batch *b) {
    REQUIRE(a->rows == b->rows, TFHEX_ERROR_ARGUMENT,
            "the inputs have %zu and %zu rows, and must have the same number; tfhex_linear can repeat or pick rows",
            a->rows, b->rows);
    return TFHEX_OK;
}
