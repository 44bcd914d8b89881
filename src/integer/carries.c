/*
 * Carries in logarithmic depth.
 *
 * A run of columns has a state: it kills a carry (0), passes it on (1), or makes one (2). Those are the sums of two
 * bits, so states combine as in a binary adder: k runs make a carry if the sum of state * 2^position reaches 2^k, and
 * pass one on if it is 2^k - 1. That function is negacyclic, so one lookup takes log2(space) runs.
 */
#include "integer/number.h"

enum { KILL, PASS, MAKE };

static int64_t state_of(int64_t sum, int64_t base) { return sum >= base ? MAKE : sum == base - 1 ? PASS : KILL; }

/* The state of `runs` runs, whose own states lie `stride` apart, and then of one more. Scaling adds no level. */
static tfx_value combine(const tfx_radix *on, const tfx_value *states, size_t stride, size_t runs, tfx_value last) {
    tfx_value sum = TFX_ZERO;
    for (size_t i = 0; i <= runs; i++) {
        const tfx_value scaled = GRAPH_LOOKUP(on->graph, state, i < runs ? states[i * stride] : last, state << i);
        sum = GRAPH_SUM(on->graph, 0, {1, sum}, {1, scaled});
    }
    return GRAPH_LOOKUP(on->graph, x, sum, state_of(x, INT64_C(2) << runs));
}

/* A level of Sklansky's prefix tree: states that began with their run of `size` now begin with `fan` such runs. */
static void extend_runs(const tfx_radix *on, tfx_number states, size_t size, size_t fan) {
    for (size_t i = states.count; i-- > 0;)
        if (i / size % fan)
            states.digits[i] =
                combine(on, &states.digits[i - i % (size * fan) + size - 1], size, i / size % fan, states.digits[i]);
}

/* Only the last state of each group climbs the tree. The lookup that makes a digit takes both parts of its carry. */
void tfx_carry_tree(const tfx_radix *on, tfx_number columns) {
    const size_t fan = larger(2, smaller(floor_log2((uint64_t)on->space), (size_t)on->budget));
    const tfx_number groups = number_new(on, columns.count / fan), states = number_new(on, columns.count);
    for (size_t i = 0; i < states.count; i++) /* no carry enters the first */
        states.digits[i] =
            GRAPH_LOOKUP(on->graph, x, columns.digits[i], i || x >= on->base ? state_of(x, on->base) : KILL);
    extend_runs(on, states, 1, fan);
    for (size_t i = 0; i < groups.count; i++)
        groups.digits[i] = digit_of(states, (i + 1) * fan - 1);
    for (size_t size = 1; size < groups.count; size *= fan)
        extend_runs(on, groups, size, fan);

    for (size_t i = 0; i < states.count; i++) {
        const tfx_value before = i < fan ? TFX_ZERO : digit_of(groups, i / fan - 1);
        const tfx_value entering = GRAPH_LOOKUP(on->graph, state, before, state == MAKE);
        const tfx_value within = i % fan ? states.digits[i - 1] : graph_constant(on->graph, PASS);
        tfx_value carry = GRAPH_SUM(on->graph, 0, {1, entering}, {1, within});
        int64_t threshold = MAKE;
        if (4 * on->base > on->space || tfx_graph_bounds(on->graph, carry).max < MAKE) {
            carry = GRAPH_LOOKUP(on->graph, x, carry, x >= MAKE);
            threshold = 1;
        }
        const tfx_value digit = GRAPH_LOOKUP(on->graph, x, columns.digits[i], x % on->base);
        columns.digits[i] = PAIR_LOOKUP(on, x, digit, c, carry, (x + (c >= threshold)) % on->base);
    }
}
