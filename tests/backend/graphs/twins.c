/* Records nodes, and works each out in the clear. Nothing here knows of digits, carries or levels. */
#include "graphs.h"

static const tfhex_type ROWS = {TFHEX_UNTYPED, 0};

static tfhex_type kept_as(tfhex_type type) { return is_rows(type) ? SIGNED(64) : type; }

sample *sample_new(size_t instances) {
    sample *s = scratch(1, sizeof *s);
    OK(tfhex_graph_new(&s->graph));
    keep_graph(s->graph);
    s->instances = instances;
    return s;
}

/* The twin of the graph's next value, which must have this type and length. */
static twin *add(sample *s, tfhex_value value, tfhex_type type, clear values) {
    tfhex_value_info info;
    OK(tfhex_graph_describe(&info, s->graph, value));
    if (s->count >= MOST_TWINS)
        abort();
    assert_int_equal(value, s->count + 1);
    assert_true(info.type.encoding == type.encoding && info.type.bits == type.bits);
    assert_int_equal(info.length * s->instances, values.count);
    s->twins[s->count] = (twin){value, type, info.length, .values = values};
    return &s->twins[s->count++];
}

static tfhex_value use(twin *x) {
    if (!x)
        return TFHEX_NO_VALUE;
    x->used = true;
    return x->value;
}

static void copy(clear to, size_t at, clear from, size_t place) {
    memcpy(value_at(to, at), value_at(from, place), value_words(to) * sizeof *to.words);
}

static clear repeat(clear x, size_t count) {
    const clear all = clear_zeros(x.type, count);
    for (size_t i = 0; i < count; i++)
        copy(all, i, x, i % x.count);
    return all;
}

/* The values of `x`, repeated within each instance to that length. */
static clear stretch(const sample *s, const twin *x, size_t length) {
    const clear all = clear_zeros(x->values.type, s->instances * length);
    for (size_t i = 0; i < all.count; i++)
        copy(all, i, x->values, i / length * x->length + i % x->length);
    return all;
}

static size_t longest(const twin *a, const twin *b, const twin *c) {
    const size_t length = b && b->length > a->length ? b->length : a->length;
    return c && c->length > length ? c->length : length;
}

/* Widens the bounds of untyped rows to hold these. A new twin's hold 0, which is safe. */
static twin *widen(twin *x, int64_t min, int64_t max, int64_t weight) {
    x->min = min < x->min ? min : x->min;
    x->max = max > x->max ? max : x->max;
    x->weight = weight > x->weight ? weight : x->weight;
    return x;
}

static twin *inherit(twin *x, const twin *from) { return widen(x, from->min, from->max, from->weight); }

/* ---- Inputs and outputs ---- */

twin *twin_input(sample *s, clear values, size_t length) {
    tfhex_value value = 0;
    OK(tfhex_graph_input(s->graph, &value, values.type, length, NULL));
    twin *x = s->inputs[s->input_count++] = add(s, value, values.type, repeat(values, length * s->instances));
    x->shared = values.count == length;
    return x;
}

twin *twin_input_rows(sample *s, int64_t min, int64_t max, size_t length) {
    const clear values = clear_zeros(kept_as(ROWS), length * s->instances);
    for (size_t i = 0; i < values.count; i++)
        values.words[i] = (uint64_t)min + random_below((uint64_t)(max - min) + 1);
    tfhex_value value = 0;
    OK(tfhex_graph_input_rows(s->graph, &value, min, max, length, NULL));
    return s->inputs[s->input_count++] = widen(add(s, value, ROWS, values), min, max, 1);
}

twin *twin_constant(sample *s, clear values) {
    tfhex_value value = 0;
    OK(tfhex_graph_constant(s->graph, &value, values.type, values.words, all_words(values)));
    return add(s, value, values.type, repeat(values, values.count * s->instances));
}

void twin_output(sample *s, twin *x) {
    OK(tfhex_graph_output(s->graph, x->value, NULL));
    s->outputs[s->output_count++] = x;
}

/* ---- Integers ---- */

twin *twin_apply(sample *s, tfhex_operation operation, twin *a, twin *b) {
    const size_t length = longest(a, b, NULL);
    const clear values = clear_apply(operation, stretch(s, a, length), stretch(s, b ? b : a, length));
    tfhex_value value = 0;
    OK(tfhex_graph_apply(s->graph, &value, operation, use(a), use(b)));
    return add(s, value, values.type, values);
}

twin *twin_overflowing(sample *s, tfhex_operation operation, twin *a, twin *b) {
    const size_t length = longest(a, b, NULL);
    const clear left = stretch(s, a, length), right = stretch(s, b ? b : a, length);
    tfhex_value value = 0, flag = 0;
    OK(tfhex_graph_overflowing(s->graph, &value, &flag, operation, use(a), use(b)));
    twin *result = add(s, value, a->type, clear_apply(operation, left, right));
    add(s, flag, WIRES(1), clear_overflow(operation, left, right));
    return result;
}

twin *twin_select(sample *s, twin *condition, twin *if_true, twin *if_false) {
    const size_t length = longest(condition, if_true, if_false);
    tfhex_value value = 0;
    OK(tfhex_graph_select(s->graph, &value, use(condition), use(if_true), use(if_false)));
    return add(s, value, if_true->type,
               clear_select(stretch(s, condition, length), stretch(s, if_true, length), stretch(s, if_false, length)));
}

twin *twin_cast(sample *s, twin *in, tfhex_type type) {
    tfhex_value value = 0;
    OK(tfhex_graph_cast(s->graph, &value, use(in), type));
    twin *x = add(s, value, type, clear_cast(in->values, kept_as(type)));
    if (!is_rows(type))
        return x;
    size_t digits = 0;
    OK(tfhex_type_rows(&digits, us.params, in->type));
    const int64_t size = INT64_C(1) << in->type.bits, min = in->type.encoding == TFHEX_SIGNED ? -size / 2 : 0;
    return widen(x, min, min + size - 1, (int64_t)digits);
}

static bool holds(tfhex_operation comparison, clear a, clear b) { return *clear_apply(comparison, a, b).words; }

static clear reduce_segment(tfhex_reduction reduction, clear x, tfhex_type type) {
    const bool greatest = reduction == TFHEX_REDUCE_MAX || reduction == TFHEX_REDUCE_ARGMAX;
    size_t best = 0, count = 0;
    for (size_t i = 0; i < x.count; i++) {
        best = holds(greatest ? TFHEX_GREATER : TFHEX_LESS, slice(x, i, 1), slice(x, best, 1)) ? i : best;
        count += holds(TFHEX_NOT_EQUAL, slice(x, i, 1), clear_zeros(x.type, 1));
    }
    switch (reduction) {
    case TFHEX_REDUCE_SUM:
        return clear_sum(x);
    case TFHEX_REDUCE_MIN:
    case TFHEX_REDUCE_MAX:
        return slice(x, best, 1);
    case TFHEX_REDUCE_ANY:
    case TFHEX_REDUCE_ALL:
        return CLEAR(WIRES(1), reduction == TFHEX_REDUCE_ANY ? count > 0 : count == x.count);
    default:
        return CLEAR(type, (int64_t)(reduction == TFHEX_REDUCE_COUNT ? count : best));
    }
}

twin *twin_reduce(sample *s, tfhex_reduction reduction, twin *in, size_t segment, tfhex_type type) {
    tfhex_value value = 0;
    OK(tfhex_graph_reduce(s->graph, &value, reduction, use(in), segment, type));
    segment = segment ? segment : in->length;
    const clear values =
        repeat(reduce_segment(reduction, slice(in->values, 0, segment), type), in->values.count / segment);
    for (size_t i = 1; i < values.count; i++)
        copy(values, i, reduce_segment(reduction, slice(in->values, i * segment, segment), type), 0);
    return add(s, value, values.type, values);
}

/* ---- Wires ---- */

static clear invert(clear x) { return clear_apply(TFHEX_BIT_NOT, x, x); }

static clear gate_of(tfhex_gate gate, clear a, clear b, clear c) {
    static const tfhex_operation bitwise[] = {TFHEX_BIT_AND, TFHEX_BIT_OR, TFHEX_BIT_XOR};
    if (gate == TFHEX_GATE_NOT)
        return invert(a);
    if (gate == TFHEX_GATE_MUX)
        return clear_apply(TFHEX_BIT_OR, clear_apply(TFHEX_BIT_AND, a, b), clear_apply(TFHEX_BIT_AND, invert(a), c));
    const clear result = clear_apply(bitwise[(gate - TFHEX_GATE_AND) % COUNT(bitwise)], a, b);
    return gate >= TFHEX_GATE_NAND ? invert(result) : result;
}

twin *twin_gate(sample *s, tfhex_gate gate, twin *a, twin *b, twin *c) {
    const size_t length = longest(a, b, c);
    tfhex_value value = 0;
    OK(tfhex_graph_gate(s->graph, &value, gate, use(a), use(b), use(c)));
    return add(s, value, a->type,
               gate_of(gate, stretch(s, a, length), stretch(s, b ? b : a, length), stretch(s, c ? c : a, length)));
}

twin *twin_circuit(sample *s, const tfhex_circuit *circuit, twin *a, twin *b) {
    const size_t length = longest(a, b, NULL);
    const clear left = stretch(s, a, length), right = stretch(s, b, length);
    const clear first = clear_zeros(WIRES(tfhex_circuit_output_bits(circuit, 0)), left.count);
    const clear second = clear_zeros(WIRES(tfhex_circuit_output_bits(circuit, 1)), left.count);
    for (size_t i = 0; i < left.count; i++) {
        uint64_t words[] = {left.words[i], right.words[i]};
        OK(tfhex_circuit_evaluate(words, 2, circuit, words, 2));
        first.words[i] = words[0];
        second.words[i] = words[1];
    }
    tfhex_value values[] = {use(a), use(b)};
    OK(tfhex_graph_circuit(s->graph, values, 2, circuit, values, 2));
    twin *result = add(s, values[0], first.type, first);
    add(s, values[1], second.type, second);
    return result;
}

/* ---- Untyped rows ---- */

twin *twin_lookup(sample *s, twin *in, const int64_t *entries, size_t count) {
    tfhex_value value = 0;
    OK(tfhex_graph_lookup(s->graph, &value, use(in), entries, count));
    twin *x = add(s, value, ROWS, clear_zeros(kept_as(ROWS), in->values.count));
    for (size_t i = 0; i < x->values.count; i++)
        x->values.words[i] = (uint64_t)entries[in->values.words[i]];
    for (size_t i = 0; i < count; i++)
        widen(x, entries[i], entries[i], 1);
    return x;
}

static void add_term(const sample *s, twin *sum, twin *row, tfhex_graph_term term) {
    const twin *from = term.value ? &s->twins[term.value - 1] : &(twin){.min = 1, .max = 1};
    row->min += term.weight * (term.weight < 0 ? from->max : from->min);
    row->max += term.weight * (term.weight < 0 ? from->min : from->max);
    row->weight += llabs(term.weight) * from->weight;
    for (size_t i = 0; i < s->instances; i++)
        sum->values.words[i * sum->length + term.row] +=
            (uint64_t)term.weight * (term.value ? from->values.words[i * from->length + term.source] : 1);
}

twin *twin_linear(sample *s, size_t length, const tfhex_graph_term *terms, size_t count) {
    tfhex_value value = 0;
    OK(tfhex_graph_linear(s->graph, &value, length, terms, count));
    twin *x = add(s, value, ROWS, clear_zeros(kept_as(ROWS), length * s->instances));
    twin *rows = scratch(length, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        use(terms[i].value ? &s->twins[terms[i].value - 1] : NULL);
        add_term(s, x, &rows[terms[i].row], terms[i]);
    }
    for (size_t row = 0; row < length; row++)
        inherit(x, &rows[row]);
    return x;
}

/* ---- Moving elements ---- */

/* A new twin like `in`, whose elements are yet to be placed. */
static twin *add_like(sample *s, tfhex_value value, const twin *in, size_t length) {
    return add(s, value, in->type, clear_zeros(in->values.type, length * s->instances));
}

static void place(const sample *s, twin *to, size_t at, const twin *from, size_t element) {
    for (size_t i = 0; i < s->instances; i++)
        copy(to->values, i * to->length + at, from->values, i * from->length + element);
    inherit(to, from);
}

twin *twin_slice(sample *s, twin *in, size_t first, size_t length) {
    tfhex_value value = 0;
    OK(tfhex_graph_slice(s->graph, &value, use(in), first, length));
    twin *x = add_like(s, value, in, length);
    for (size_t i = 0; i < length; i++)
        place(s, x, i, in, first + i);
    return x;
}

twin *twin_gather(sample *s, twin *in, const size_t *places, size_t count) {
    tfhex_value value = 0;
    OK(tfhex_graph_gather(s->graph, &value, use(in), places, count));
    twin *x = add_like(s, value, in, count);
    for (size_t i = 0; i < count; i++)
        place(s, x, i, in, places[i]);
    return x;
}

twin *twin_scatter(sample *s, twin *in, twin *updates, const size_t *places, size_t count) {
    tfhex_value value = 0;
    OK(tfhex_graph_scatter(s->graph, &value, use(in), use(updates), places, count));
    twin *x = inherit(add(s, value, in->type, stretch(s, in, in->length)), in);
    for (size_t i = 0; i < count; i++)
        place(s, x, places[i], updates, i % updates->length);
    return x;
}

twin *twin_concatenate(sample *s, twin *const *parts, size_t count) {
    tfhex_value value = 0, *values = scratch(count, sizeof *values);
    size_t length = 0;
    for (size_t i = 0; i < count; length += parts[i++]->length)
        values[i] = use(parts[i]);
    OK(tfhex_graph_concatenate(s->graph, &value, values, count));
    twin *x = add_like(s, value, parts[0], length);
    for (size_t i = 0, at = 0; i < count; i++)
        for (size_t element = 0; element < parts[i]->length; element++)
            place(s, x, at++, parts[i], element);
    return x;
}

twin *twin_broadcast(sample *s, twin *in, size_t length) {
    tfhex_value value = 0;
    OK(tfhex_graph_broadcast(s->graph, &value, use(in), length));
    return inherit(add(s, value, in->type, stretch(s, in, length)), in);
}
