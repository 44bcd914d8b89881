/* Lowers the nodes that work on untyped rows: lookups, linear maps, and casts to and from integers. */
#include "graph/lower.h"

#include <inttypes.h>

static tfhex_status check_covered(tfx_value_bounds in, size_t entries) {
    REQUIRE(in.min >= 0 && (uint64_t)in.max < entries, TFHEX_ERROR_RANGE,
            "a row ranges from %" PRId64 " to %" PRId64
            ", but the table has entries for 0 to %zu; lengthen it, or shift the row with a linear map",
            in.min, in.max, entries - 1);
    return TFHEX_OK;
}

static tfx_value look_up(const tfx_lowering *job, tfx_value in) {
    const tfx_typed_node *node = current_node(job);
    if (!tfx_graph_note(job->rows, check_covered(tfx_graph_bounds(job->rows, in), node->word_count)))
        return TFX_ZERO;
    return GRAPH_LOOKUP(job->rows, x, in, (int64_t)node->words[x]);
}

/* A lookup scales each digit, where a weight would scale its noise too. */
static tfx_value join_digits(const tfx_radix *on, tfx_number x, bool is_signed) {
    tfx_value sum = TFX_ZERO;
    for (size_t i = 0; i < x.count; i++) {
        const int64_t scale = INT64_C(1) << i * on->digit_bits, wrap = is_signed && i + 1 == x.count ? on->base : 0;
        const tfx_value part = GRAPH_LOOKUP(on->graph, d, x.digits[i], (2 * d >= on->base ? d - wrap : d) * scale);
        sum = GRAPH_SUM(on->graph, 0, {1, sum}, {1, part});
    }
    return sum;
}

static tfx_number cut_into_digits(const tfx_radix *on, tfx_value row, size_t count) {
    const tfx_number x = number_new(on, count);
    for (size_t i = 0; i < x.count; i++)
        x.digits[i] = GRAPH_LOOKUP(on->graph, v, row, v >> smaller(i * on->digit_bits, 62) & (on->base - 1));
    return x;
}

static void set_row(const tfx_lowering *job, size_t i, tfx_value row) {
    const tfx_number x = *result_number(job, 0, i) = number_new(&job->builder.on, 1);
    if (x.count)
        x.digits[0] = row;
}

void tfx_lower_row(tfx_lowering *job, size_t i) {
    const tfx_typed_node *node = current_node(job);
    const tfhex_type from = operand_of(job->elements->graph, node, 0)->type;
    const tfx_number in = operand_number(job, 0, i);
    const tfx_radix on = tfx_radix_for(&job->builder, from.encoding == TFHEX_UNTYPED ? node->type : from);
    if (node->kind == TFX_NODE_LOOKUP)
        set_row(job, i, look_up(job, digit_of(in, 0)));
    else if (from.encoding == TFHEX_UNTYPED)
        *result_number(job, 0, i) = cut_into_digits(&on, digit_of(in, 0), node->type.bits / on.digit_bits);
    else
        set_row(job, i, join_digits(&on, in, from.encoding == TFHEX_SIGNED));
}

/* Sorts the terms by row, by counting, and adds up each row's. `starts` has a zero for each row, and one more. */
static void add_rows(const tfx_lowering *job, size_t *starts, tfx_part *parts) {
    const tfx_typed_node *node = current_node(job);
    const tfx_value one = graph_constant(job->rows, 1);
    for (size_t i = 0; i < node->operand_count; i++)
        starts[term_of(node, i).row]++;
    for (size_t row = 0; row < node->length; row++)
        starts[row + 1] += starts[row];
    for (size_t i = 0; i < node->operand_count; i++) {
        const tfhex_graph_term term = term_of(node, i);
        parts[--starts[term.row]] =
            (tfx_part){term.weight, term.value ? digit_of(operand_number(job, i, term.source), 0) : one};
    }
    for (size_t row = 0; row < node->length; row++)
        if (is_live(job->elements, job->value, row))
            set_row(job, row, tfx_graph_sum(job->rows, 0, parts + starts[row], starts[row + 1] - starts[row]));
}

tfhex_status tfx_lower_linear(tfx_lowering *job) {
    size_t *starts = NULL;
    tfx_part *parts = NULL;
    const bool room = ALLOCATE(starts, current_node(job)->length + 1) == TFHEX_OK &&
                      ALLOCATE(parts, current_node(job)->operand_count) == TFHEX_OK;
    if (room)
        add_rows(job, starts, parts);
    FREE_ALL(starts, parts);
    return room ? TFHEX_OK : TFHEX_ERROR_MEMORY;
}
