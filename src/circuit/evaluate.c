/* Evaluation in the clear, straight from the cells. It shares nothing with the compiler, so each checks the other. */
#include "circuit/circuit.h"

#include "objects/type.h"

#include <inttypes.h>

static size_t words_of(tfx_bus port) { return type_words((tfhex_type){TFHEX_WIRES, port.bits}); }

static tfhex_status check_count(const tfx_side *side, size_t count, const char *what) {
    size_t words = 0;
    for (size_t i = 0; i < side->ports.count; i++)
        words += words_of(side->ports.at[i]);
    REQUIRE(count == words, TFHEX_ERROR_ARGUMENT, "the circuit's %s take %zu words, not %zu", what, words, count);
    return TFHEX_OK;
}

static tfhex_status read_inputs(bool *values, const tfx_side *side, const uint64_t *words) {
    for (size_t i = 0; i < side->ports.count; words += words_of(side->ports.at[i++])) {
        const tfx_bus port = side->ports.at[i];
        REQUIRE(port.bits % 64 == 0 || words[port.bits / 64] >> port.bits % 64 == 0, TFHEX_ERROR_RANGE,
                "inputs[%zu] does not fit its %" PRIu32 " bits", i, port.bits);
        for (uint32_t bit = 0; bit < port.bits; bit++)
            values[side->pins.at[port.first + bit]] = words[bit / 64] >> bit % 64 & 1;
    }
    return TFHEX_OK;
}

static void write_outputs(uint64_t *words, const tfx_side *side, const bool *values) {
    for (size_t i = 0; i < side->ports.count; words += words_of(side->ports.at[i++])) {
        const tfx_bus port = side->ports.at[i];
        memset(words, 0, words_of(port) * sizeof *words);
        for (uint32_t bit = 0; bit < port.bits; bit++)
            words[bit / 64] |= (uint64_t)values[side->pins.at[port.first + bit]] << bit % 64;
    }
}

static void propagate(bool *values, const tfhex_circuit *circuit) {
    for (size_t wire = 0; wire < circuit->cells.count; wire++) {
        const tfx_cell *cell = &circuit->cells.at[wire];
        unsigned row = 0;
        for (unsigned i = 0; i < cell->count; i++)
            row |= (unsigned)values[cell->in[i]] << i;
        values[wire] |= cell->table >> row & 1; /* an input's table is zero */
    }
}

tfhex_status tfhex_circuit_evaluate(uint64_t *outputs, size_t output_count, const tfhex_circuit *circuit,
                                    const uint64_t *inputs, size_t input_count) {
    REQUIRE_GIVEN(circuit);
    REQUIRE_ARRAY(outputs, circuit->outputs.ports.count);
    REQUIRE_ARRAY(inputs, circuit->inputs.ports.count);
    TRY(check_count(&circuit->inputs, input_count, "inputs"));
    TRY(check_count(&circuit->outputs, output_count, "outputs"));
    bool *values = NULL;
    TRY(ALLOCATE(values, circuit->cells.count));
    const tfhex_status status = read_inputs(values, &circuit->inputs, inputs);
    if (status == TFHEX_OK) {
        propagate(values, circuit);
        write_outputs(outputs, &circuit->outputs, values);
    }
    free(values);
    return status;
}
