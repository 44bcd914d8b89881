/* Checks the batches of an operation on integers, and runs its recipe as an eager call. */
#include "eager/task.h"

#include "eager/call.h"
#include "integer/types.h"

tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name) {
    REQUIRE(batch, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", name);
    return tfx_check_integer(batch->type, name);
}

tfhex_status tfx_integer_task_run(tfhex_stream *stream, tfx_integer_task task) {
    REQUIRE_GIVEN(stream);
    for (tfx_input *operand = task.operands; operand < task.operands + task.operand_count; operand++) {
        TRY(tfx_check_operand(operand->batch, operand->name));
        TRY(tfx_check_context(operand->batch->context, "an input batch", stream->context));
        TRY(tfhex_type_rows(&operand->rows, tfhex_context_params(stream->context), operand->batch->type));
        operand->rows = task.whole ? operand->batch->rows : operand->rows;
    }
    return tfx_eager_run(stream, (tfx_eager_call){TFX_NODE_RECIPE, task.operation, task.recipe, task.whole,
                                                  task.operands, task.results, task.operand_count, task.result_count});
}
