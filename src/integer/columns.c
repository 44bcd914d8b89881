/*
 * The sum of many numbers, a column at a time from the least significant, as in a Wallace or Dadda multiplier.
 *
 * A column is a set of terms: digits of the operands, and carries from the column below. Adding terms is free, so one
 * step adds as many as a lookup can take, and *splits* their sum s into s mod B, which stays in the column, and floor(s
 * / B), which goes to the next. The terms that are ready at the earliest level go first, which keeps the graph shallow.
 * Two bounds limit a sum: its greatest value is under the space, and its weight is within the budget.
 *
 * There are two places to stop:
 *
 * - A ripple carry goes on until the column is one clean digit. That takes the fewest bootstraps, because the digit and
 *   the carry of a sum under half the space share one blind rotation, but it takes a level for each column.
 * - With `tree`, a column is left as a sum of at most 2B - 2, and carries.c finishes all columns in logarithmic depth.
 *
 * Terms may be negative or hold carries. Their least values are moved into one public constant, whose digits join the
 * columns, so every term counts up from 0.
 */
#include "integer/number.h"

/* Terms that wait to be added, from `first` up to `end`, in about the order of their levels. None can be below 0. */
typedef struct queue {
    tfx_number terms;
    size_t first, end;
} queue;

/*
 * A column's terms by origin: the operands, the column below, and its own splits. Each queue is nearly sorted by level,
 * so the earliest term is at the front of one of them.
 */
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

/* Counts a term into the column's totals (`sign` is 1), or out of them (-1). */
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

/* The queue whose front term is ready first. The column must have a term. */
static queue *earliest(const tfx_radix *on, column *here) {
    queue *best = here->queues;
    for (queue *other = best + 1; other < here->queues + QUEUES; other++)
        if (other->first < other->end &&
            (best->first == best->end ||
             tfx_graph_bounds(on->graph, front(other)).level < tfx_graph_bounds(on->graph, front(best)).level))
            best = other;
    return best;
}

/* Replaces `sum`, which has left the column, by its digit here and its carry for the next column. */
static void split(const tfx_radix *on, column *here, tfx_value sum) {
    put(on, here, DIGITS, GRAPH_LOOKUP(on->graph, x, sum, x % on->base));
    append(&here->carries, GRAPH_LOOKUP(on->graph, x, sum, x / on->base));
}

/* The greatest value and weight that a finished column may have. */
typedef struct goal {
    int64_t max;
    double weight;
} goal;

/*
 * Takes terms out of the column, and returns their sum. It takes at least two if there are two. It stops when one more
 * would not fit a lookup, or when splitting the sum would already bring the column within `enough`.
 */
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

/*
 * Splits sums until all that is left is within `enough`, and returns that. A column that is within it already is
 * gathered with no goal, so that nothing stops the sum early.
 */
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

/*
 * Puts digit `place` of each number into the column, less its least value, which goes into `constant`. The column gets
 * the constant's low digit, and the rest is carried in the clear. A term that is too large or too noisy to be added to
 * another is split on its own.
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

/* An empty queue for that many terms, in the memory of an old one if that is large enough. */
static queue renew(const tfx_radix *on, queue old, size_t room) {
    return (queue){room <= old.terms.count ? old.terms : number_new(on, 2 * room), 0, 0};
}

tfx_number tfx_add_all(const tfx_radix *on, const tfx_number *terms, size_t count, size_t width) {
    const tfx_number sum = number_new(on, width);
    column here = {0};
    int64_t constant = 0;
    for (size_t place = 0; place < sum.count && tfx_graph_note(on->graph, tfx_graph_spend(on->graph, count)); place++) {
        /* A term is split alone at most once, and every later split but the last leaves fewer terms. */
        const column below = here;
        const size_t splits = 2 * count + below.carries.end + 1;
        here = (column){.queues = {[GIVEN] = renew(on, below.queues[GIVEN], count + 1),
                                   [CARRIED] = below.carries,
                                   [DIGITS] = renew(on, below.queues[DIGITS], splits)},
                        .carries = renew(on, below.queues[CARRIED], splits)};
        for (size_t i = 0; i < below.carries.end; i++)
            tally(on, &here, below.carries.terms.digits[i], 1);
        fill(on, &here, &constant, terms, count, place);
        const goal for_tree = {2 * on->base - (place ? 2 : 1), on->budget}, digit = {on->base - 1, 1};
        sum.digits[place] = reduce(on, &here, on->tree ? for_tree : digit);
    }
    if (on->tree)
        tfx_carry_tree(on, sum);
    return sum;
}
