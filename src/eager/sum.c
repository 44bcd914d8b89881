/*
 * tfhex_integer_sum. A graph of a sum is as large as its vector, so a long one is added a chunk at a time, each
 * together with the total of those before it. The chunks share one program if their bounds are alike, and neither
 * planning nor device memory grows with the vector. A chunk has enough bootstraps to make its last, narrow levels a
 * small part.
 */
#include "eager/call.h"
#include "eager/task.h"

enum { CHUNK_ROWS = 1 << 15 };

tfhex_status tfhex_integer_sum(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    REQUIRE_GIVEN(stream);
    TRY(tfx_check_operand(in, "in"));
    TRY(tfx_check_context(in->context, "an input batch", stream->context));
    size_t each = 0, first = 0;
    TRY(tfhex_type_rows(&each, tfhex_context_params(stream->context), in->type));
    const size_t chunk = CHUNK_ROWS / each * each, all = in->rows;
    do {
        const size_t rows = smaller(chunk, all - first), after = all - first - rows;
        const tfx_input operands[] = {{in, rows, "in", first, after}, {stream->temporary, each, .name = "in"}};
        const tfx_output total = {after ? stream->temporary : out, in->type};
        TRY(tfx_eager_run(stream,
                          (tfx_eager_call){TFX_NODE_REDUCE, TFHEX_REDUCE_SUM, .operands = operands, .results = &total,
                                           .operand_count = first ? 2 : 1, .result_count = 1}));
        first += rows;
    } while (first < all);
    return TFHEX_OK;
}
