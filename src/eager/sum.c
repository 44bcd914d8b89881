/*
 * tfhex_integer_sum. A graph of a sum is as large as its vector, so a long one is added a chunk at a time, each
 * together with the total of those before it. The chunks share one program if their bounds are alike, and neither
 * planning nor device memory grows with the vector. A chunk has enough bootstraps to make its last, narrow levels a
 * small part.
 *
 * Under a memory cap, chunks are halved until one fits. That changes the result's bytes, so a reproducible context
 * always takes full chunks.
 */
#include "eager/call.h"
#include "eager/task.h"

enum { CHUNK_ROWS = 1 << 15 };

static bool may_shrink(const tfhex_stream *stream) {
    return stream->context->device->cap && !stream->context->device->reproducible;
}

/* The values in a chunk. Its run takes about as much scratch space as its own rows. */
static size_t first_guess(const tfhex_stream *stream, const tfhex_batch *in, size_t each) {
    const size_t room = larger(tfx_queue_room(stream->queue), stream->workspace.bytes);
    size_t values = CHUNK_ROWS / each;
    while (may_shrink(stream) && values > 1 && values * each * in->width * sizeof(uint64_t) > room)
        values /= 2;
    return values;
}

tfhex_status tfhex_integer_sum(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    REQUIRE_GIVEN(stream);
    TRY(tfx_check_operand(in, "in"));
    REQUIRE(out, TFHEX_ERROR_ARGUMENT, "the output batch is null; make one with tfhex_batch_new");
    TRY(tfx_check_context(in->context, "an input batch", stream->context));
    size_t each = 0;
    TRY(tfhex_type_rows(&each, tfhex_context_params(stream->context), in->type));
    for (size_t first = 0, values = first_guess(stream, in, each);;) {
        const size_t rows = smaller(values * each, in->rows - first), after = in->rows - first - rows;
        const tfx_input operands[] = {{in, rows, "in", first, after}, {stream->temporary, each, .name = "in"}};
        const tfx_output total = {after ? stream->temporary : out, in->type};
        const tfhex_status status = tfx_eager_run(
            stream, (tfx_eager_call){TFX_NODE_REDUCE, TFHEX_REDUCE_SUM, .operands = operands, .results = &total,
                                     .operand_count = first ? 2 : 1, .result_count = 1});
        if (status == TFHEX_ERROR_MEMORY && may_shrink(stream) && rows > each)
            values = rows / each / 2;
        else if (status != TFHEX_OK || !after)
            return status;
        else
            first += rows;
    }
}
