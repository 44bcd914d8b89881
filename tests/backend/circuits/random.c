/* Random circuits, through the builder and as BLIF with its gates shuffled, against this file's own evaluation. */
#include "circuits.h"

#include <stdio.h>

enum { INPUTS = 10, FIRST_GATE = 2 + INPUTS, OUTPUTS = 24 };

typedef struct gate {
    uint64_t table;
    size_t count, in[6];
} gate;

typedef struct design {
    gate *wires;
    size_t count, outputs[OUTPUTS];
} design;

/* Mostly the gates of arithmetic, whose cones can merge and share; some of any function. */
static gate random_gate(size_t wires, size_t reach) {
    static const gate usual[] = {{0x6, 2, {0}}, {0x6, 2, {0}},  {0x9, 2, {0}},  {0x8, 2, {0}},  {0xE, 2, {0}},
                                 {0x1, 1, {0}}, {0x96, 3, {0}}, {0xE8, 3, {0}}, {0xD8, 3, {0}}, {0x2, 2, {0}}};
    gate made = random_below(6) ? usual[random_below(COUNT(usual))] : (gate){random_word(), random_below(7), {0}};
    for (size_t i = 0; i < made.count; i++)
        made.in[i] = wires - 1 - random_below(random_below(4) && reach < wires ? reach : wires);
    return made;
}

static design random_design(size_t gates) {
    design made = {scratch(FIRST_GATE + gates, sizeof(gate)), FIRST_GATE + gates, {0}};
    const size_t reach = 3 + random_width(40);
    for (size_t wire = FIRST_GATE; wire < made.count; wire++) {
        const gate own = made.wires[wire] = random_gate(wire, reach);
        if (own.table == 0x6 && own.count == 2 && wire + 2 < made.count && random_below(2)) {
            /* XOR as ABC writes it, out of ANDs. */
            made.wires[wire].table = 0x2;
            made.wires[wire + 1] = (gate){0x4, 2, {own.in[0], own.in[1]}};
            made.wires[wire + 2] = (gate){0xE, 2, {wire, wire + 1}};
            wire += 2;
        }
    }
    for (size_t i = 0; i < OUTPUTS; i++)
        made.outputs[i] = i % 2 ? random_below(made.count) : made.count - 1 - i / 2;
    return made;
}

static bits outputs_of(design d, bits inputs) {
    const bits outputs = zero_bits(OUTPUTS, inputs.instances);
    uint64_t *values = scratch(d.count, sizeof *values);
    values[TFHEX_WIRE_TRUE] = 1;
    for (size_t instance = 0; instance < inputs.instances; instance++) {
        for (size_t wire = 2; wire < d.count; wire++) {
            uint64_t table = d.wires[wire].table;
            for (size_t i = 0; i < d.wires[wire].count; i++)
                table >>= values[d.wires[wire].in[i]] << i;
            values[wire] = wire < FIRST_GATE ? field(inputs, instance, wire - 2, 1) : table & 1;
        }
        for (size_t i = 0; i < OUTPUTS; i++)
            set_field(outputs, instance, i, 1, values[d.outputs[i]]);
    }
    return outputs;
}

static tfhex_circuit *built(design d) {
    tfhex_circuit *circuit = NULL;
    OK(tfhex_circuit_new(&circuit));
    keep_circuit(circuit);
    tfhex_wire *wires = scratch(d.count, sizeof *wires), picked[OUTPUTS];
    wires[1] = TFHEX_WIRE_TRUE;
    OK(tfhex_circuit_add_input(circuit, wires + 2, 3, NULL));
    OK(tfhex_circuit_add_input(circuit, wires + 5, INPUTS - 3, NULL));
    for (size_t wire = FIRST_GATE; wire < d.count; wire++) {
        for (size_t i = 0; i < d.wires[wire].count; i++)
            picked[i] = wires[d.wires[wire].in[i]];
        OK(tfhex_circuit_add_table(circuit, &wires[wire], d.wires[wire].table, picked, d.wires[wire].count));
    }
    for (size_t i = 0; i < OUTPUTS; i++)
        picked[i] = wires[d.outputs[i]];
    OK(tfhex_circuit_add_output(circuit, picked, 1, NULL));
    OK(tfhex_circuit_add_output(circuit, picked + 1, OUTPUTS - 1, NULL));
    return circuit;
}

#define PRINT(...) assert_true(fprintf(file, __VA_ARGS__) > 0)

static void write_cover(FILE *file, gate own, size_t wire) {
    PRINT(".names");
    for (size_t i = 0; i < own.count; i++)
        PRINT(" w[%zu]", own.in[i]);
    PRINT(" w[%zu]\n", wire);
    const uint64_t listed = own.table & 1; /* so there is a row, and it may end in either */
    for (size_t row = 0; row < (size_t)1 << own.count; row++) {
        if ((own.table >> row & 1) != listed)
            continue;
        for (size_t i = 0; i < own.count; i++)
            PRINT("%zu", row >> i & 1);
        PRINT(" %d\n", (int)listed);
    }
}

static tfhex_circuit *written(design d) {
    const size_t size = 1000 * d.count;
    char *text = scratch(size, 1);
    FILE *file = fmemopen(text, size, "w");
    assert_non_null(file);
    PRINT(".model random\n.names w[0]\n.names w[1]\n1\n");
    for (size_t wire = FIRST_GATE; wire-- > 2;)
        PRINT(".inputs w[%zu]\n", wire);
    for (size_t i = 0; i < OUTPUTS; i++)
        PRINT(".outputs out[%zu]\n.names w[%zu] out[%zu]\n1 1\n", i, d.outputs[i], i);
    const size_t gates = d.count - FIRST_GATE, prime = 1000003;
    for (size_t i = 0; i < gates; i++)
        write_cover(file, d.wires[FIRST_GATE + i * prime % gates], FIRST_GATE + i * prime % gates);
    PRINT(".end\n");
    assert_int_equal(fclose(file), 0);
    return parsed(text);
}

void check_random_circuit(size_t gates, size_t instances) {
    const design d = random_design(gates);
    const tfhex_circuit *circuits[] = {built(d), written(d)};
    const bits inputs = some_inputs(circuits[0], instances), wanted = outputs_of(d, inputs);
    for (size_t i = 0; i < COUNT(circuits); i++) {
        expect_clear(circuits[i], inputs, wanted);
        expect_encrypted(circuits[i], compiled(circuits[i], i ? FEW : MANY), inputs, wanted);
    }
    end_circuits(NULL);
}

void random_circuits_work_in_every_set(void **state) {
    for (size_t set = 0; tfhex_params_builtin(set); set++, end_circuits_and_party(NULL)) {
        us = oracle_miniature(tfhex_params_builtin(set), "");
        for (int i = 0; i < (at_full_size() ? 200 : 6); i++)
            check_random_circuit(12 + random_width(200), 32);
    }
}

void random_circuits_work_in_custom_sets(void **state) {
    static const double budgets[] = {2.01, 3.01, 40};
    for (unsigned space = 2; space <= 256; space *= 2)
        for (size_t i = 0; i < COUNT(budgets); i++, end_circuits_and_party(NULL)) {
            us = oracle_custom(2, space / 2, budgets[i], "");
            for (int round = 0; round < (at_full_size() ? 50 : 1); round++)
                check_random_circuit(12 + random_width(200), 32);
        }
}

/* ABC writes an XOR as three ANDs, of which the last is its negation. */
static void add_xor(tfhex_circuit *circuit, tfhex_wire pair[2], bool of_ands) {
    tfhex_wire halves[2];
    OK(tfhex_circuit_add_table(circuit, &halves[0], 0x2, pair, 2));
    OK(tfhex_circuit_add_table(circuit, &halves[1], 0x4, pair, 2));
    OK(tfhex_circuit_add_gate(circuit, pair, of_ands ? TFHEX_GATE_OR : TFHEX_GATE_XOR, of_ands ? halves : pair, 2));
}

/* Each output is the XOR of a prefix of the inputs, or of ANDs of them, so sums pass every limit of a lookup. */
void wide_parities_are_right(void **state) {
    enum { WIDTH = 1500, STRIDE = 100 };
    us = oracle_new("4bit", "");
    for (int products = 0; products < 2; products++, end_circuits(NULL)) {
        tfhex_circuit *circuit = NULL;
        OK(tfhex_circuit_new(&circuit));
        tfhex_wire *in = scratch(WIDTH + 1, sizeof *in), pair[2] = {TFHEX_WIRE_FALSE};
        OK(tfhex_circuit_add_input(keep_circuit(circuit), in, WIDTH + 1, NULL));
        const bits inputs = some_inputs(circuit, 4), wanted = zero_bits(WIDTH / STRIDE, 4);
        for (size_t i = 0; i < WIDTH; i++) {
            pair[1] = in[i];
            if (products)
                OK(tfhex_circuit_add_gate(circuit, &pair[1], TFHEX_GATE_AND, in + i, 2));
            add_xor(circuit, pair, random_below(2));
            if ((i + 1) % STRIDE == 0)
                OK(tfhex_circuit_add_output(circuit, pair, 1, NULL));
        }
        for (size_t instance = 0; instance < inputs.instances; instance++)
            for (size_t i = 0, sum = 0; i < WIDTH; i++) {
                sum += field(inputs, instance, i, 1) & field(inputs, instance, products ? i + 1 : i, 1);
                set_field(wanted, instance, i / STRIDE, 1, sum);
            }
        const tfhex_program *program = compiled(circuit, FEW);
        expect_encrypted(circuit, program, inputs, wanted);
        assert_in_range(tfhex_program_depth(program), 2, 16);
    }
}
