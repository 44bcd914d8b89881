/*
 * Makes graphs to test. A random one takes its operands mostly from its latest values, so that chains form, and has
 * few outputs among its inner values, so that the compiler is free to leave their carries.
 */
#include "graphs.h"

#include "objects/type.h"

/* Every set bears a lookup of this weight. */
enum { WEIGHT = 3 };

typedef struct maker {
    sample *s;
    extent most;
    uint32_t digit;       /* the bits in one */
    tfhex_type favourite; /* most values have it, so that they can meet */
} maker;

static bool one_in(uint64_t chances) { return random_below(chances) == 0; }

static size_t up_to(size_t most) { return 1 + random_below(most); }

static tfhex_type wire_type(const maker *m) { return WIRES((uint32_t)random_width(m->most.digits)); }

static tfhex_type any_type(const maker *m) {
    const uint32_t bits = m->digit * (uint32_t)random_width(m->most.digits);
    return one_in(4) ? wire_type(m) : one_in(2) ? SIGNED(bits) : UNSIGNED(bits);
}

/* ---- Operands ---- */

/* Each takes `like`, which only same_type reads. */
typedef bool filter(const twin *x, tfhex_type like);

static bool same_type(const twin *x, tfhex_type like) { return type_equal(x->type, like); }

static bool is_typed(const twin *x, tfhex_type like) { return !is_rows(x->type); }

static bool is_wires(const twin *x, tfhex_type like) { return x->type.encoding == TFHEX_WIRES && x->type.bits <= 64; }

static bool is_readable(const twin *x, tfhex_type like) {
    return is_rows(x->type) && x->max - x->min < (int64_t)us.space && x->weight <= WEIGHT;
}

static bool is_index(const twin *x, tfhex_type like) { return is_readable(x, like) && x->min == 0; }

/* One of the latest values that pass, or null. */
static twin *find(const maker *m, filter *passes, tfhex_type like) {
    twin *found = NULL;
    for (size_t i = m->s->count; i-- > 0;)
        if (passes(&m->s->twins[i], like) && (found = &m->s->twins[i]) && one_in(2))
            break;
    return found;
}

/* Edges make ties and zeros, which random values of any width would lack. */
static clear some_values(tfhex_type type, size_t count) {
    const clear x = clear_random(type, count), edges = clear_edges(type);
    const uint64_t reach = one_in(3) ? 2 : EDGES, rarity = up_to(4);
    for (size_t i = 0; i < count; i++)
        if (one_in(rarity))
            memcpy(value_at(x, i), value_at(edges, random_below(reach)), value_words(x) * sizeof *x.words);
    return x;
}

/* The first input is never shared, since a run learns the number of instances from its inputs. */
static twin *new_input(const maker *m, tfhex_type type, size_t length) {
    if (is_rows(type))
        return twin_input_rows(m->s, 0, (int64_t)random_width(us.space - 1), length);
    return twin_input(m->s, some_values(type, m->s->input_count && one_in(5) ? length : length * m->s->instances),
                      length);
}

/* A value that passes. A new one has the type `like`. */
static twin *pick(const maker *m, filter *passes, tfhex_type like) {
    twin *found = one_in(8) ? NULL : find(m, passes, like);
    return found ? found : new_input(m, like, up_to(m->most.longest));
}

static twin *pick_typed(const maker *m) { return pick(m, one_in(3) ? is_typed : same_type, m->favourite); }

static twin *pick_any(const maker *m) { return one_in(4) ? pick(m, is_readable, (tfhex_type){0}) : pick_typed(m); }

static size_t *some_places(size_t count, size_t below) { return random_values(count, below); }

/* A value of that type, with that length or 1. */
static twin *partner(const maker *m, tfhex_type type, size_t length) {
    length = one_in(5) ? 1 : length;
    if (!is_rows(type) && one_in(4))
        return twin_constant(m->s, some_values(type, length));
    twin *x = find(m, !is_rows(type) && one_in(4) ? is_typed : same_type, type);
    if (!x || one_in(5))
        return new_input(m, type, length);
    x = x->length == length ? x : twin_gather(m->s, x, some_places(length, x->length), length);
    return same_type(x, type) ? x : twin_cast(m->s, x, type);
}

/* ---- Steps ---- */

/* Calls `record` with operands for that operation, either of which may be the constant one. */
static void operate(const maker *m, tfhex_operation operation,
                    twin *(*record)(sample *, tfhex_operation, twin *, twin *)) {
    twin *a = pick_typed(m);
    twin *b = is_unary(operation) ? NULL : partner(m, is_shift(operation) ? any_type(m) : a->type, a->length);
    const bool swap = b && one_in(3);
    record(m->s, operation, swap ? b : a, swap ? a : b);
}

static void apply(const maker *m) { operate(m, (tfhex_operation)random_below(OPERATIONS), twin_apply); }

/* These are the operations that can leave carries, or take them. */
static void add(const maker *m) {
    static const tfhex_operation sums[] = {TFHEX_ADD,    TFHEX_ADD,     TFHEX_SUBTRACT, TFHEX_SUBTRACT,
                                           TFHEX_NEGATE, TFHEX_BIT_NOT, TFHEX_MULTIPLY};
    operate(m, sums[random_below(COUNT(sums))], twin_apply);
}

static void compare(const maker *m) { operate(m, (tfhex_operation)(TFHEX_EQUAL + random_below(6)), twin_apply); }

static void overflow(const maker *m) {
    static const tfhex_operation flagged[] = {TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_NEGATE, TFHEX_MULTIPLY, TFHEX_ABS};
    operate(m, flagged[random_below(COUNT(flagged))], twin_overflowing);
}

static void choose(const maker *m) {
    twin *a = pick_typed(m), *b = partner(m, a->type, a->length), *condition = partner(m, WIRES(1), a->length);
    const bool swap = one_in(2);
    twin_select(m->s, condition, swap ? b : a, swap ? a : b);
}

static void cast(const maker *m) {
    twin *in = pick_typed(m);
    twin_cast(m->s, in, any_type(m));
}

static void reduce(const maker *m) {
    twin *in = pick_typed(m);
    size_t segment = up_to(in->length);
    while (in->length % segment)
        segment++;
    tfhex_type type = any_type(m);
    while (type.bits < 32 && in->length >> (type.bits - (type.encoding == TFHEX_SIGNED)))
        type.bits += m->digit;
    const tfhex_reduction reduction = (tfhex_reduction)random_below(TFHEX_REDUCE_COUNT + 1);
    twin_reduce(m->s, reduction, in, one_in(3) ? 0 : segment, type);
}

static void gate(const maker *m) {
    const tfhex_gate which = (tfhex_gate)random_below(TFHEX_GATE_MUX + 1);
    twin *a = pick(m, is_wires, wire_type(m)), *b = which == TFHEX_GATE_NOT ? NULL : partner(m, a->type, a->length);
    twin_gate(m->s, which, a, b, which == TFHEX_GATE_MUX ? partner(m, a->type, a->length) : NULL);
}

static void circuit(const maker *m) {
    enum { TABLES = 6, MOST_BITS = 3 };
    twin *a = pick(m, is_wires, wire_type(m)), *b = partner(m, WIRES((uint32_t)up_to(MOST_BITS)), a->length);
    tfhex_wire wires[2 + 64 + MOST_BITS + TABLES] = {TFHEX_WIRE_FALSE, TFHEX_WIRE_TRUE}, chosen[MOST_BITS];
    size_t count = 2 + a->type.bits + b->type.bits;
    tfhex_circuit *made = NULL;
    OK(tfhex_circuit_new(&made));
    OK(tfhex_circuit_add_input(made, wires + 2, a->type.bits, NULL));
    OK(tfhex_circuit_add_input(made, wires + 2 + a->type.bits, b->type.bits, NULL));
    for (size_t i = 0; i < TABLES + 2; i++) {
        const size_t size = up_to(MOST_BITS);
        for (size_t j = 0; j < size; j++)
            chosen[j] = wires[count - random_width(count)];
        OK(i < TABLES ? tfhex_circuit_add_table(made, &wires[count++], random_word(), chosen, size)
                      : tfhex_circuit_add_output(made, chosen, size, NULL));
    }
    twin_circuit(m->s, made, a, b);
    tfhex_circuit_free(made);
}

static void look_up(const maker *m) {
    twin *in = pick(m, is_index, (tfhex_type){0});
    const size_t count = (size_t)in->max + 1 + random_below(3);
    int64_t *entries = (int64_t *)random_values(count, random_width(us.space - 1) + 1), shift = one_in(4);
    for (size_t i = 0; i < count; i++)
        entries[i] -= shift;
    twin_lookup(m->s, in, entries, count);
}

/* Each row takes terms while a lookup could still read it, and then a constant that makes it begin at 0. */
static void combine(const maker *m) {
    const size_t length = up_to(m->most.longest);
    tfhex_graph_term *terms = scratch(length * (WEIGHT + 1), sizeof *terms), *next = terms;
    for (size_t row = length; row-- > 0;) {
        int64_t min = 0, spread = 0, noise = 0;
        for (size_t i = 0; i < WEIGHT; i++) {
            const twin *x = pick(m, is_readable, (tfhex_type){0});
            const int64_t weight = (int64_t)random_below(5) - 2;
            spread += llabs(weight) * (x->max - x->min);
            noise += llabs(weight) * x->weight;
            if (spread >= (int64_t)us.space || noise > WEIGHT)
                break;
            min += weight * (weight < 0 ? x->max : x->min);
            *next++ = (tfhex_graph_term){row, weight, x->value, random_below(x->length)};
        }
        if (min)
            *next++ = (tfhex_graph_term){row, -min, TFHEX_NO_VALUE, 0};
    }
    twin_linear(m->s, length, terms, (size_t)(next - terms));
}

static void cast_to_rows(const maker *m) {
    const tfhex_type small = one_in(3) ? WIRES(2) : one_in(2) ? SIGNED(2 * m->digit) : UNSIGNED(2 * m->digit);
    twin_cast(m->s, partner(m, small, up_to(m->most.longest)), (tfhex_type){0});
}

static void cast_from_rows(const maker *m) {
    twin *in = one_in(5) ? twin_input_rows(m->s, -2, 1, 1) : pick(m, is_readable, (tfhex_type){0});
    twin_cast(m->s, in, one_in(2) ? m->favourite : any_type(m));
}

static void cut(const maker *m) {
    twin *in = pick_any(m);
    const size_t first = random_below(in->length);
    twin_slice(m->s, in, first, up_to(in->length - first));
}

static void gather(const maker *m) {
    twin *in = pick_any(m);
    const size_t count = up_to(m->most.longest);
    twin_gather(m->s, in, some_places(count, in->length), count);
}

static void scatter(const maker *m) {
    const size_t count = up_to(m->most.longest);
    twin *in = pick_any(m), *updates = partner(m, in->type, count);
    twin_scatter(m->s, in, updates, some_places(count, in->length), count);
}

/* A value to lengthen, so that lengths do not grow with every step. */
static twin *pick_short(const maker *m) {
    twin *in = pick_any(m);
    return in->length > m->most.longest ? twin_slice(m->s, in, 1, m->most.longest) : in;
}

static void concatenate(const maker *m) {
    twin *first = pick_short(m), *parts[] = {first, partner(m, first->type, up_to(m->most.longest)), first};
    twin_concatenate(m->s, parts, up_to(COUNT(parts)));
}

static void broadcast(const maker *m) {
    twin *in = pick_short(m);
    twin_broadcast(m->s, in, in->length * up_to(2));
}

/* ---- Graphs ---- */

sample *random_sample(extent most, size_t instances) {
    void (*steps[STEPS])(const maker *) = {apply,   apply,    apply,   add,         add,          add,
                                           compare, overflow, choose,  cast,        reduce,       reduce,
                                           gate,    circuit,  look_up, combine,     cast_to_rows, cast_from_rows,
                                           cut,     gather,   scatter, concatenate, broadcast};
    maker m = {sample_new(instances), most, tfx_digit_bits(us.params, UNSIGNED(0)), {0}};
    m.favourite = any_type(&m);
    new_input(&m, m.favourite, up_to(most.longest));
    for (size_t i = 0; i < most.steps; i++) {
        const size_t at = i % STEPS, other = at + random_below(STEPS - at);
        void (*step)(const maker *) = steps[other];
        steps[other] = steps[at];
        (steps[at] = step)(&m);
    }
    for (twin *x = m.s->twins; x < m.s->twins + m.s->count; x++)
        if (x + 1 == m.s->twins + m.s->count || (x->used ? one_in(12) : !one_in(12)))
            twin_output(m.s, x);
    return m.s;
}

sample *ledger_sample(tfhex_type type, size_t instances) {
    enum { ACCOUNTS = 8 };
    static const size_t transfers[][2] = {{0, 1}, {2, 3}, {5, 6}, {1, 4}, {3, 0}, {4, 2}};
    sample *s = sample_new(instances);
    twin *balances[ACCOUNTS], *zero = twin_constant(s, clear_zeros(type, 1));
    for (size_t i = 0; i < ACCOUNTS; i++)
        balances[i] = twin_input(s, clear_random(type, instances), 1);
    for (size_t i = 0; i < COUNT(transfers); i++) {
        twin **from = &balances[transfers[i][0]], **to = &balances[transfers[i][1]];
        twin *amount = twin_input(s, clear_partners((*from)->values), 1);
        twin *moved = twin_select(s, twin_apply(s, TFHEX_GREATER_EQUAL, *from, amount), amount, zero);
        *from = twin_apply(s, TFHEX_SUBTRACT, *from, moved);
        *to = twin_apply(s, TFHEX_ADD, *to, moved);
    }
    twin_output(s, twin_concatenate(s, balances, ACCOUNTS));
    twin *bids = twin_input(s, clear_random(type, ACCOUNTS * instances), ACCOUNTS);
    twin_output(s, twin_reduce(s, TFHEX_REDUCE_MAX, bids, 0, type));
    return s;
}
