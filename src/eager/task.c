/*
 * Runs an operation on integers. One graph describes the work on one value, an *instance*, and runs on all of them.
 *
 * Each digit of an operand becomes an input with the bounds that cover that digit in every instance. Operands that hold
 * carries or much noise are first brought to the form that number.h assumes. The recipe then adds its nodes, and each
 * digit of a result is cleaned, so that any chain of calls works.
 *
 * Two choices are made here. If the set cannot look up a pair of its digits, the graph is built again with digits of
 * one bit. And unless the option `carries` decides, both a ripple and a tree are scheduled, and the cheaper one runs.
 *
 * A graph that covers all instances makes each value's bytes depend on its neighbours: a public digit folds only if
 * they all share it, and one noisy value has them all cleaned. So a reproducible context groups the instances by their
 * bounds, and builds a graph for each group. Its way to carry is fixed when it opens.
 */
#include "eager/task.h"

#include "integer/types.h"
#include "params/noise.h"
#include "program/pool.h"

#include <stdlib.h>

/*
 * A ripple has about one bootstrap of each instance in a level. With fewer instances than a wave divided by this, it
 * leaves the device too idle to beat a tree, and is not even tried.
 */
enum { RIPPLE_SHARE = 32 };

tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name) {
    REQUIRE(batch, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", name);
    return tfx_check_integer(batch->type, name);
}

static const tfhex_params *params_of(const tfx_integer_task *task) {
    return &task->operands[0].batch->context->owner.params;
}

typedef struct request {
    const tfx_integer_task *task;
    size_t instances, first, end;
    bool tree;
} request;

/* One digit of the builder's instances. A digit that is the same public value in all of them becomes a constant. */
static tfx_value read_digit(const tfx_builder *builder, request ask, size_t operand, size_t place, double unit) {
    const tfx_input input = ask.task->operands[operand];
    const size_t first = instance_row(input, ask.first) + place;
    const size_t end = smaller(first + (ask.end - ask.first) * input.rows, input.batch->rows);
    tfhex_bounds all = first < input.batch->rows ? input.batch->bounds[first] : (tfhex_bounds){0};
    for (size_t row = first; row < end; row += input.rows)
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

static tfx_number read_operand(const tfx_builder *builder, request ask, size_t operand) {
    const tfhex_type type = ask.task->operands[operand].batch->type;
    const tfx_radix stored = stored_radix(builder, type), on = tfx_radix_for(builder, type);
    const double unit = sqrt(tfx_bootstrap_variance(params_of(ask.task)));
    const tfx_number number = number_new(&stored, ask.task->operands[operand].rows);
    for (size_t i = 0; i < number.count; i++)
        number.digits[i] = read_digit(builder, ask, operand, i, unit);
    if (ask.task->whole && !builder->in_bits)
        return number;
    for (size_t first = 0, each = type.bits / stored.digit_bits; first < number.count; first += each)
        tidy(&stored, (tfx_number){number.digits + first, each});
    return tfx_convert(&on, &stored, number, number.count * stored.digit_bits / on.digit_bits, false);
}

static void write_result(const tfx_builder *builder, size_t result) {
    const tfhex_type type = builder->result_types[result];
    const tfx_radix stored = stored_radix(builder, type), on = tfx_radix_for(builder, type);
    const tfx_number number = tfx_convert(&stored, &on, builder->results[result], type.bits / stored.digit_bits, false);
    for (size_t i = 0; i < number.count; i++)
        tfx_graph_output(on.graph, result, tfx_clean(&stored, number.digits[i]));
}

/* Builds the graph with one size of digit. It begins `*schedule` if that is null, and otherwise becomes a variant. */
static tfhex_status schedule_digits(tfx_schedule **schedule, request ask, bool in_bits) {
    const tfx_integer_task *task = ask.task;
    const tfhex_context *context = task->operands[0].batch->context;
    tfx_graph *graph = NULL;
    TRY(tfx_graph_new(&graph, params_of(task)));
    const int64_t space = (int64_t)tfhex_params_space(params_of(task));
    tfx_builder builder = {
        .params = params_of(task),
        .operation = task->operation,
        .on = {.graph = graph, .space = space, .budget = tfx_graph_budget(graph, 1), .tree = ask.tree},
        .is_signed = task->operands[0].batch->type.encoding == TFHEX_SIGNED,
        .in_bits = in_bits};
    builder.on = tfx_radix_for(&builder, task->operands[0].batch->type);
    for (size_t i = 0; i < task->operand_count; i++)
        builder.operands[i] = read_operand(&builder, ask, i);
    for (size_t i = 0; i < task->operand_count; i++)
        builder.operand_types[i] = task->operands[i].batch->type;
    for (size_t i = 0; i < task->result_count; i++)
        builder.result_types[i] = task->results[i].type;
    task->recipe(&builder);
    for (size_t i = 0; i < task->result_count; i++)
        write_result(&builder, i);
    const tfhex_status status = *schedule ? tfx_schedule_add(*schedule, graph, context, ask.instances)
                                          : tfx_schedule_new(schedule, graph, context, ask.instances);
    tfx_graph_free(graph);
    return status;
}

/*
 * Every operation can be built if a lookup takes two clean digits. If the set's digits are too wide for that, it is
 * enough that a lookup takes two bits.
 */
static tfhex_status schedule_task(tfx_schedule **schedule, request ask) {
    const tfhex_params *params = params_of(ask.task);
    const tfhex_status status = schedule_digits(schedule, ask, false);
    if (status != TFHEX_ERROR_RANGE && status != TFHEX_ERROR_NOISE)
        return status;
    REQUIRE(tfhex_params_space(params) >= 4, TFHEX_ERROR_RANGE,
            "%s cannot look up two bits at once; integers need a set of 2 bits or more", params->name);
    REQUIRE(tfx_max_weight(params) >= 2, TFHEX_ERROR_NOISE,
            "%s cannot look up the sum of two digits; integers need a set with a weight budget of 2 or more",
            params->name);
    return params->carry_modulus < params->message_modulus ? schedule_digits(schedule, ask, true) : status;
}

/* Schedules one graph for all instances, with the carries that the option forces, or else that cost the least. */
static tfhex_status schedule_together(tfx_schedule **schedule, const tfx_integer_task *task, size_t instances) {
    const tfhex_context *context = task->operands[0].batch->context;
    request ask = {task, instances, 0, instances, context->carries != TFX_CARRIES_RIPPLE};
    TRY(schedule_task(schedule, ask));
    if (context->carries != TFX_CARRIES_AUTO || instances < divide_up(context_wave(context), RIPPLE_SHARE))
        return TFHEX_OK;
    tfx_schedule *tree = *schedule, *ripple = NULL;
    ask.tree = false;
    TRY(schedule_task(&ripple, ask));
    const bool by_tree = tfx_schedule_figures(tree).cost < tfx_schedule_figures(ripple).cost;
    *schedule = by_tree ? tree : ripple;
    tfx_schedule_free(by_tree ? ripple : tree);
    return TFHEX_OK;
}

/* The distinct bounds that instances have, each as one list of words. */
typedef struct grouping {
    tfx_pool known;
    TFX_ARRAY(int64_t) list;
} grouping;

/* Numbers an instance by its operands' bounds, which is all that its graph depends on. */
static tfhex_status find_group(uint32_t *group, grouping *groups, const tfx_integer_task *task, size_t instance) {
    groups->list.count = 0;
    for (const tfx_input *operand = task->operands; operand < task->operands + task->operand_count; operand++)
        for (size_t place = 0; place < operand->rows; place++) {
            const tfhex_bounds bounds = operand->batch->bounds[instance_row(*operand, instance) + place];
            int64_t noise = 0;
            memcpy(&noise, &bounds.noise, sizeof noise);
            TRY(APPEND(groups->list, bounds.min));
            TRY(APPEND(groups->list, bounds.max));
            TRY(APPEND(groups->list, noise));
        }
    return tfx_pool_add(group, &groups->known, groups->list.at, groups->list.count);
}

/* Gives each instance the graph that it would have alone. Those with equal bounds share one, as a variant. */
static tfhex_status schedule_apart(tfx_schedule **schedule, uint32_t *variant_of, const tfx_integer_task *task,
                                   size_t instances) {
    const bool tree = task->operands[0].batch->context->carries == TFX_CARRIES_TREE;
    grouping groups = {0};
    tfhex_status status = TFHEX_OK;
    for (size_t i = 0; status == TFHEX_OK && i < instances; i++) {
        const size_t known = groups.known.ends.count;
        status = find_group(&variant_of[i], &groups, task, i);
        if (status == TFHEX_OK && variant_of[i] == known)
            status = schedule_task(schedule, (request){task, instances, i, i + 1, tree});
    }
    if (status == TFHEX_OK)
        tfx_schedule_assign(*schedule, variant_of);
    tfx_pool_free(&groups.known);
    free(groups.list.at);
    return status;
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
    tfx_schedule *schedule = NULL;
    uint32_t *variant_of = NULL;
    if (stream->context->device->reproducible && instances > 1)
        TRY(ALLOCATE(variant_of, instances));
    tfhex_status status = variant_of ? schedule_apart(&schedule, variant_of, &task, instances)
                                     : schedule_together(&schedule, &task, instances);
    if (status == TFHEX_OK)
        status = tfx_schedule_run(stream, task.results, task.result_count, schedule, task.operands, task.operand_count);
    tfx_schedule_free(schedule);
    free(variant_of);
    return status;
}
