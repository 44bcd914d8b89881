/*
 * The operations and their fixed instances. The golden hashes depend on all that is here. Operands are built by hand
 * from the secret key and a fixed sequence of words, so that they do not depend on how the client draws randomness.
 */
#include "reproducible.h"

#include "client/secret.h"
#include "params/noise.h"

enum { DIGITS = 4, WIRES = 6 };

static uint64_t *fixed_words(size_t count, uint64_t number) {
    static const tfx_seed seed = {"tfhex reproducible"};
    uint64_t *words = scratch(count, sizeof *words);
    tfx_random_words(words, count, &seed, number);
    return words;
}

static tfhex_batch *batch_of(tfhex_kind kind, size_t rows, const uint64_t *words, const tfhex_bounds *bounds,
                             size_t bounds_count) {
    tfhex_batch *batch = NULL;
    OK(tfhex_batch_new(us.stream, &batch, kind, rows));
    OK(tfhex_batch_write(us.stream, keep_batch(batch), words, rows * tfhex_batch_row_words(batch), bounds,
                         bounds_count));
    return batch;
}

/* A row's value, the greatest that its bounds allow, and the noise that they claim, in units of a lookup's. */
typedef struct row {
    uint64_t value, max;
    double weight;
} row;

/* A row whose `max` is 0 is trivial. `number` chooses the masks of the others. */
static tfhex_batch *rows_of(const row *rows, size_t count, uint64_t number) {
    const size_t dimension = large_dimension(us.params);
    uint64_t *words = fixed_words(count * (dimension + 1), number);
    tfhex_bounds *bounds = scratch(count, sizeof *bounds);
    for (size_t i = 0; i < count; i++) {
        uint64_t *mask = words + i * (dimension + 1), body = rows[i].value * torus_delta(us.space);
        for (size_t j = 0; j < dimension; j++) {
            mask[j] = rows[i].max ? mask[j] : 0;
            body += mask[j] * us.secret->large[j];
        }
        mask[dimension] = body;
        bounds[i] = (tfhex_bounds){.min = rows[i].max ? 0 : (int64_t)rows[i].value,
                                   .max = (int64_t)(rows[i].max ? rows[i].max : rows[i].value),
                                   .space = us.space,
                                   .noise = rows[i].weight * sqrt(tfx_bootstrap_variance(us.params))};
    }
    return batch_of(TFHEX_LWE, count, words, bounds, count);
}

/* ---- Lookups: in one table, or each in its own of two functions. The first instance is a trivial row ---- */

static uint64_t entry_of(size_t instance, size_t i) { return (instance + (2 * instance + 3) * i) % us.space; }

static uint64_t looked_up(size_t instance) { return (3 * instance + 1) % (us.space / 2); }

static void make_rows(tfhex_batch **operands) {
    row rows[INSTANCES];
    for (size_t i = 0; i < INSTANCES; i++)
        rows[i] = (row){looked_up(i), i ? us.space / 2 - 1 : 0, (double)(i % 2)};
    operands[0] = rows_of(rows, INSTANCES, 0);
}

static const tfhex_table *table_for(size_t instance, size_t functions) {
    uint64_t *entries = scratch(us.space, sizeof *entries);
    for (size_t i = 0; i < us.space; i++)
        entries[i] = entry_of(instance, i);
    tfhex_table *table = NULL;
    OK(tfhex_table_new_many(&table, us.context, entries, us.space, functions));
    return keep_table(table);
}

/* They are made with the operands, so that they do not count against the memory cap of a run. */
static const tfhex_table *common_table, *own_tables[INSTANCES];

static void make_lookups(tfhex_batch **operands) {
    make_rows(operands);
    common_table = table_for(0, 1);
    for (size_t i = 0; i < INSTANCES; i++)
        own_tables[i] = table_for(i, 2);
}

static tfhex_status look_up(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                            size_t width) {
    return tfhex_lookup(stream, out, in[0], common_table);
}

static void check_lookup(const tfhex_batch *out, size_t instance) {
    HOLDS(out, &(uint64_t){entry_of(0, looked_up(instance))}, 1);
}

static tfhex_status look_up_each(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                                 size_t width) {
    const tfhex_table **tables = (const tfhex_table **)scratch(width, sizeof(const tfhex_table *));
    for (size_t i = 0; i < width; i++)
        tables[i] = own_tables[which[i]];
    return tfhex_lookup_each(stream, out, in[0], tables, width);
}

static void check_each(const tfhex_batch *out, size_t instance) {
    const uint64_t x = looked_up(instance), both[] = {entry_of(instance, x), entry_of(instance, us.space / 2 + x)};
    HOLDS(out, both, 2);
}

/* ---- Integers: the operands' bounds are of every sort that changes a graph ---- */

typedef enum sort { FRESH, COMPUTED, ZERO, PUBLIC, CARRIES, HALF_PUBLIC } sort;

static const sort sorts[2][INSTANCES] = {{FRESH, COMPUTED, ZERO, COMPUTED, CARRIES, HALF_PUBLIC, PUBLIC},
                                         {FRESH, ZERO, COMPUTED, PUBLIC, COMPUTED, HALF_PUBLIC, PUBLIC}};

static uint64_t base(void) { return us.params->message_modulus; }

static uint64_t modulus(void) { return base() * base() * base() * base(); }

static row digit_of(size_t operand, size_t instance, size_t place) {
    const uint64_t word = fixed_words(1, 100 + (operand * INSTANCES + instance) * DIGITS + place)[0] >> 32;
    const sort kind = sorts[operand][instance];
    if (kind == ZERO || kind == PUBLIC || (kind == HALF_PUBLIC && 2 * place >= DIGITS))
        return (row){kind == ZERO ? 0 : word % base(), 0, 0};
    const uint64_t max = (kind == CARRIES ? 2 : 1) * (base() - 1);
    return (row){word % (max + 1), max, kind == FRESH ? 0x1p-20 : kind == CARRIES ? 2 : 1};
}

static uint64_t integer_of(size_t operand, size_t instance) {
    uint64_t value = 0;
    for (size_t place = DIGITS; place-- > 0;)
        value = value * base() + digit_of(operand, instance, place).value;
    return value % modulus();
}

static void make_integers(tfhex_batch **operands) {
    for (size_t operand = 0; operand < 2; operand++) {
        row rows[INSTANCES * DIGITS];
        for (size_t i = 0; i < COUNT(rows); i++)
            rows[i] = digit_of(operand, i / DIGITS, i % DIGITS);
        operands[operand] = rows_of(rows, COUNT(rows), 1 + operand);
        OK(tfhex_batch_set_type(operands[operand], (tfhex_type){TFHEX_UNSIGNED, DIGITS * floor_log2(base())}));
    }
}

static void holds_integer(const tfhex_batch *out, uint64_t wanted) {
    uint64_t value = 0;
    OK(tfhex_integer_decrypt(&value, 1, us.secret, download(out)));
    assert_int_equal(value, wanted);
}

static tfhex_status add(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which, size_t width) {
    return tfhex_integer_apply(stream, out, TFHEX_ADD, in[0], in[1]);
}

static void check_sum(const tfhex_batch *out, size_t instance) {
    holds_integer(out, (integer_of(0, instance) + integer_of(1, instance)) % modulus());
}

static tfhex_status multiply(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                             size_t width) {
    return tfhex_integer_apply(stream, out, TFHEX_MULTIPLY, in[0], in[1]);
}

static void check_product(const tfhex_batch *out, size_t instance) {
    holds_integer(out, integer_of(0, instance) * integer_of(1, instance) % modulus());
}

static tfhex_status minimum(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                            size_t width) {
    return tfhex_integer_apply(stream, out, TFHEX_MIN, in[0], in[1]);
}

static void check_minimum(const tfhex_batch *out, size_t instance) {
    holds_integer(out, smaller(integer_of(0, instance), integer_of(1, instance)));
}

/* ---- Gates and circuits ---- */

static uint64_t wires_of(size_t operand, size_t instance) {
    return fixed_words(1, 200 + operand * INSTANCES + instance)[0] % (1U << WIRES);
}

static void make_wires(tfhex_batch **operands) {
    for (size_t operand = 0; operand < 2; operand++) {
        row rows[INSTANCES * WIRES];
        for (size_t i = 0; i < COUNT(rows); i++)
            rows[i] = (row){wires_of(operand, i / WIRES) >> i % WIRES & 1, i / WIRES != operand, 0};
        operands[operand] = rows_of(rows, COUNT(rows), 3 + operand);
        OK(tfhex_batch_set_type(operands[operand], (tfhex_type){TFHEX_WIRES, WIRES}));
    }
}

static tfhex_status nand(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which, size_t width) {
    return tfhex_gate_apply(stream, out, TFHEX_GATE_NAND, in[0], in[1], NULL);
}

static void check_nand(const tfhex_batch *out, size_t instance) {
    holds_integer(out, ~(wires_of(0, instance) & wires_of(1, instance)) % (1U << WIRES));
}

/* A ripple adder, whose carries can be mapped for depth or for bootstraps. It is compiled for ever more instances. */
static tfhex_status run_adder(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                              size_t width) {
    enum { PARITY = 0x96, MAJORITY = 0xE8 };
    tfhex_circuit *circuit = NULL;
    tfhex_program *program = NULL;
    tfhex_wire a[WIRES], b[WIRES], sum[WIRES + 1] = {TFHEX_WIRE_FALSE};
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(circuit, a, WIRES, NULL));
    OK(tfhex_circuit_add_input(circuit, b, WIRES, NULL));
    for (size_t i = 0; i < WIRES; i++) {
        const tfhex_wire column[] = {a[i], b[i], sum[i]};
        OK(tfhex_circuit_add_table(circuit, &sum[i], PARITY, column, 3));
        OK(tfhex_circuit_add_table(circuit, &sum[i + 1], MAJORITY, column, 3));
    }
    OK(tfhex_circuit_add_output(circuit, sum, WIRES + 1, NULL));
    OK(tfhex_program_new(&program, us.context, circuit, width * width * width));
    const tfhex_status status = tfhex_program_run(stream, &out, 1, program, (const tfhex_batch *const *)in, 2);
    tfhex_program_free(program);
    tfhex_circuit_free(circuit);
    return status;
}

static void check_adder(const tfhex_batch *out, size_t instance) {
    holds_integer(out, wires_of(0, instance) + wires_of(1, instance));
}

/* ---- CMux, on arbitrary words ---- */

static void make_choices(tfhex_batch **operands) {
    for (size_t i = 0; i < 3; i++) {
        const tfhex_kind kind = i ? TFHEX_GLWE : TFHEX_GGSW;
        const uint64_t *words = fixed_words(INSTANCES * tfhex_params_row_words(us.params, kind), 5 + i);
        operands[i] = batch_of(kind, INSTANCES, words, &(tfhex_bounds){.max = 1, .space = i ? us.space : 0}, 1);
    }
}

static tfhex_status choose(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **in, const size_t *which,
                           size_t width) {
    return tfhex_cmux(stream, out, in[0], in[1], in[2]);
}

const operation operations[] = {
    {"a lookup", false, make_lookups, look_up, check_lookup},
    {"a lookup in many tables", false, make_lookups, look_up_each, check_each},
    {"an addition", true, make_integers, add, check_sum},
    {"a product", true, make_integers, multiply, check_product},
    {"a minimum", true, make_integers, minimum, check_minimum},
    {"a gate", true, make_wires, nand, check_nand},
    {"a circuit", true, make_wires, run_adder, check_adder},
    {"a CMux", false, make_choices, choose, NULL},
    {0},
};
