/*
 * Carry propagation in logarithmic depth, as in a carry-lookahead adder.
 *
 * The input is column sums c_i of at most 2B - 2, so no carry exceeds 1, and digit i is (c_i + carry_i) mod B. A run of
 * consecutive columns has one of three states. It kills any carry that enters it, passes it on, or makes one itself.
 * For a single column that is c < B - 1, c = B - 1 or c >= B. The carry into column i is 1 if the run of all columns
 * below it makes one.
 *
 * Written as 0, 1 and 2, the states behave like the column sums of a binary adder. So k adjacent runs, the lowest
 * first, combine in one lookup:
 *
 *     t = s_0 + 2 s_1 + ... + 2^(k-1) s_(k-1)        make if t >= 2^k, pass if t = 2^k - 1, else kill
 *
 * t reaches 2^(k+1) - 2, but f(t) + f(t + 2^k) is always 2, so the padding bit can hold its top bit and 2^k may be the
 * whole space. Each 2^i s_i comes from a lookup of its own, which the graph composes with the one that made s_i, so t
 * weighs only k. The fan-in k is therefore the smaller of log2(space) and the weight budget. With 4 bits it is 4, and
 * 32 columns take three levels of combining.
 */
#include "integer/number.h"

enum { KILL, PASS, MAKE };

static int64_t state_of(int64_t sum, int64_t base) { return sum >= base ? MAKE : sum == base - 1 ? PASS : KILL; }

/* The joint state of `runs` runs, whose states lie `stride` apart in `states`, and of the run `last` above them. */
static tfx_value combine(const tfx_radix *on, const tfx_value *states, size_t stride, size_t runs, tfx_value last) {
    tfx_value sum = TFX_ZERO;
    for (size_t i = 0; i <= runs; i++) {
        const tfx_value scaled = GRAPH_LOOKUP(on->graph, state, i < runs ? states[i * stride] : last, state << i);
        sum = GRAPH_SUM(on->graph, 0, {1, sum}, {1, scaled});
    }
    return GRAPH_LOOKUP(on->graph, x, sum, state_of(x, INT64_C(2) << runs));
}

/*
 * One level of Sklansky's prefix tree. Before it, state i covers the columns from the start of its block of `size` up
 * to i. Afterwards it covers those from the start of its block of size * fan.
 */
static void extend_runs(const tfx_radix *on, tfx_number states, size_t size, size_t fan) {
    for (size_t i = states.count; i-- > 0;)
        if (i / size % fan)
            states.digits[i] =
                combine(on, &states.digits[i - i % (size * fan) + size - 1], size, i / size % fan, states.digits[i]);
}

/*
 * Columns form groups of `fan`. Prefixes are found within each group, and then among whole groups only, which keeps the
 * number of lookups near linear. A column's carry is 1 if the state of the columns below it in its group, plus the
 * carry that enters the group, reaches MAKE. Where a digit and that sum fit one lookup (4B <= space), the lookup that
 * makes the digit decides this too.
 */
void tfx_carry_tree(const tfx_radix *on, tfx_number columns) {
    const size_t fan = larger(2, smaller(floor_log2((uint64_t)on->space), (size_t)on->budget));
    const tfx_number groups = number_new(on, columns.count / fan), states = number_new(on, columns.count);
    for (size_t i = 0; i < states.count; i++) /* no carry enters column 0, so it has none to pass */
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
