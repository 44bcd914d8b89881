/*
 * Sums of many numbers, a column at a time. A lookup takes as many of a column's terms as fit, the earliest first,
 * and leaves a digit there and a carry in the next column.
 *
 * Going on until each column is one clean digit is a ripple carry, which takes the fewest bootstraps: the digit and the
 * carry of a small sum share one. Stopping at two digits' worth leaves the rest to a tree.
 */
#include "integer/number.h"

/* Terms in about the order of their levels. None can be below 0. */
typedef struct queue {
    tfx_number terms;
    size_t first, end;
} queue;

enum { GIVEN, CARRIED, DIGITS, QUEUES };

typedef struct column {
    queue queues[QUEUES];
    size_t count;
    int64_t max; /* of all the terms together */
    double weight;
    queue carries; /* for the next column */
} column;

static void append(queue *to, tfx_value term) {
    if (term != TFX_ZERO && to->end < to->terms.count) /* there is room unless the graph has failed */
        to->terms.digits[to->end++] = term;
}

static void tally(const tfx_radix *on, column *here, tfx_value term, int sign) {
    here->count += (size_t)sign;
    here->max += sign * tfx_graph_bounds(on->graph, term).max;
    here->weight += sign * tfx_graph_bounds(on->graph, term).weight;
}

static void put(const tfx_radix *on, column *here, size_t which, tfx_value term) {
    const size_t end = here->queues[which].end;
    append(&here->queues[which], term);
    if (here->queues[which].end > end)
        tally(on, here, term, 1);
}

static tfx_value front(const queue *of) { return of->terms.digits[of->first]; }

/* The column has a term. */
static queue *earliest(const tfx_radix *on, column *here) {
    queue *best = here->queues;
    for (queue *other = best + 1; other < here->queues + QUEUES; other++)
        if (other->first < other->end &&
            (best->first == best->end ||
             tfx_graph_bounds(on->graph, front(other)).level < tfx_graph_bounds(on->graph, front(best)).level))
            best = other;
    return best;
}

static void split(const tfx_radix *on, column *here, tfx_value sum) {
    put(on, here, DIGITS, GRAPH_LOOKUP(on->graph, x, sum, x % on->base));
    append(&here->carries, GRAPH_LOOKUP(on->graph, x, sum, x / on->base));
}

typedef struct goal {
    int64_t max;
    double weight;
} goal;

/* Takes terms until they would not fit a lookup, or until those that are left and one more digit meet the goal. */
static tfx_value gather(const tfx_radix *on, column *here, goal enough) {
    tfx_value sum = TFX_ZERO;
    for (size_t taken = 0; here->count; taken++) {
        queue *next = earliest(on, here);
        const tfx_value more = GRAPH_SUM(on->graph, 0, {1, sum}, {1, front(next)});
        const bool fits = tfx_graph_fits(on->graph, more) && tfx_graph_bounds(on->graph, more).max < on->space;
        if (taken >= 2 && (!fits || (here->max + on->base - 1 <= enough.max && here->weight + 1 <= enough.weight)))
            break;
        tally(on, here, front(next), -1);
        next->first++;
        sum = more;
    }
    return sum;
}

static tfx_value reduce(const tfx_radix *on, column *here, goal enough) {
    for (;;) {
        const tfx_value sum =
            gather(on, here, here->max <= enough.max && here->weight <= enough.weight ? (goal){0} : enough);
        const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, sum);
        if (!here->count && bounds.max <= enough.max && bounds.weight <= enough.weight)
            return sum;
        split(on, here, sum);
    }
}

/* Moves the terms' least values into `constant`, and splits any term that is too large or noisy to pair with another.
 */
static void fill(const tfx_radix *on, column *here, int64_t *constant, const tfx_number *terms, size_t count,
                 size_t place) {
    for (size_t i = 0; i < count; i++)
        *constant += tfx_graph_bounds(on->graph, digit_of(terms[i], place)).min;
    const int64_t digit = *constant & (on->base - 1);
    *constant = (*constant - digit) / on->base;
    put(on, here, GIVEN, graph_constant(on->graph, digit));
    for (size_t i = 0; i < count; i++) {
        tfx_value term = digit_of(terms[i], place);
        const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, term);
        term = bounds.min ? GRAPH_SUM(on->graph, -bounds.min, {1, term}) : term;
        if (2 * (bounds.max - bounds.min) < on->space && 2 * bounds.weight <= on->budget)
            put(on, here, GIVEN, term);
        else
            split(on, here, term);
    }
}

tfx_number tfx_add_all(const tfx_radix *on, const tfx_number *terms, size_t count, size_t width) {
    const tfx_number sum = number_new(on, width);
    queue carries = {0};
    int64_t constant = 0;
    for (size_t place = 0; place < sum.count; place++) {
        /* A term is split alone at most once, and every later split but the last leaves fewer terms. */
        const size_t splits = 2 * count + carries.end + 1;
        column here = {.queues = {[GIVEN] = {number_new(on, count + 1), 0, 0},
                                  [CARRIED] = carries,
                                  [DIGITS] = {number_new(on, splits), 0, 0}},
                       .carries = {number_new(on, splits), 0, 0}};
        for (size_t i = 0; i < carries.end; i++)
            tally(on, &here, carries.terms.digits[i], 1);
        fill(on, &here, &constant, terms, count, place);
        const goal for_tree = {2 * on->base - (place ? 2 : 1), on->budget}, digit = {on->base - 1, 1};
        sum.digits[place] = reduce(on, &here, on->tree ? for_tree : digit);
        carries = here.carries;
    }
    if (on->tree)
        tfx_carry_tree(on, sum);
    return sum;
}
