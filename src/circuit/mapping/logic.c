/*
 * Reducing a circuit's tables to AND and XOR gates, by Shannon's expansion: f = (x AND f|x=1) OR (NOT x AND f|x=0).
 * Gates are looked up by their inputs before they are made (structural hashing), so equal ones are made once.
 */
#include "circuit/mapping/logic.h"

#include "program/pool.h"

/* The constant literals. */
enum { NO = 0, YES = 1 };

typedef struct builder {
    tfx_logic *logic;
    tfx_pool gates;      /* the inputs and the kind of each gate, in the order of the nodes */
    tfhex_status status; /* after a failure, every new gate is NO */
} builder;

/* The gate with those inputs, which is added if it is new. */
static tfx_literal intern(builder *build, tfx_literal a, tfx_literal b, bool is_xor) {
    tfx_logic *logic = build->logic;
    const tfx_logic_node node = {{a < b ? a : b, a < b ? b : a}, is_xor, 0};
    uint32_t number = 0;
    if (!build->status)
        build->status = tfx_pool_add(&number, &build->gates, (int64_t[]){node.in[0], node.in[1], is_xor}, 3);
    if (!build->status && logic->first_gate + number == logic->nodes.count)
        build->status = APPEND(logic->nodes, node);
    return build->status ? NO : 2 * (logic->first_gate + number);
}

/* a XOR b. Negations move to the output, so that all four variants are one node. */
static tfx_literal differ(builder *build, tfx_literal a, tfx_literal b) {
    if (a <= YES || b <= YES || a / 2 == b / 2)
        return a ^ b;
    return intern(build, a & ~1U, b & ~1U, true) ^ ((a ^ b) & 1);
}

/* The inputs of a NAND gate, or null if the literal is none. */
static const tfx_literal *nand_inputs(const tfx_logic *logic, tfx_literal x) {
    const tfx_logic_node *node = &logic->nodes.at[x / 2];
    return x & 1 && x / 2 >= logic->first_gate && !node->is_xor ? node->in : NULL;
}

/* a AND b. */
static tfx_literal both(builder *build, tfx_literal a, tfx_literal b) {
    if (a == NO || b == NO || a == (b ^ 1))
        return NO;
    if (a == YES || b == YES || a == b)
        return a == YES ? b : a;
    const tfx_literal *p = nand_inputs(build->logic, a), *q = nand_inputs(build->logic, b);
    if (p && q && p[0] == (q[0] ^ 1) && p[1] == (q[1] ^ 1)) /* NAND(x, y) AND NAND(!x, !y) is x XOR y */
        return differ(build, p[0], p[1]);
    return intern(build, a, b, false);
}

/* a OR b. */
static tfx_literal either(builder *build, tfx_literal a, tfx_literal b) { return both(build, a ^ 1, b ^ 1) ^ 1; }

/* The number of variables that f depends on. */
static unsigned support(tfx_truth f) {
    unsigned count = 0;
    for (unsigned i = 0; i < TFX_VARIABLES; i++)
        count += truth_depends(f, i);
    return count;
}

/* The variable whose cofactors have the fewest variables between them. Opposite cofactors count once. */
static unsigned choose_pivot(tfx_truth f) {
    unsigned best = 0, least = UINT32_MAX;
    for (unsigned i = 0; i < TFX_VARIABLES; i++) {
        if (!truth_depends(f, i))
            continue;
        const tfx_truth low = truth_given(f, i, 0), high = truth_given(f, i, 1);
        const unsigned size = support(low) + (high == ~low ? 0 : support(high));
        if (size < least)
            best = i, least = size;
    }
    return best;
}

/*
 * f of the literals `in`. The recursion is six deep at most. The gates need not be the fewest, since a cut sees only
 * the function that they make up.
 */
static tfx_literal expand(builder *build, tfx_truth f, const tfx_literal *in) { // NOLINT(misc-no-recursion)
    if (f == truth_constant(false) || f == truth_constant(true))
        return f & 1;
    const unsigned pivot = choose_pivot(f);
    const tfx_truth low = truth_given(f, pivot, 0), high = truth_given(f, pivot, 1);
    const tfx_literal x = in[pivot], if_low = expand(build, low, in);
    if (high == ~low)
        return differ(build, x, if_low);
    const tfx_literal if_high = expand(build, high, in);
    const tfx_literal where_high = (high & ~low) == 0 ? if_high : both(build, x, if_high);
    return either(build, where_high, (low & ~high) == 0 ? if_low : both(build, x ^ 1, if_low));
}

/* Goes from the outputs back, so that dead gates count as no readers. */
static void count_fanouts(tfx_logic *logic) {
    tfx_logic_node *nodes = logic->nodes.at;
    for (size_t i = 0; i < logic->output_count; i++)
        nodes[logic->outputs[i] / 2].fanout++;
    for (size_t node = logic->nodes.count; node-- > logic->first_gate;)
        for (unsigned i = 0; i < 2 && nodes[node].fanout; i++)
            nodes[nodes[node].in[i] / 2].fanout++;
}

tfhex_status tfx_logic_from(tfx_logic *logic, const tfhex_circuit *circuit) {
    logic->first_gate = 1 + (uint32_t)circuit->inputs.pins.count;
    logic->output_count = circuit->outputs.pins.count;
    TRY(RESERVE(logic->nodes, logic->first_gate));
    logic->nodes.count = logic->first_gate;
    TRY(ALLOCATE(logic->outputs, logic->output_count));
    tfx_literal *literals = NULL; /* of each wire */
    TRY(ALLOCATE(literals, circuit->cells.count));
    for (uint32_t pin = 0; pin < circuit->inputs.pins.count; pin++)
        literals[circuit->inputs.pins.at[pin]] = 2 * (1 + pin);

    builder build = {.logic = logic};
    for (size_t wire = 0; wire < circuit->cells.count; wire++) {
        const tfx_cell *cell = &circuit->cells.at[wire];
        tfx_literal in[TFX_VARIABLES];
        for (unsigned i = 0; i < TFX_VARIABLES; i++)
            in[i] = literals[cell->in[i]];
        if (!literals[wire])
            literals[wire] = expand(&build, cell->table, in);
    }
    for (size_t i = 0; i < logic->output_count; i++)
        logic->outputs[i] = literals[circuit->outputs.pins.at[i]];
    count_fanouts(logic);
    tfx_pool_free(&build.gates);
    free(literals);
    return build.status;
}
