/*
 * Lookups of whole values, on any set that can run a circuit. It serves where radix.c cannot: in sets of an odd number
 * of bits, whose space is too small for a pair of digits, and in those whose weight budget is too small for one.
 *
 * Each bit of the result is a Boolean function of the value's bits. Its truth table is cut into pieces of six inputs,
 * and a tree of multiplexers picks a piece by the remaining bits. The library shares what those have in common, and
 * maps them onto the lookups that the set allows.
 */
#include "cli/compute/computations.h"

#include "cli/console/support.h"

/* Adds the function that gives that `bit` of `entries[x]`, where x has the first `count` wires of `in` as its bits. */
static tfhex_status add_function(tfhex_circuit *circuit, tfhex_wire *out, const uint64_t *entries, size_t bit,
                                 const tfhex_wire *in, size_t count) {
    if (count <= TFHEX_CIRCUIT_MAX_TABLE_INPUTS) {
        uint64_t truth = 0;
        for (size_t x = 0; x < (size_t)1 << count; x++)
            truth |= (entries[x] >> bit & 1) << x;
        return tfhex_circuit_add_table(circuit, out, truth, in, count);
    }
    tfhex_wire choice[3] = {in[count - 1]};
    TRY(add_function(circuit, &choice[1], entries + ((size_t)1 << (count - 1)), bit, in, count - 1));
    TRY(add_function(circuit, &choice[2], entries, bit, in, count - 1));
    return tfhex_circuit_add_gate(circuit, out, TFHEX_GATE_MUX, choice, COUNT(choice));
}

static tfhex_status add_table(tfhex_circuit *circuit, const uint64_t *entries, size_t bits) {
    tfhex_wire in[MOST_LOOKUP_BITS], out[MOST_LOOKUP_BITS];
    TRY(tfhex_circuit_add_input(circuit, in, bits, NULL));
    for (size_t bit = 0; bit < bits; bit++)
        TRY(add_function(circuit, &out[bit], entries, bit, in, bits));
    return tfhex_circuit_add_output(circuit, out, bits, NULL);
}

static tfhex_status compile_table(workspace *self, const uint64_t *entries, size_t bits) {
    tfhex_circuit *circuit = NULL;
    TRY(tfhex_circuit_new(&circuit));
    tfhex_status status = add_table(circuit, entries, bits);
    if (status == TFHEX_OK)
        status = tfhex_program_new(&self->program, self->context, circuit, self->task->chunk_size);
    tfhex_circuit_free(circuit);
    return status;
}

tfhex_status look_up_bits(workspace *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries) {
    const tfhex_type type = tfhex_batch_type(in);
    if (!self->program)
        TRY(compile_table(self, entries, type.bits));
    TRY(tfhex_integer_cast(self->stream, in, in, (tfhex_type){TFHEX_WIRES, type.bits}));
    TRY(tfhex_program_run(self->stream, &out, 1, self->program, (const tfhex_batch *const[]){in}, 1));
    return tfhex_integer_cast(self->stream, out, out, type);
}
