/*
 * Lowers operations on integers. Most are one call of a recipe (integer/recipes.h), as an eager call is.
 *
 * Sums are the exception. Propagating carries is most of a sum's cost, so a sum, difference or product that is only
 * read by one further sum is *deferred*: it is not computed at all, and the reader takes its terms instead. Thus
 * a + b - c * d, or a loop that accumulates, is one sum of columns with one propagation at its end.
 */
#include "graph/lower.h"
#include "integer/recipes.h"
#include "integer/reductions.h"

static bool is_product(const tfx_typed_node *node) {
    return node->kind == TFX_NODE_APPLY && node->code == TFHEX_MULTIPLY;
}

static bool is_deferred(const tfx_elements *elements, uint32_t element) {
    const tfx_typed_node *node = node_of(elements->graph, elements->values[element]);
    return elements->uses[element] == TFX_ADDED_ONCE && (is_sum(node) || is_product(node));
}

/* An element with the sign that it has in a sum. */
typedef struct signed_element {
    uint32_t element;
    bool negated;
} signed_element;

/* A sum while it is expanded. The stack is explicit, since a chain of deferred sums may be as long as the graph. */
typedef struct expansion {
    const tfx_lowering *job;
    const tfx_radix *on;
    TFX_ARRAY(signed_element) stack;
    TFX_ARRAY(tfx_number) terms;
} expansion;

static tfhex_status add_term(expansion *sum, tfx_number x, bool negated) {
    const tfx_number term = negated ? number_new(sum->on, x.count) : x;
    for (size_t i = 0; negated && i < term.count; i++)
        term.digits[i] = GRAPH_SUM(sum->on->graph, 0, {-1, x.digits[i]});
    return APPEND(sum->terms, term);
}

static tfhex_status add_product(expansion *sum, tfx_number a, tfx_number b, bool negated) {
    size_t count = 0;
    tfx_number *products = tfx_partial_products(sum->on, a, b, &count);
    tfhex_status status = tfx_graph_status(sum->on->graph);
    for (size_t i = 0; status == TFHEX_OK && i < count; i++)
        status = add_term(sum, products[i], negated);
    free(products);
    return status;
}

/* Replaces an element of a sum or a product by what it is made of. */
static tfhex_status open_up(expansion *sum, signed_element whole) {
    const tfx_elements *elements = sum->job->elements;
    const tfhex_value value = elements->values[whole.element];
    const tfx_typed_node *node = node_of(elements->graph, value);
    const size_t i = whole.element - elements->first[value], segment = segment_of(elements->graph, node, 0);
    if (is_product(node))
        return add_product(sum, sum->job->numbers[element_at(elements, node->operands[0], i)],
                           sum->job->numbers[element_at(elements, node->operands[1], i)], whole.negated);
    for (size_t operand = node->operand_count; operand-- > 0;) {
        const bool minus =
            node->kind == TFX_NODE_APPLY && node->code != TFHEX_ADD && operand + 1 == node->operand_count;
        for (size_t j = segment; j-- > 0;)
            TRY(APPEND(sum->stack, (signed_element){element_at(elements, node->operands[operand], i * segment + j),
                                                    whole.negated != minus}));
    }
    return TFHEX_OK;
}

static tfhex_status expand(expansion *sum, uint32_t element) {
    TRY(open_up(sum, (signed_element){element, false}));
    while (sum->stack.count) {
        const signed_element next = sum->stack.at[--sum->stack.count];
        TRY(is_deferred(sum->job->elements, next.element)
                ? open_up(sum, next)
                : add_term(sum, sum->job->numbers[next.element], next.negated));
    }
    return TFHEX_OK;
}

static tfx_number add_up(const tfx_lowering *job, const tfx_radix *on, uint32_t element) {
    expansion sum = {job, .on = on};
    tfx_number total = {0};
    if (tfx_graph_note(job->rows, expand(&sum, element)))
        total = tfx_add_all(on, sum.terms.at, sum.terms.count, current_node(job)->type.bits / on->digit_bits);
    FREE_ALL(sum.stack.at, sum.terms.at);
    return total;
}

/* The digits of all the elements that an operand gives to element i, end to end. */
static tfx_number read_segment(const tfx_lowering *job, size_t operand, size_t i) {
    const size_t segment = segment_of(job->elements->graph, current_node(job), operand);
    if (segment <= 1)
        return segment ? operand_number(job, operand, i) : (tfx_number){0};
    const size_t each = operand_number(job, operand, i * segment).count;
    const tfx_number all = number_new(&job->builder.on, segment * each);
    for (size_t j = 0; j < all.count; j++)
        all.digits[j] = digit_of(operand_number(job, operand, i * segment + j / each), j % each);
    return all;
}

static void follow_recipe(const tfx_lowering *job, tfx_builder *builder, size_t i) {
    const tfx_typed_node *node = current_node(job);
    for (size_t j = 0; j < node->operand_count; j++)
        builder->operands[j] = read_segment(job, j, i);
    switch (node->kind) {
    case TFX_NODE_APPLY:
        tfx_recipe_apply(builder);
        break;
    case TFX_NODE_OVERFLOWING:
        tfx_recipe_overflowing(builder);
        break;
    case TFX_NODE_SELECT:
        tfx_recipe_select(builder);
        break;
    case TFX_NODE_CAST:
        tfx_recipe_cast(builder);
        break;
    case TFX_NODE_REDUCE:
        tfx_recipe_reduce(builder, (tfhex_reduction)node->code);
        break;
    default:
        node->recipe(builder);
    }
}

/* Whether element i is a sum of more terms than a recipe takes. */
static bool is_long_sum(const tfx_lowering *job, size_t i) {
    const tfx_typed_node *node = current_node(job);
    if (!is_sum(node))
        return false;
    bool is_long = node->kind == TFX_NODE_REDUCE;
    for (size_t j = 0; !is_long && j < node->operand_count; j++)
        is_long = is_deferred(job->elements, element_at(job->elements, node->operands[j], i));
    return is_long;
}

void tfx_lower_integer(tfx_lowering *job, size_t i) {
    const tfhex_graph *graph = job->elements->graph;
    const tfx_typed_node *node = current_node(job);
    const uint32_t element = job->elements->first[job->value] + (uint32_t)i;
    if (is_deferred(job->elements, element))
        return;
    tfx_builder builder = job->builder;
    for (size_t j = 0; j < node->operand_count; j++)
        builder.operand_types[j] = operand_of(graph, node, j)->type;
    for (size_t j = 0; j < node->results; j++)
        builder.result_types[j] = node[j].type;
    builder.operation = (tfhex_operation)node->code;
    builder.is_signed = builder.operand_types[0].encoding == TFHEX_SIGNED;
    builder.on = tfx_radix_for(&builder, builder.operand_types[0]);
    if (is_long_sum(job, i))
        builder.results[0] = add_up(job, &builder.on, element);
    else
        follow_recipe(job, &builder, i);
    for (size_t j = 0; j < node->results; j++) {
        const tfx_radix on = tfx_radix_for(&builder, node[j].type);
        *result_number(job, j, i) = tfx_calm(&on, builder.results[j], node[j].type.bits / on.digit_bits);
    }
}
