/* Building a circuit, and asking about its values. */
#include "circuit/circuit.h"

#include <inttypes.h>

tfhex_status tfx_gate_cell(tfx_cell *cell, tfhex_gate gate) {
    const tfx_truth a = truth_variable(0), b = truth_variable(1), c = truth_variable(2);
    const tfx_truth tables[] = {
        [TFHEX_GATE_NOT] = ~a,        [TFHEX_GATE_AND] = a & b,
        [TFHEX_GATE_OR] = a | b,      [TFHEX_GATE_XOR] = a ^ b,
        [TFHEX_GATE_NAND] = ~(a & b), [TFHEX_GATE_NOR] = ~(a | b),
        [TFHEX_GATE_XNOR] = ~(a ^ b), [TFHEX_GATE_MUX] = (a & b) | (~a & c),
    };
    REQUIRE((unsigned)gate <= TFHEX_GATE_MUX, TFHEX_ERROR_ARGUMENT, "%d is no tfhex_gate", (int)gate);
    *cell = (tfx_cell){.table = tables[gate]};
    while (truth_depends(cell->table, cell->count))
        cell->count++;
    return TFHEX_OK;
}

tfhex_status tfhex_circuit_new(tfhex_circuit **circuit) {
    CLEAR_OUTPUT(circuit);
    tfhex_circuit *made = NULL;
    TRY(ALLOCATE(made, 1));
    if (RESERVE(made->cells, TFX_CONSTANT_WIRES) != TFHEX_OK) {
        free(made);
        return TFHEX_ERROR_MEMORY;
    }
    made->cells.at[TFHEX_WIRE_TRUE].table = truth_constant(true);
    made->cells.count = TFX_CONSTANT_WIRES;
    *circuit = made;
    return TFHEX_OK;
}

static void free_side(tfx_side *side) {
    for (size_t i = 0; i < side->ports.count; i++)
        free(side->ports.at[i].name);
    FREE_ALL(side->ports.at, side->pins.at);
}

void tfhex_circuit_free(tfhex_circuit *circuit) {
    if (!circuit)
        return;
    free_side(&circuit->inputs);
    free_side(&circuit->outputs);
    FREE_ALL(circuit->cells.at, circuit->warnings.at, circuit->initial_state, circuit);
}

static tfhex_status reserve_wires(tfhex_circuit *circuit, size_t count) {
    REQUIRE(circuit->cells.count - TFX_CONSTANT_WIRES + count <= TFHEX_CIRCUIT_MAX_WIRES, TFHEX_ERROR_LIMIT,
            "the circuit is over the limit of %d wires; split it", TFHEX_CIRCUIT_MAX_WIRES);
    return RESERVE(circuit->cells, circuit->cells.count + count);
}

static tfhex_status check_wires(const tfhex_circuit *circuit, const tfhex_wire *wires, size_t count) {
    for (size_t i = 0; i < count; i++)
        REQUIRE(wires[i] < circuit->cells.count, TFHEX_ERROR_ARGUMENT,
                "this circuit has no wire %" PRIu32 "; use those that its inputs and gates gave", wires[i]);
    return TFHEX_OK;
}

static tfhex_status check_width(size_t bits) {
    REQUIRE(bits > 0 && bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_ARGUMENT, "a value has 1 to %d bits, not %zu",
            TFHEX_TYPE_MAX_BITS, bits);
    return TFHEX_OK;
}

/* Adds a value to one side of a circuit, and makes room for its pins, which the caller appends. */
static tfhex_status add_port(const tfhex_circuit *circuit, tfx_side *side, size_t bits, const char *name) {
    REQUIRE(!circuit->initial_state, TFHEX_ERROR_ARGUMENT,
            "this circuit has latches, and their state must stay its last value; add the port to the netlist");
    TRY(RESERVE(side->ports, side->ports.count + 1));
    TRY(RESERVE(side->pins, side->pins.count + bits));
    tfx_bus port = {NULL, (uint32_t)side->pins.count, (uint32_t)bits};
    if (name) {
        TRY(ALLOCATE(port.name, strlen(name) + 1));
        memcpy(port.name, name, strlen(name) + 1);
    }
    side->ports.at[side->ports.count++] = port;
    return TFHEX_OK;
}

tfhex_status tfhex_circuit_add_input(tfhex_circuit *circuit, tfhex_wire *wires, size_t bits, const char *name) {
    REQUIRE_GIVEN(circuit);
    TRY(check_width(bits));
    REQUIRE_GIVEN(wires);
    TRY(reserve_wires(circuit, bits));
    TRY(add_port(circuit, &circuit->inputs, bits, name));
    for (size_t i = 0; i < bits; i++)
        wires[i] = circuit->inputs.pins.at[circuit->inputs.pins.count++] = (tfhex_wire)circuit->cells.count++;
    return TFHEX_OK;
}

tfhex_status tfhex_circuit_add_output(tfhex_circuit *circuit, const tfhex_wire *wires, size_t bits, const char *name) {
    REQUIRE_GIVEN(circuit);
    TRY(check_width(bits));
    REQUIRE_GIVEN(wires);
    TRY(check_wires(circuit, wires, bits));
    REQUIRE(circuit->outputs.pins.count + bits <= TFHEX_CIRCUIT_MAX_WIRES, TFHEX_ERROR_LIMIT,
            "the circuit is over the limit of %d output bits; split it", TFHEX_CIRCUIT_MAX_WIRES);
    TRY(add_port(circuit, &circuit->outputs, bits, name));
    for (size_t i = 0; i < bits; i++)
        circuit->outputs.pins.at[circuit->outputs.pins.count++] = wires[i];
    return TFHEX_OK;
}

tfhex_status tfhex_circuit_add_table(tfhex_circuit *circuit, tfhex_wire *out, uint64_t table, const tfhex_wire *in,
                                     size_t count) {
    REQUIRE_GIVEN(circuit);
    REQUIRE_GIVEN(out);
    REQUIRE_ARRAY(in, count);
    REQUIRE(count <= TFX_VARIABLES, TFHEX_ERROR_ARGUMENT, "a table takes up to %d wires, not %zu", TFX_VARIABLES,
            count);
    TRY(check_wires(circuit, in, count));
    TRY(reserve_wires(circuit, 1));
    tfx_cell cell = {.table = table, .count = (uint32_t)count};
    for (unsigned i = 0; i < TFX_VARIABLES; i++)
        if (i < count)
            cell.in[i] = in[i];
        else
            cell.table = truth_given(cell.table, i, false);
    *out = (tfhex_wire)circuit->cells.count;
    circuit->cells.at[circuit->cells.count++] = cell;
    return TFHEX_OK;
}

tfhex_status tfhex_circuit_add_gate(tfhex_circuit *circuit, tfhex_wire *out, tfhex_gate gate, const tfhex_wire *in,
                                    size_t count) {
    tfx_cell cell;
    TRY(tfx_gate_cell(&cell, gate));
    REQUIRE(count == cell.count, TFHEX_ERROR_ARGUMENT, "this gate takes %" PRIu32 " wires, not %zu", cell.count, count);
    return tfhex_circuit_add_table(circuit, out, cell.table, in, count);
}

static tfx_bus port_at(const tfx_side *side, size_t index) {
    tfx_bus port = side && index < side->ports.count ? side->ports.at[index] : (tfx_bus){0};
    port.name = port.name ? port.name : "";
    return port;
}

size_t tfhex_circuit_inputs(const tfhex_circuit *circuit) { return circuit ? circuit->inputs.ports.count : 0; }

uint32_t tfhex_circuit_input_bits(const tfhex_circuit *circuit, size_t index) {
    return port_at(circuit ? &circuit->inputs : NULL, index).bits;
}

const char *tfhex_circuit_input_name(const tfhex_circuit *circuit, size_t index) {
    return port_at(circuit ? &circuit->inputs : NULL, index).name;
}

size_t tfhex_circuit_outputs(const tfhex_circuit *circuit) { return circuit ? circuit->outputs.ports.count : 0; }

uint32_t tfhex_circuit_output_bits(const tfhex_circuit *circuit, size_t index) {
    return port_at(circuit ? &circuit->outputs : NULL, index).bits;
}

const char *tfhex_circuit_output_name(const tfhex_circuit *circuit, size_t index) {
    return port_at(circuit ? &circuit->outputs : NULL, index).name;
}

const char *tfhex_circuit_warning(const tfhex_circuit *circuit, size_t index) {
    return circuit && index < circuit->warnings.count ? circuit->warnings.at[index].text : "";
}

const uint64_t *tfhex_circuit_initial_state(const tfhex_circuit *circuit) {
    return circuit ? circuit->initial_state : NULL;
}

size_t tfhex_circuit_clock(const tfhex_circuit *circuit) {
    for (size_t i = 0; i < tfhex_circuit_inputs(circuit); i++) {
        const tfx_bus port = circuit->inputs.ports.at[i];
        if (port.bits == 1 && circuit->inputs.pins.at[port.first] == circuit->clock)
            return i;
    }
    return SIZE_MAX;
}
