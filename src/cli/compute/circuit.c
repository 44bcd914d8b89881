/*
 * One chunk of tfhex circuit. The operands are cast to wires, and their bits, one operand after another, are regrouped
 * into the netlist's input values, which need not have the operands' widths. A netlist with latches is run once for
 * each clock cycle, with its state as one more batch that stays on the device.
 */
#include "cli/compute/computations.h"
#include "cli/console/report.h"
#include "cli/console/support.h"

#include <stdlib.h>

void compile_circuit(workspace *self) {
    working_on("compiling the circuit");
    must(tfhex_circuit_parse(&self->circuit, self->task->data, self->task->data_size));
    must(tfhex_program_new(&self->program, self->context, self->circuit, self->task->chunk_size));
    working_on(NULL);
}

/* A cast also cleans noisy rows. Wires that are too wide for one, and hold no carries, are cleaned one by one. */
static tfhex_status to_wires(workspace *self, tfhex_batch *batch) {
    tfhex_type type = tfhex_batch_type(batch);
    bool singly = type.encoding == TFHEX_WIRES && type.bits > TFHEX_INTEGER_MAX_BITS;
    for (size_t row = 0; singly && row < tfhex_batch_rows(batch); row++) {
        tfhex_bounds bounds;
        TRY(tfhex_batch_bounds(&bounds, batch, row));
        singly = bounds.min >= 0 && bounds.max <= 1;
    }
    type.bits = singly ? 1 : type.bits;
    TRY(tfhex_batch_set_type(batch, type));
    return tfhex_integer_cast(self->stream, batch, batch, (tfhex_type){TFHEX_WIRES, type.bits});
}

/* Where the next input bit is. */
typedef struct place {
    size_t operand, bit;
} place;

static tfhex_status gather(workspace *self, tfhex_batch *value, size_t bits, tfhex_batch **in, place *next,
                           size_t count) {
    tfhex_term *terms = allocate(count * bits, sizeof *terms);
    for (size_t bit = 0; bit < bits; bit++) {
        const shape *from = &self->task->shapes[next->operand];
        for (size_t i = 0; i < count; i++)
            terms[i * bits + bit] = (tfhex_term){i * bits + bit, 1, in[next->operand],
                                                 (from->count == 1 ? 0 : i) * from->type.bits + next->bit};
        if (++next->bit == from->type.bits)
            *next = (place){next->operand + 1, 0};
    }
    const tfhex_status status = tfhex_linear(self->stream, value, count * bits, terms, count * bits);
    free(terms);
    return status;
}

/* Fills a batch for each of the circuit's inputs. The clock and the first state are public. */
static tfhex_status make_inputs(workspace *self, tfhex_batch **inputs, tfhex_batch **in, size_t count) {
    const tfhex_circuit *circuit = self->circuit;
    const uint64_t *initial = tfhex_circuit_initial_state(circuit), low = 0;
    const size_t values = tfhex_circuit_inputs(circuit);
    const size_t clock = tfhex_circuit_clock(circuit);
    place next = {0};
    for (size_t i = 0; i < values; i++) {
        const tfhex_type type = {TFHEX_WIRES, tfhex_circuit_input_bits(circuit, i)};
        const uint64_t *public = i == clock ? &low : i + 1 == values ? initial : NULL;
        inputs[i] = spare_batch(self);
        TRY(public ? tfhex_integer_trivial(self->stream, inputs[i], type, public, (type.bits + 63) / 64)
                   : gather(self, inputs[i], type.bits, in, &next, count));
    }
    return TFHEX_OK;
}

tfhex_status compute_circuit(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    (void)first;
    for (size_t i = 0; i < self->task->operand_count; i++)
        TRY(to_wires(self, in[i]));
    const size_t input_count = tfhex_circuit_inputs(self->circuit), output_count = tfhex_circuit_outputs(self->circuit);
    const bool has_state = tfhex_circuit_initial_state(self->circuit);
    tfhex_batch **inputs = (tfhex_batch **)allocate(input_count + output_count, sizeof *inputs);
    tfhex_batch **outputs = inputs + input_count;
    tfhex_status status = make_inputs(self, inputs, in, count);
    for (size_t i = 0; i < output_count; i++)
        outputs[i] = i < self->task->result_count ? out[i] : inputs[input_count - 1];
    for (uint64_t cycle = 0; status == TFHEX_OK && cycle < (has_state ? self->task->cycles : 1); cycle++)
        status = tfhex_program_run(self->stream, outputs, output_count, self->program,
                                   (const tfhex_batch *const *)inputs, input_count);
    free((void *)inputs);
    return status;
}
