/*
 * Runs an operation on integers. One graph describes the work on one value, an *instance*, and runs on all of them.
 *
 * Each digit of an operand becomes an input with the bounds that cover that digit in every instance. Operands that hold
 * carries or much noise are first brought to the form that number.h assumes. The recipe then adds its nodes, and each
 * digit of a result is cleaned, so that any chain of calls works.
 *
 * Two choices are made here. If the set cannot look up a pair of its digits, the graph is built again with digits of
 * one bit. And unless the option `carries` decides, both a ripple and a tree are scheduled, and the cheaper one runs.
 */
#include "integer/task.h"

#include "objects/type.h"
#include "params/noise.h"

/*
 * A ripple has about one bootstrap of each instance in a level. With fewer instances than a wave divided by this, it
 * leaves the device too idle to beat a tree, and is not even tried.
 */
enum { RIPPLE_SHARE = 32 };

tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name) {
    REQUIRE(batch, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", name);
    REQUIRE(batch->type.encoding != TFHEX_UNTYPED, TFHEX_ERROR_ARGUMENT,
            "`%s` has no type; encrypt it with tfhex_integer_encrypt, or state one with tfhex_batch_set_type", name);
    REQUIRE(batch->type.bits <= TFHEX_INTEGER_MAX_BITS, TFHEX_ERROR_ARGUMENT,
            "`%s` is %s, but integers have at most %d bits", name, tfx_name_type(batch->type).text,
            TFHEX_INTEGER_MAX_BITS);
    return TFHEX_OK;
}

static const tfhex_params *params_of(const tfx_integer_task *task) {
    return &task->operands[0].batch->context->owner.params;
}

/* The digits that a batch of this type holds. */
static tfx_radix stored_radix(const tfx_builder *builder, tfhex_type type) {
    tfx_radix on = builder->on;
    on.digit_bits = tfx_digit_bits(params_of(builder->task), type);
    on.base = INT64_C(1) << on.digit_bits;
    return on;
}

tfx_radix tfx_radix_for(const tfx_builder *builder, tfhex_type type) {
    return stored_radix(builder, builder->in_bits ? (tfhex_type){TFHEX_WIRES, type.bits} : type);
}

/* One digit of every instance. A digit that is the same public value in all of them becomes a constant. */
static tfx_value read_digit(const tfx_builder *builder, size_t operand, size_t place, double unit) {
    const tfx_input input = builder->task->operands[operand];
    tfhex_bounds all = place < input.batch->rows ? input.batch->bounds[place] : (tfhex_bounds){0};
    for (size_t row = place; row < input.batch->rows; row += input.rows)
        all = tfx_bounds_either(all, input.batch->bounds[row]);
    return tfx_graph_input(builder->on.graph, operand, place, all.min, all.max, all.noise / unit);
}

/* Propagates the carries of a value, unless its digits are fit to be passed around as they are. */
static void tidy(const tfx_radix *on, tfx_number value) {
    bool fit = true;
    for (size_t i = 0; i < value.count; i++) {
        const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, value.digits[i]);
        fit &= bounds.min >= 0 && bounds.max < on->base && 2 * bounds.weight <= on->budget;
    }
    const tfx_number carried = fit ? value : tfx_add_all(on, &value, 1, value.count);
    for (size_t i = 0; i < carried.count; i++)
        value.digits[i] = carried.digits[i];
}

static tfx_number read_operand(const tfx_builder *builder, size_t operand) {
    const tfhex_type type = builder->task->operands[operand].batch->type;
    const tfx_radix stored = stored_radix(builder, type), on = tfx_radix_for(builder, type);
    const double unit = sqrt(tfx_bootstrap_variance(params_of(builder->task)));
    const tfx_number number = number_new(&stored, builder->task->operands[operand].rows);
    for (size_t i = 0; i < number.count; i++)
        number.digits[i] = read_digit(builder, operand, i, unit);
    if (builder->task->whole && !builder->in_bits)
        return number;
    for (size_t first = 0, each = type.bits / stored.digit_bits; first < number.count; first += each)
        tidy(&stored, (tfx_number){number.digits + first, each});
    return tfx_convert(&on, &stored, number, number.count * stored.digit_bits / on.digit_bits, false);
}

static void write_result(const tfx_builder *builder, size_t result) {
    const tfhex_type type = builder->task->results[result].type;
    const tfx_radix stored = stored_radix(builder, type), on = tfx_radix_for(builder, type);
    const tfx_number number = tfx_convert(&stored, &on, builder->results[result], type.bits / stored.digit_bits, false);
    for (size_t i = 0; i < number.count; i++)
        tfx_graph_output(on.graph, result, tfx_clean(&stored, number.digits[i]));
}

/* Builds the graph with one way to carry and one size of digit, and schedules it. */
static tfhex_status schedule_digits(tfx_schedule **schedule, const tfx_integer_task *task, size_t instances, bool tree,
                                    bool in_bits) {
    tfx_graph *graph = NULL;
    TRY(tfx_graph_new(&graph, params_of(task)));
    const int64_t space = (int64_t)tfhex_params_space(params_of(task));
    tfx_builder builder = {.task = task,
                           .on = {.graph = graph, .space = space, .budget = tfx_graph_budget(graph, 1), .tree = tree},
                           .is_signed = task->operands[0].batch->type.encoding == TFHEX_SIGNED,
                           .in_bits = in_bits};
    builder.on = tfx_radix_for(&builder, task->operands[0].batch->type);
    for (size_t i = 0; i < task->operand_count; i++)
        builder.operands[i] = read_operand(&builder, i);
    task->recipe(&builder);
    for (size_t i = 0; i < task->result_count; i++)
        write_result(&builder, i);
    const tfhex_status status = tfx_schedule_new(schedule, graph, task->operands[0].batch->context, instances);
    tfx_graph_free(graph);
    return status;
}

/*
 * Every operation can be built if a lookup takes two clean digits. If the set's digits are too wide for that, it is
 * enough that a lookup takes two bits.
 */
static tfhex_status schedule_task(tfx_schedule **schedule, const tfx_integer_task *task, size_t instances, bool tree) {
    const tfhex_params *params = params_of(task);
    const tfhex_status status = schedule_digits(schedule, task, instances, tree, false);
    if (status != TFHEX_ERROR_RANGE && status != TFHEX_ERROR_NOISE)
        return status;
    REQUIRE(tfhex_params_space(params) >= 4, TFHEX_ERROR_RANGE,
            "%s cannot look up two bits at once; integers need a set of 2 bits or more", params->name);
    REQUIRE(tfx_max_weight(params) >= 2, TFHEX_ERROR_NOISE,
            "%s cannot look up the sum of two digits; integers need a set with a weight budget of 2 or more",
            params->name);
    return params->carry_modulus < params->message_modulus ? schedule_digits(schedule, task, instances, tree, true)
                                                           : status;
}

/* Fills in one schedule, or both if it takes their costs to choose. */
static tfhex_status schedule_strategies(tfx_schedule **tree, tfx_schedule **ripple, const tfx_integer_task *task,
                                        size_t instances) {
    const tfhex_context *context = task->operands[0].batch->context;
    const bool wide = instances >= divide_up(context_wave(context), RIPPLE_SHARE);
    if (context->carries != TFX_CARRIES_RIPPLE)
        TRY(schedule_task(tree, task, instances, true));
    if (context->carries == TFX_CARRIES_RIPPLE || (context->carries == TFX_CARRIES_AUTO && wide))
        TRY(schedule_task(ripple, task, instances, false));
    return TFHEX_OK;
}

tfhex_status tfx_integer_task_run(tfhex_stream *stream, tfx_integer_task task) {
    REQUIRE_GIVEN(stream);
    for (tfx_input *operand = task.operands; operand < task.operands + task.operand_count; operand++) {
        TRY(tfx_check_operand(operand->batch, operand->name));
        TRY(tfx_check_context(operand->batch->context, "an input batch", stream->context));
        TRY(tfhex_type_rows(&operand->rows, params_of(&task), operand->batch->type));
        operand->rows = task.whole ? operand->batch->rows : operand->rows;
    }
    size_t instances = 0;
    TRY(tfx_count_instances(&instances, task.operands, task.operand_count));
    tfx_schedule *tree = NULL, *ripple = NULL;
    tfhex_status status = schedule_strategies(&tree, &ripple, &task, instances);
    if (status == TFHEX_OK) {
        const bool by_tree = !ripple || (tree && tfx_schedule_figures(tree).cost < tfx_schedule_figures(ripple).cost);
        status = tfx_schedule_run(stream, task.results, task.result_count, by_tree ? tree : ripple, task.operands,
                                  task.operand_count);
    }
    tfx_schedule_free(tree);
    tfx_schedule_free(ripple);
    return status;
}
