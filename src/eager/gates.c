/* tfhex_gate_apply. Its program is one gate on single wires, and each row is an instance of it. */
#include "circuit/circuit.h"
#include "eager/call.h"

tfhex_status tfhex_gate_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_gate gate, const tfhex_batch *a,
                              const tfhex_batch *b, const tfhex_batch *c) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(out);
    tfx_cell cell;
    TRY(tfx_gate_cell(&cell, gate));
    const tfx_input operands[] = {{a, 1, .name = "a"}, {b, 1, .name = "b"}, {c, 1, .name = "c"}};
    for (unsigned i = cell.count; i < 3; i++)
        REQUIRE(!operands[i].batch, TFHEX_ERROR_ARGUMENT, "this gate takes no `%s`, so make it null", operands[i].name);
    size_t rows = 0;
    TRY(tfx_count_instances(&rows, operands, cell.count));
    tfx_output result = {out, {TFHEX_UNTYPED, 0}};
    for (unsigned i = cell.count; i-- > 0;)
        if (operands[i].batch->type.encoding == TFHEX_WIRES && operands[i].batch->rows == rows)
            result.type = operands[i].batch->type;
    return tfx_eager_run(stream, (tfx_eager_call){TFX_NODE_GATE, gate, .operands = operands, .results = &result,
                                                  .operand_count = cell.count, .result_count = 1});
}
