/* Batches: making them, and what they say of themselves. */
#include "runtime/batch.h"

#include "base/memory.h"
#include "objects/type.h"
#include "runtime/history.h"

#include <stdlib.h>

tfhex_status tfx_batch_empty(tfhex_batch **batch, const tfhex_context *context, tfhex_kind kind, size_t width) {
    tfhex_batch *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (tfhex_batch){.context = tfx_context_share(context), .kind = kind, .width = width};
    const tfhex_status status = tfx_history_new(&made->history);
    if (status == TFHEX_OK)
        *batch = made;
    else
        tfhex_batch_free(made);
    return status;
}

void tfhex_batch_free(tfhex_batch *batch) {
    if (!batch)
        return;
    /* Releasing waits, and the caller may take this call as the sign that copies of its own memory have run. */
    if (batch->exposed)
        tfx_buffer_release(batch->context->device, &batch->storage);
    tfx_spares_put(&batch->context->spares, (tfx_spare){batch->storage, batch->history});
    tfhex_context_free(batch->context);
    free(batch->bounds);
    free(batch);
}

tfhex_kind tfhex_batch_kind(const tfhex_batch *batch) { return batch ? batch->kind : TFHEX_LWE; }

size_t tfhex_batch_rows(const tfhex_batch *batch) { return batch ? batch->rows : 0; }

tfhex_type tfhex_batch_type(const tfhex_batch *batch) { return batch ? batch->type : (tfhex_type){0}; }

tfhex_status tfhex_batch_set_type(tfhex_batch *batch, tfhex_type type) {
    REQUIRE_GIVEN(batch);
    TRY(tfx_check_type(&batch->context->owner.params, type, batch->kind, batch->rows));
    batch->type = type;
    return TFHEX_OK;
}

size_t tfhex_batch_row_words(const tfhex_batch *batch) { return batch ? batch->width : 0; }

tfhex_status tfhex_batch_bounds(tfhex_bounds *bounds, const tfhex_batch *batch, size_t row) {
    REQUIRE_GIVEN(bounds);
    REQUIRE_GIVEN(batch);
    REQUIRE(row < batch->rows, TFHEX_ERROR_ARGUMENT, "there is no row %zu in a batch of %zu", row, batch->rows);
    *bounds = batch->bounds[row];
    return TFHEX_OK;
}

tfhex_status tfhex_batch_assume_range(tfhex_batch *batch, size_t first, size_t rows, int64_t min, int64_t max) {
    REQUIRE_GIVEN(batch);
    TRY(tfx_check_kind(batch->kind, TFX_CIPHERTEXT, "batch"));
    REQUIRE(first <= batch->rows && rows <= batch->rows - first, TFHEX_ERROR_ARGUMENT,
            "a batch of %zu rows does not have %zu from row %zu on", batch->rows, rows, first);
    tfhex_bounds stated = tfx_bounds_zero(&batch->context->owner.params, batch->kind);
    stated.min = min;
    stated.max = max;
    TRY(tfx_check_bounds(&batch->context->owner.params, batch->kind, stated));
    for (size_t row = first; row < first + rows; row++) {
        batch->bounds[row].min = min;
        batch->bounds[row].max = max;
    }
    return TFHEX_OK;
}
