/* Programs: a circuit is mapped to a graph, which is scheduled once for a context and then run any number of times. */
#include "circuit/program.h"

#include "circuit/mapping/mapping.h"
#include "objects/type.h"
#include "program/schedule.h"

#include <math.h>
#include <stdio.h>

typedef struct operand {
    uint32_t bits;
    char name[32]; /* for messages */
} operand;

struct tfhex_program {
    tfhex_context *context;
    tfx_schedule *schedule;
    size_t input_count, output_count;
    operand *inputs;
    uint32_t *output_bits;
};

static tfhex_status describe_values(tfhex_program *program, const tfhex_circuit *circuit) {
    program->input_count = circuit->inputs.ports.count;
    program->output_count = circuit->outputs.ports.count;
    TRY(ALLOCATE(program->inputs, program->input_count));
    TRY(ALLOCATE(program->output_bits, program->output_count));
    for (size_t i = 0; i < program->input_count; i++) {
        program->inputs[i].bits = circuit->inputs.ports.at[i].bits;
        (void)snprintf(program->inputs[i].name, sizeof program->inputs[i].name, "inputs[%zu]", i);
    }
    for (size_t i = 0; i < program->output_count; i++)
        program->output_bits[i] = circuit->outputs.ports.at[i].bits;
    return TFHEX_OK;
}

tfhex_status tfx_program_new(tfhex_program **program, const tfhex_context *context, const tfhex_circuit *circuit,
                             size_t instances, double level_cost) {
    tfhex_program *made = NULL;
    tfx_graph *graph = NULL;
    TRY(ALLOCATE(made, 1));
    made->context = tfx_context_share(context);
    tfhex_status status = describe_values(made, circuit);
    if (status == TFHEX_OK)
        status = tfx_graph_new(&graph, tfhex_context_params(context));
    if (status == TFHEX_OK)
        status = tfx_map_circuit(graph, tfhex_context_params(context), circuit, level_cost);
    if (status == TFHEX_OK)
        status = tfx_schedule_new(&made->schedule, graph, context, instances);
    tfx_graph_free(graph);
    if (status == TFHEX_OK)
        *program = made;
    else
        tfhex_program_free(made);
    return status;
}

tfhex_status tfhex_program_new(tfhex_program **program, const tfhex_context *context, const tfhex_circuit *circuit,
                               size_t instances) {
    CLEAR_OUTPUT(program);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(circuit);
    REQUIRE(circuit->outputs.ports.count, TFHEX_ERROR_ARGUMENT,
            "the circuit has no outputs; add one with tfhex_circuit_add_output");
    instances = larger(instances, 1);
    if (context->device->reproducible) /* the mapping changes the bytes, so it is that for one instance on any GPU */
        return tfx_program_new(program, context, circuit, instances, TFX_TYPICAL_WAVE);
    /* A level of r rows takes about fixed + r * row, where `row` is what one takes in a wide batch. */
    const size_t wide = 8 * context_wave(context);
    const double row = context_cost(context, wide) / (double)wide, fixed = fmax(context_cost(context, 1) - row, 0);
    return tfx_program_new(program, context, circuit, instances, fixed / (row * (double)instances));
}

void tfhex_program_free(tfhex_program *program) {
    if (!program)
        return;
    tfx_schedule_free(program->schedule);
    tfhex_context_free(program->context);
    FREE_ALL(program->inputs, program->output_bits, program);
}

size_t tfhex_program_bootstraps(const tfhex_program *program) {
    return program ? tfx_schedule_figures(program->schedule).bootstraps : 0;
}

size_t tfhex_program_depth(const tfhex_program *program) {
    return program ? tfx_schedule_figures(program->schedule).levels : 0;
}

size_t tfhex_program_memory(const tfhex_program *program, size_t instances) {
    return program ? tfx_schedule_bytes(program->schedule, program->context, instances) : 0;
}

static tfhex_status run(tfhex_stream *stream, tfx_output *results, tfhex_batch *const *outputs,
                        const tfhex_program *program, tfx_input *operands, const tfhex_batch *const *inputs) {
    for (size_t i = 0; i < program->input_count; i++) {
        const operand *own = &program->inputs[i];
        const tfhex_type wanted = {TFHEX_WIRES, own->bits}, type = tfhex_batch_type(inputs[i]);
        REQUIRE(type.encoding == TFHEX_UNTYPED || type_equal(type, wanted), TFHEX_ERROR_ARGUMENT,
                "`%s` holds values of %s, but the circuit takes %s there; encrypt or cast it to that type", own->name,
                tfx_name_type(type).text, tfx_name_type(wanted).text);
        operands[i] = (tfx_input){inputs[i], own->bits, own->name};
    }
    for (size_t i = 0; i < program->output_count; i++) {
        REQUIRE(outputs[i], TFHEX_ERROR_ARGUMENT, "the argument `outputs[%zu]` is null", i);
        results[i] = (tfx_output){outputs[i], {TFHEX_WIRES, program->output_bits[i]}};
    }
    return tfx_schedule_run(stream, results, program->output_count, program->schedule, operands, program->input_count);
}

tfhex_status tfhex_program_run(tfhex_stream *stream, tfhex_batch *const *outputs, size_t output_count,
                               const tfhex_program *program, const tfhex_batch *const *inputs, size_t input_count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(program);
    REQUIRE_ARRAY(outputs, output_count);
    REQUIRE_ARRAY(inputs, input_count);
    TRY(tfx_check_context(program->context, "the program", stream->context));
    REQUIRE(input_count == program->input_count && output_count == program->output_count, TFHEX_ERROR_ARGUMENT,
            "the circuit has %zu inputs and %zu outputs, not %zu and %zu; give a batch for each value",
            program->input_count, program->output_count, input_count, output_count);
    tfx_input *operands = NULL;
    tfx_output *results = NULL;
    tfhex_status status = TFHEX_ERROR_MEMORY;
    if (ALLOCATE(operands, input_count) == TFHEX_OK && ALLOCATE(results, output_count) == TFHEX_OK)
        status = run(stream, results, outputs, program, operands, inputs);
    FREE_ALL(operands, results);
    return status;
}
