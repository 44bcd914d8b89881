/* New batches. Each is an empty one, which an operation then fills. */
#include "runtime/call.h"

enum { MIN_POLYNOMIAL_SIZE = 4 };

/* Passes on the status of filling a new batch, which is dropped if that failed. */
static tfhex_status keep_if_filled(tfhex_batch **batch, tfhex_status status) {
    if (status != TFHEX_OK) {
        tfhex_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}

tfhex_status tfhex_batch_new(tfhex_stream *stream, tfhex_batch **batch, tfhex_kind kind, size_t rows) {
    CLEAR_OUTPUT(batch);
    REQUIRE_GIVEN(stream);
    TRY(tfx_check_kind(kind, TFX_WHOLE_ROWS, "kind"));
    TRY(tfx_batch_empty(batch, stream->context, kind, tfhex_params_row_words(&stream->context->owner.params, kind)));
    return keep_if_filled(batch, tfhex_linear(stream, *batch, rows, NULL, 0));
}

tfhex_status tfhex_batch_new_polynomials(tfhex_stream *stream, tfhex_batch **batch, size_t size, size_t rows) {
    CLEAR_OUTPUT(batch);
    REQUIRE_GIVEN(stream);
    REQUIRE(is_power_of_two(size) && size >= MIN_POLYNOMIAL_SIZE && floor_log2(size) <= TFX_MAX_SIZE_LOG,
            TFHEX_ERROR_ARGUMENT, "a polynomial's size is a power of two from %d to %d, not %zu", MIN_POLYNOMIAL_SIZE,
            1 << TFX_MAX_SIZE_LOG, size);
    TRY(tfx_batch_empty(batch, stream->context, TFHEX_POLYNOMIAL, size));
    return keep_if_filled(batch, tfhex_linear(stream, *batch, rows, NULL, 0));
}

tfhex_status tfhex_batch_upload(tfhex_stream *stream, tfhex_batch **batch, const tfhex_ciphertext *ciphertext) {
    CLEAR_OUTPUT(batch);
    REQUIRE_GIVEN(stream);
    TRY(tfx_batch_empty(batch, stream->context, TFHEX_LWE, 0));
    return keep_if_filled(batch, tfhex_batch_assign(stream, *batch, ciphertext));
}
