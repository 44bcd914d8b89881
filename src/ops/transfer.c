/*
 * Moving rows into batches and out of them.
 *
 * A large ciphertext travels on the stream's second queue, where the batch's history orders it as it would another
 * stream's work: it waits only for what uses that batch. Raw words stay on the first, since the caller can see them.
 */
#include "ops/transfer.h"

#include "base/parallel.h"
#include "ops/lists.h"

enum {
    LARGE_WORDS = 1 << 17, /* 1 MiB, whose copy takes ten times as long as ordering two queues */
    PAGE_WORDS = 1 << 9,
    SPAN_WORDS = 1 << 19 /* 4 MiB, so that threads seldom meet in a huge page */
};

static tfx_queue *queue_for(tfhex_stream *stream, size_t words) {
    return words >= LARGE_WORDS ? tfx_stream_side(stream) : NULL;
}

static tfhex_status set_rows(tfx_call *call, tfx_rows rows, bool from_host) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_shape(call, rows.kind, rows.count, rows.width));
    for (size_t row = 0; row < rows.count && rows.bounds; row++)
        call->bounds[row] = rows.bounds[one_or_each(rows.bounds_count, row)];
    TRY(tfx_call_storage(call, false));
    if (rows.count == 0)
        return TFHEX_OK;
    tfx_copy *copy = from_host ? call->backend->upload : call->backend->copy;
    return copy(call->queue, call->words, rows.words, rows.count * rows.width * sizeof *rows.words);
}

tfhex_status tfx_batch_set(tfhex_stream *stream, tfhex_batch *out, tfx_rows rows) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, set_rows(&call, rows, false));
}

tfhex_status tfhex_batch_assign(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *ciphertext) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(ciphertext);
    TRY(tfx_check_owner(&ciphertext->owner, "the ciphertext", &stream->context->owner, "the context"));
    REQUIRE(ciphertext->kind != TFHEX_PACKED, TFHEX_ERROR_ARGUMENT,
            "packed results can only be decrypted; compute on the rows that they were packed from");
    if (ciphertext->kind == TFHEX_COMPACT)
        return tfx_batch_expand(stream, out, ciphertext);
    const size_t width = tfhex_params_row_words(&ciphertext->owner.params, ciphertext->kind);
    const size_t count = ciphertext->rows;
    const tfx_rows rows = {ciphertext->kind, count, width, ciphertext->words, ciphertext->bounds, count};
    tfx_call call = {.stream = stream, .out = out, .queue = queue_for(stream, count * width)};
    TRY(CALL_RUN(&call, set_rows(&call, rows, true)));
    out->type = ciphertext->type;
    return TFHEX_OK;
}

static tfhex_status check_word_count(const tfhex_batch *batch, const uint64_t *words, size_t count) {
    TRY(tfx_check_kind(batch->kind, TFX_WHOLE_ROWS, "batch"));
    REQUIRE_ARRAY(words, count);
    REQUIRE(count == batch->rows * batch->width, TFHEX_ERROR_ARGUMENT,
            "the batch has %zu rows of %zu words, but `count` is %zu", batch->rows, batch->width, count);
    return TFHEX_OK;
}

tfhex_status tfhex_batch_write(tfhex_stream *stream, tfhex_batch *batch, const uint64_t *words, size_t count,
                               const tfhex_bounds *bounds, size_t bounds_count) {
    REQUIRE_GIVEN(batch);
    REQUIRE_ARRAY(bounds, bounds_count);
    TRY(check_word_count(batch, words, count));
    if (batch->kind == TFHEX_POLYNOMIAL)
        REQUIRE(bounds_count == 0, TFHEX_ERROR_ARGUMENT, "clear polynomials have no bounds; give none");
    else
        TRY(check_one_or_each(bounds_count, batch->rows, "bounds"));
    for (size_t i = 0; i < bounds_count; i++)
        TRY(tfx_check_bounds(&batch->context->owner.params, batch->kind, bounds[i]));
    TRY(tfx_batch_set(
        stream, batch,
        (tfx_rows){batch->kind, batch->rows, batch->width, words, bounds_count ? bounds : NULL, bounds_count}));
    stream->exposed = true;
    batch->exposed = true;
    return TFHEX_OK;
}

static tfhex_status read_words(tfx_call *call, uint64_t *words, size_t count, const tfhex_batch *batch, bool callers) {
    TRY(tfx_call_begin(call, false));
    TRY(tfx_call_read(call, batch, TFX_ANY_KIND, "batch"));
    if (callers)
        TRY(check_word_count(batch, words, count));
    if (count == 0)
        return TFHEX_OK;
    call->stream->exposed = callers; /* a download from an exposed stream waits for all of it */
    if (callers)
        ((tfhex_batch *)batch)->exposed = true;
    tfx_copy *copy = callers ? call->backend->copy : call->backend->download;
    TRY(copy(call->queue, words, batch->storage.data, count * sizeof *words));
    return tfx_devices_check(&batch->context->list);
}

tfhex_status tfhex_batch_read(tfhex_stream *stream, uint64_t *words, size_t count, const tfhex_batch *batch) {
    tfx_call call = {.stream = stream};
    return tfx_call_end(&call, read_words(&call, words, count, batch, true));
}

typedef struct fresh_memory {
    uint64_t *words;
    size_t count;
} fresh_memory;

static void touch_span(const void *job, size_t span, size_t worker) {
    (void)worker;
    const fresh_memory *memory = job;
    for (size_t i = span * SPAN_WORDS; i < smaller((span + 1) * SPAN_WORDS, memory->count); i += PAGE_WORDS)
        memory->words[i] = 0;
}

tfhex_status tfhex_batch_download(tfhex_stream *stream, tfhex_ciphertext **ciphertext, const tfhex_batch *batch) {
    CLEAR_OUTPUT(ciphertext);
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(batch);
    REQUIRE(batch->kind != TFHEX_POLYNOMIAL, TFHEX_ERROR_ARGUMENT,
            "clear polynomials are no ciphertext; get their words with tfhex_batch_read");
    tfhex_ciphertext *made = NULL;
    const tfhex_context *context = batch->context;
    TRY(batch->kind == TFHEX_PACKED
            ? tfx_list_new(&made, &context->owner, batch->kind, context->keys[TFX_FOR_PACKING].list, batch->rows)
            : tfx_ciphertext_new(&made, &context->owner, batch->kind, batch->rows));
    made->type = batch->type;
    for (size_t row = 0; row < batch->rows; row++)
        made->bounds[row] = batch->bounds[row];

    /* Page faults cost more than the copy. Take them now, while the device may still be computing the batch. */
    const size_t count = tfhex_ciphertext_word_count(made);
    tfx_parallel_for(stream->context->device->threads, divide_up(count, SPAN_WORDS), touch_span,
                     &(fresh_memory){made->words, count});

    /* The caller may take a download as the sign that earlier copies of its own memory have run. */
    tfx_call call = {.stream = stream, .queue = stream->exposed ? NULL : queue_for(stream, count)};
    const tfhex_status status = tfx_call_end(&call, read_words(&call, made->words, count, batch, false));
    if (status == TFHEX_OK)
        *ciphertext = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}
