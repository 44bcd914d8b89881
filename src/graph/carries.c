/*
 * A run takes about level_cost * levels + bootstraps. A ripple always saves bootstraps, so the question is only whether
 * it adds levels, and whether those are paid for.
 *
 * With trees throughout, each node has a level at which its operands are ready, and a *deadline*, by which it must be
 * done if no output is to be late. A node whose ripple meets its deadline takes it: the levels are there anyway, filled
 * by other work. A ripple that is late delays the whole graph, but the nodes that start at the same level can all
 * ripple within that one delay. So they do if their savings together are worth it, and later nodes have that much more
 * time.
 *
 * These are estimates. compile.c schedules the outcome, and keeps it only if it beats both trials.
 */
#include "graph/carries.h"

typedef struct timing {
    int64_t start, length; /* in levels, with trees throughout */
    int64_t deadline;
    int64_t finish; /* with the choices so far */
} timing;

/* The level at which a node's operands are ready in a trial. */
static int64_t start_in(tfx_trial trial, const tfx_typed_node *node) {
    size_t start = 0;
    for (size_t i = 0; i < node->operand_count; i++)
        start = larger(start, trial.traces[node->operands[i]].level);
    return (int64_t)start;
}

/* The levels that a node takes in a trial. Its further results take none, and count as ready when it is. */
static int64_t length_in(tfx_trial trial, const tfhex_graph *graph, tfhex_value value) {
    const tfx_typed_node *node = node_of(graph, value);
    const int64_t length = trial.traces[value].level - start_in(trial, node);
    return length > 0 && !is_move(node) && node->kind != TFX_NODE_RESULT ? length : 0;
}

static void hasten(timing *source, int64_t due) { source->deadline = due < source->deadline ? due : source->deadline; }

static void find_deadlines(timing *times, const tfhex_graph *graph, tfx_trial tree, int64_t depth) {
    for (tfhex_value value = 1; value <= graph->nodes.count; value++)
        times[value] = (timing){start_in(tree, node_of(graph, value)), length_in(tree, graph, value), depth, 0};
    for (tfhex_value value = (tfhex_value)graph->nodes.count; value > 0; value--) {
        const tfx_typed_node *node = node_of(graph, value);
        const int64_t due = times[value].deadline - times[value].length;
        for (size_t i = 0; i < node->operand_count; i++)
            hasten(&times[node->operands[i]], due);
        if (node->kind == TFX_NODE_RESULT) /* it follows the node that makes it, or another of that node's results */
            hasten(&times[value - 1], due);
    }
}

static double saving_of(tfx_trial tree, tfx_trial ripple, tfhex_value value) {
    return tree.bootstraps[value] > ripple.bootstraps[value] ? tree.bootstraps[value] - ripple.bootstraps[value] : 0;
}

/*
 * The levels of a node's ripple. In the trial, it may have run just behind the ripple before it, and seemed to take
 * one. On its own it takes at least about a level for each digit, which is taken to have two bits.
 */
static int64_t ripple_length(tfx_trial ripple, const tfhex_graph *graph, tfhex_value value) {
    const tfx_typed_node *node = node_of(graph, value);
    const size_t digits = node->operand_count ? operand_of(graph, node, 0)->type.bits / 2 : 0;
    return (int64_t)larger((size_t)length_in(ripple, graph, value), digits);
}

tfhex_status tfx_choose_carries(bool *ripples, bool *mixed, const tfhex_graph *graph, tfx_trial tree, tfx_trial ripple,
                                double level_cost) {
    size_t depth = 0;
    for (tfhex_value value = 1; value <= graph->nodes.count; value++)
        depth = larger(depth, tree.traces[value].level);
    timing *times = NULL;
    double *savings = NULL; /* of the nodes that start at each level */
    if (ALLOCATE(times, graph->nodes.count + 1) != TFHEX_OK || ALLOCATE(savings, depth + 1) != TFHEX_OK) {
        free(times);
        return TFHEX_ERROR_MEMORY;
    }
    find_deadlines(times, graph, tree, (int64_t)depth);
    for (tfhex_value value = 1; value <= graph->nodes.count; value++)
        savings[times[value].start] += saving_of(tree, ripple, value);

    bool chosen[2] = {false, false};
    int64_t delay = 0;
    for (tfhex_value value = 1; value <= graph->nodes.count; value++) {
        const tfx_typed_node *node = node_of(graph, value);
        int64_t start = node->kind == TFX_NODE_RESULT ? times[value - 1].finish : 0, length = times[value].length;
        for (size_t i = 0; i < node->operand_count; i++)
            start = times[node->operands[i]].finish > start ? times[node->operands[i]].finish : start;
        ripples[value] = false;
        if (saving_of(tree, ripple, value) > 0) {
            const int64_t slow = ripple_length(ripple, graph, value),
                          late = start + slow - times[value].deadline - delay;
            ripples[value] = level_cost * (double)late < savings[times[value].start];
            chosen[ripples[value]] = true;
            length = ripples[value] ? slow : length;
            delay += ripples[value] && late > 0 ? late : 0;
        }
        times[value].finish = start + length;
    }
    *mixed = chosen[0] && chosen[1];
    FREE_ALL(times, savings);
    return TFHEX_OK;
}
