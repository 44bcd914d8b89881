/* What a user does with a program once it is compiled: describing, running and freeing it. */
#include "program/program.h"

#include "base/memory.h"
#include "objects/type.h"

void tfx_program_drop(void *object) {
    tfhex_program *program = object;
    tfx_schedule_free(program->schedule);
    FREE_ALL(program->inputs, program->outputs, program);
}

void tfhex_program_free(tfhex_program *program) {
    if (!program)
        return;
    tfhex_context *context = program->context;
    tfx_program_drop(program);
    tfhex_context_free(context);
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
        const tfx_program_port *own = &program->inputs[i];
        const tfhex_type type = tfhex_batch_type(inputs[i]);
        REQUIRE(type.encoding == TFHEX_UNTYPED || type_equal(type, own->type) || own->type.encoding == TFHEX_UNTYPED,
                TFHEX_ERROR_ARGUMENT,
                "`%s` holds values of %s, but the %s takes %s there; encrypt or cast it to that type", own->name,
                tfx_name_type(type).text, program->source, tfx_name_type(own->type).text);
        operands[i] = (tfx_input){inputs[i], own->rows, .name = own->name};
    }
    for (size_t i = 0; i < program->output_count; i++) {
        REQUIRE(outputs[i], TFHEX_ERROR_ARGUMENT, "the argument `outputs[%zu]` is null", i);
        results[i] = (tfx_output){outputs[i], program->outputs[i].type};
    }
    return tfx_schedule_run(stream, results, program->output_count, program->schedule, NULL, operands,
                            program->input_count);
}

tfhex_status tfhex_program_run(tfhex_stream *stream, tfhex_batch *const *outputs, size_t output_count,
                               const tfhex_program *program, const tfhex_batch *const *inputs, size_t input_count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(program);
    REQUIRE_ARRAY(outputs, output_count);
    REQUIRE_ARRAY(inputs, input_count);
    TRY(tfx_check_context(program->context, "the program", stream->context));
    REQUIRE(input_count == program->input_count && output_count == program->output_count, TFHEX_ERROR_ARGUMENT,
            "the %s has %zu inputs and %zu outputs, not %zu and %zu; give a batch for each value", program->source,
            program->input_count, program->output_count, input_count, output_count);
    tfx_input *operands = NULL;
    tfx_output *results = NULL;
    tfhex_status status = TFHEX_ERROR_MEMORY;
    if (ALLOCATE(operands, input_count) == TFHEX_OK && ALLOCATE(results, output_count) == TFHEX_OK)
        status = run(stream, results, outputs, program, operands, inputs);
    FREE_ALL(operands, results);
    return status;
}
