/* Running a schedule as an operation on a stream: one call frame reads the operands, and one writes each result. */
#include "params/noise.h"
#include "program/launch.h"

#include <inttypes.h>
#include <stdlib.h>

/* The rows of one of an operand's values, or 1 if it can only be counted in rows. An instance may take several. */
static size_t value_rows(const tfx_input *operand) {
    const tfhex_batch *batch = operand->batch;
    size_t rows = 1;
    if (batch->type.encoding != TFHEX_UNTYPED)
        (void)tfhex_type_rows(&rows, tfhex_context_params(batch->context), batch->type);
    return rows && operand->rows % rows == 0 ? rows : 1;
}

tfhex_status tfx_count_instances(size_t *instances, const tfx_input *operands, size_t count) {
    const tfx_input *decided = NULL;
    *instances = 1;
    for (const tfx_input *operand = operands; count && operand < operands + count; operand++) {
        REQUIRE(operand->batch, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", operand->name);
        TRY(tfx_check_kind(operand->batch->kind, TFX_LWE, operand->name));
        const size_t rows = input_rows(*operand);
        if (rows == operand->rows)
            continue;
        const size_t each = value_rows(operand);
        REQUIRE(operand->rows && rows % operand->rows == 0, TFHEX_ERROR_ARGUMENT,
                "`%s` has %zu %s, but each instance takes %zu; check the order of the inputs, and their lengths",
                operand->name, rows / each, each > 1 ? "values" : "rows", operand->rows / each);
        REQUIRE(!decided || rows / operand->rows == *instances, TFHEX_ERROR_ARGUMENT,
                "`%s` has %zu %s and `%s` has %zu; give each the same number, or one for all", decided->name,
                *instances, operand->rows == each && decided->rows == value_rows(decided) ? "values" : "instances",
                operand->name, rows / operand->rows);
        *instances = rows / operand->rows;
        decided = operand;
    }
    return TFHEX_OK;
}

/* Two machines may differ in the last bits of a lookup's noise, and each must take the other's results. */
static const double LEEWAY = 1 + 0x1p-40;

/* Fails unless an instance's row of an operand is within the bounds that its port was built for. */
static tfhex_status check_input(const tfhex_params *params, tfx_input operand, size_t instance, tfx_port port,
                                double unit) {
    const size_t row = instance_row(operand, instance) + port.row;
    if (row >= operand.batch->rows)
        return TFHEX_OK;
    const tfhex_bounds bounds = operand.batch->bounds[row];
    REQUIRE(bounds.space == tfhex_params_space(params), TFHEX_ERROR_RANGE,
            "row %zu of `%s` is in the message space %" PRIu64 ", not the set's %" PRIu64
            "; move it with a table from tfhex_table_new_with",
            row, operand.name, bounds.space, tfhex_params_space(params));
    REQUIRE(bounds.min >= port.bounds.min && bounds.max <= port.bounds.max, TFHEX_ERROR_RANGE,
            "row %zu of `%s` ranges from %" PRId64 " to %" PRId64 ", but must lie from %" PRId64 " to %" PRId64
            "; encrypt it with that maximum, or reduce it with a lookup",
            row, operand.name, bounds.min, bounds.max, port.bounds.min, port.bounds.max);
    REQUIRE(bounds.noise / unit <= port.bounds.weight * LEEWAY, TFHEX_ERROR_NOISE,
            "row %zu of `%s` has %.3g times the noise of a lookup's result, and may have %.3g; refresh it with a "
            "lookup, or with tfhex_integer_cast",
            row, operand.name, bounds.noise / unit, port.bounds.weight);
    return TFHEX_OK;
}

typedef struct request {
    const tfx_output *results;
    size_t result_count;
    const tfx_schedule *schedule;
    const uint32_t *variant_of;
    const tfx_input *operands;
    size_t operand_count;

    size_t instances;
    double unit; /* the noise of a lookup's result */
} request;

static tfhex_status read_operands(tfx_call *call, request *ask) {
    TRY(tfx_call_begin(call, false));
    TRY(tfx_count_instances(&ask->instances, ask->operands, ask->operand_count));
    for (size_t i = 0; i < ask->operand_count; i++)
        TRY(tfx_call_read(call, ask->operands[i].batch, TFX_LWE, ask->operands[i].name));
    ask->unit = sqrt(tfx_bootstrap_variance(call->params));
    for (size_t instance = 0; instance < larger(ask->instances, 1); instance++) { /* a shared value is always checked */
        const tfx_variant *variant = instance_variant(ask->schedule, ask->variant_of, instance);
        for (size_t i = 0; i < variant->input_count; i++)
            TRY(check_input(call->params, ask->operands[variant->inputs[i].batch], instance, variant->inputs[i],
                            ask->unit));
    }
    return TFHEX_OK;
}

static tfhex_status shape_results(tfx_call *call, tfx_call *results, const request *ask) {
    const tfx_schedule *schedule = ask->schedule;
    tfhex_bounds *bounds = NULL;
    TRY(CALL_SCRATCH(call, bounds, size_product(ask->instances, schedule->output_count)));
    for (size_t i = 0; i < ask->result_count; i++) {
        const size_t rows = i < schedule->result_rows.count ? ask->instances * schedule->result_rows.at[i] : 0;
        for (size_t j = 0; j < i; j++)
            REQUIRE(ask->results[j].batch != ask->results[i].batch, TFHEX_ERROR_ARGUMENT,
                    "outputs %zu and %zu are one batch; give each its own", j, i);
        results[i] = (tfx_call){call->stream, ask->results[i].batch, .type = ask->results[i].type, .bounds = bounds};
        bounds += rows;
        TRY(tfx_call_begin(&results[i], true));
        TRY(tfx_call_rows(&results[i], TFHEX_LWE, rows));
        TRY(tfx_call_storage(&results[i], false));
    }
    const uint64_t space = tfhex_params_space(call->params);
    for (size_t instance = 0; instance < ask->instances; instance++)
        for (size_t i = 0; i < schedule->output_count; i++) {
            const tfx_port port = instance_variant(schedule, ask->variant_of, instance)->outputs[i];
            results[port.batch].bounds[instance * schedule->result_rows.at[port.batch] + port.row] =
                (tfhex_bounds){.min = port.bounds.min,
                               .max = port.bounds.max,
                               .space = space,
                               .noise = port.bounds.weight * ask->unit};
        }
    return TFHEX_OK;
}

static tfhex_status run(tfx_call *call, request *ask) {
    tfx_call *results = NULL;
    TRY(read_operands(call, ask));
    TRY(ALLOCATE(results, ask->result_count));
    tfhex_status status = shape_results(call, results, ask);
    if (status == TFHEX_OK)
        status = tfx_launch(call, results, ask->schedule, ask->variant_of, ask->operands, ask->operand_count,
                            ask->instances);
    for (size_t i = 0; i < ask->result_count && results[i].stream; i++)
        status = tfx_call_end(&results[i], status);
    free(results);
    return status;
}

tfhex_status tfx_schedule_run(tfhex_stream *stream, const tfx_output *results, size_t result_count,
                              const tfx_schedule *schedule, const uint32_t *variant_of, const tfx_input *operands,
                              size_t operand_count) {
    request ask = {results, result_count, schedule, variant_of, operands, .operand_count = operand_count};
    tfx_call call = {.stream = stream};
    return CALL_RUN(&call, run(&call, &ask));
}
