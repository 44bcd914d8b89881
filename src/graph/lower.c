/*
 * Walks a recorded graph, and lowers its ends: inputs, constants and outputs.
 *
 * An input that holds carries or much noise is first brought to the form that integer/number.h assumes, unless all that
 * reads it is one sum, which takes digits as they are. Each digit of an output is cleaned, so that any chain of
 * programs works.
 */
#include "graph/lower.h"

#include "params/noise.h"

static tfx_value read_row(tfx_lowering *job, size_t row, int64_t max, double unit) {
    const tfx_typed_node *node = current_node(job);
    const tfx_row_bounds known = job->bounds ? *job->bounds++
                                 : node->word_count
                                     ? (tfx_row_bounds){(int64_t)node->words[0], (int64_t)node->words[1], unit}
                                     : (tfx_row_bounds){0, max, unit};
    return tfx_graph_input(job->rows, job->inputs, row, known.min, known.max, known.noise / unit);
}

/* Propagates the carries of a number, unless its digits are fit to be passed around as they are. */
static tfx_number tidy(const tfx_radix *on, tfx_number x) {
    bool fit = true;
    for (size_t i = 0; i < x.count; i++) {
        const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, x.digits[i]);
        fit &= bounds.min >= 0 && bounds.max < on->base && (2 * bounds.weight <= on->budget || bounds.weight <= 1);
    }
    return fit ? x : tfx_add_all(on, &x, 1, x.count);
}

static tfhex_status lower_input(tfx_lowering *job) {
    const tfx_typed_node *node = current_node(job);
    const tfx_radix stored = stored_radix(&job->builder, node->type), on = tfx_radix_for(&job->builder, node->type);
    const bool typed = node->type.encoding != TFHEX_UNTYPED;
    const size_t each = typed ? node->type.bits / stored.digit_bits : 1;
    const double unit = sqrt(tfx_bootstrap_variance(job->params));
    for (size_t i = 0; i < node->length; i++) {
        TRY(look_ahead(job, i));
        tfx_number x = number_new(&stored, each);
        for (size_t j = 0; j < x.count; j++)
            x.digits[j] = read_row(job, i * each + j, stored.base - 1, unit);
        const tfx_use use = job->elements->uses[job->elements->first[job->value] + i];
        if (typed && use != TFX_UNUSED && (use == TFX_NEEDED || job->in_bits))
            x = tfx_convert(&on, &stored, tidy(&stored, x), node->type.bits / on.digit_bits, false);
        *result_number(job, 0, i) = x;
    }
    job->inputs++;
    return TFHEX_OK;
}

static void lower_constant(tfx_lowering *job, size_t i) {
    const tfx_typed_node *node = current_node(job);
    const tfx_radix on = tfx_radix_for(&job->builder, node->type);
    const uint64_t *words = node->words + i * type_words(node->type);
    const tfx_number x = *result_number(job, 0, i) = number_new(&on, node->type.bits / on.digit_bits);
    for (size_t j = 0; j < x.count; j++) {
        int64_t digit = 0;
        for (size_t bit = (j + 1) * on.digit_bits; bit-- > j * on.digit_bits;)
            digit = 2 * digit + (int64_t)(words[bit / 64] >> bit % 64 & 1);
        x.digits[j] = graph_constant(job->rows, digit);
    }
}

static bool works_on_rows(const tfhex_graph *graph, const tfx_typed_node *node) {
    return node->type.encoding == TFHEX_UNTYPED || operand_of(graph, node, 0)->type.encoding == TFHEX_UNTYPED;
}

static tfhex_status lower_node(tfx_lowering *job) {
    const tfx_typed_node *node = current_node(job);
    if (node->type.encoding != TFHEX_UNTYPED)
        TRY(tfhex_type_rows(&(size_t){0}, job->params, node->type));
    if (node->kind == TFX_NODE_LINEAR)
        return tfx_lower_linear(job);
    if (node->circuit)
        return tfx_lower_wires(job);
    if (node->kind == TFX_NODE_INPUT)
        return lower_input(job);
    for (size_t i = 0; i < node->length; i++) {
        TRY(look_ahead(job, i));
        if (!is_live(job->elements, job->value, i))
            continue;
        if (node->kind == TFX_NODE_CONSTANT)
            lower_constant(job, i);
        else if (works_on_rows(job->elements->graph, node))
            tfx_lower_row(job, i);
        else
            tfx_lower_integer(job, i);
    }
    return TFHEX_OK;
}

/* A move has the level of its operands, which spares reading elements that it only repeats. */
static tfx_node_trace trace(const tfx_lowering *job) {
    const tfx_typed_node *node = current_node(job);
    tfx_node_trace own = {.end = (uint32_t)tfx_graph_size(job->rows)};
    for (size_t i = 0; is_move(node) && i < node->operand_count; i++)
        own.level = (uint32_t)larger(own.level, job->traces[node->operands[i]].level);
    for (size_t i = 0; !is_move(node) && i < node->length; i++)
        for (size_t j = 0; j < result_number(job, 0, i)->count; j++)
            own.level =
                (uint32_t)larger(own.level, tfx_graph_bounds(job->rows, result_number(job, 0, i)->digits[j]).level);
    return own;
}

static void write_output(tfx_lowering *job, size_t output) {
    const tfx_typed_node *node = current_node(job);
    const tfx_radix stored = stored_radix(&job->builder, node->type), on = tfx_radix_for(&job->builder, node->type);
    const bool typed = node->type.encoding != TFHEX_UNTYPED;
    for (size_t i = 0; i < node->length && !tfx_graph_status(job->rows); i++) {
        tfx_number x = job->numbers[element_at(job->elements, job->value, i)];
        if (typed)
            x = tfx_convert(&stored, &on, x, node->type.bits / stored.digit_bits, false);
        for (size_t j = 0; j < x.count; j++)
            tfx_graph_output(job->rows, output, typed ? tfx_clean(&stored, x.digits[j]) : x.digits[j]);
    }
}

static tfhex_status lower_all(tfx_lowering *job) {
    const tfhex_graph *graph = job->elements->graph;
    const tfx_radix on = {.graph = job->rows,
                          .space = (int64_t)tfhex_params_space(job->params),
                          .budget = tfx_graph_budget(job->rows, 1)};
    job->builder = (tfx_builder){.params = job->params, .on = on, .in_bits = job->in_bits};
    TRY(ALLOCATE(job->numbers, graph->elements));
    for (job->value = 1; job->value <= graph->nodes.count; job->value++) {
        job->builder.on.tree = !job->ripples[job->value];
        job->spent_before = tfx_graph_spent(job->rows);
        TRY(lower_node(job));
        TRY(tfx_graph_status(job->rows));
        job->traces[job->value] = trace(job);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        job->value = graph->outputs.at[i].value;
        write_output(job, i);
        TRY(tfx_graph_status(job->rows));
    }
    return TFHEX_OK;
}

tfhex_status tfx_lower(tfx_lowering *job) {
    const tfhex_status status = lower_all(job);
    free(job->numbers);
    for (size_t i = 0; i <= TFHEX_GATE_MUX; i++)
        tfx_mapping_free(&job->gates[i]);
    return status;
}
