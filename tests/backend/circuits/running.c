/* What the tests of circuits share: parsing, compiling and running one, and its inputs and outputs as bits. */
#include "circuits.h"

#include "eager/circuits.h"

enum { MOST_KEPT = 64 };

static tfhex_circuit *circuits[MOST_KEPT];
static size_t circuit_count;

tfhex_circuit *keep_circuit(tfhex_circuit *circuit) {
    if (circuit_count >= MOST_KEPT)
        abort();
    return circuits[circuit_count++] = circuit;
}

int end_circuits(void **state) {
    while (circuit_count)
        tfhex_circuit_free(circuits[--circuit_count]);
    return end_test(state);
}

int end_circuits_and_party(void **state) {
    end_circuits(state);
    party_free(&us);
    return 0;
}

tfhex_circuit *parsed(const char *text) {
    tfhex_circuit *circuit = NULL;
    OK(tfhex_circuit_parse(&circuit, text, strlen(text)));
    return keep_circuit(circuit);
}

tfhex_program *compiled(const tfhex_circuit *circuit, double level_cost) {
    tfhex_program *program = NULL;
    OK(tfx_program_new(&program, us.context, circuit, 1, level_cost));
    return keep_program(program);
}

bits zero_bits(size_t each, size_t instances) { return (bits){scratch(each * instances + 1, 1), each, instances}; }

bits some_inputs(const tfhex_circuit *circuit, size_t instances) {
    size_t each = 0;
    for (size_t i = 0; i < tfhex_circuit_inputs(circuit); i++)
        each += tfhex_circuit_input_bits(circuit, i);
    const bits made = zero_bits(each, instances ? instances : (size_t)1 << each);
    for (size_t i = 0; i < each * made.instances; i++)
        made.at[i] = (instances ? i < each || random_below(2) : i / each >> i % each) & 1;
    return made;
}

uint64_t field(bits from, size_t instance, size_t first, size_t count) {
    uint64_t value = 0;
    for (size_t bit = 0; bit < count; bit++)
        value |= (uint64_t)from.at[instance * from.each + first + bit] << bit;
    return value;
}

void set_field(bits to, size_t instance, size_t first, size_t count, uint64_t value) {
    for (size_t bit = 0; bit < count; bit++)
        to.at[instance * to.each + first + bit] = value >> bit & 1;
}

/* Appends a value's words, and returns their number. */
static size_t put_words(uint64_t *words, bits from, size_t instance, size_t first, size_t width) {
    for (size_t low = 0; low < width; low += 64)
        *words++ = field(from, instance, first + low, width - low < 64 ? width - low : 64);
    return (width + 63) / 64;
}

static size_t put_instance(uint64_t *words, bits from, size_t instance, const tfhex_circuit *circuit,
                           uint32_t (*width_of)(const tfhex_circuit *, size_t)) {
    size_t count = 0, first = 0;
    for (size_t i = 0; width_of(circuit, i); first += width_of(circuit, i++))
        count += put_words(words + count, from, instance, first, width_of(circuit, i));
    assert_int_equal(first, from.each);
    return count;
}

static size_t put_column(uint64_t *words, bits from, size_t first, size_t width) {
    size_t count = 0;
    for (size_t instance = 0; instance < from.instances; instance++)
        count += put_words(words + count, from, instance, first, width);
    return count;
}

void expect_clear(const tfhex_circuit *circuit, bits inputs, bits wanted) {
    uint64_t *in = scratch(inputs.each + 1, sizeof *in), *out = scratch(2 * wanted.each, sizeof *out);
    for (size_t i = 0; i < inputs.instances; i++) {
        const size_t in_count = put_instance(in, inputs, i, circuit, tfhex_circuit_input_bits);
        const size_t count = put_instance(out, wanted, i, circuit, tfhex_circuit_output_bits);
        OK(tfhex_circuit_evaluate(out + count, count, circuit, in, in_count));
        assert_memory_equal(out + count, out, count * sizeof *out);
    }
}

tfhex_batch *encrypt_wires(uint32_t width, const uint64_t *words, size_t count) {
    tfhex_ciphertext *rows = NULL;
    OK(tfhex_integer_encrypt(&rows, us.secret, (tfhex_type){TFHEX_WIRES, width}, words, count));
    return upload(keep_ciphertext(rows));
}

void expect_encrypted(const tfhex_circuit *circuit, const tfhex_program *program, bits inputs, bits wanted) {
    const size_t in_count = tfhex_circuit_inputs(circuit), out_count = tfhex_circuit_outputs(circuit);
    const tfhex_batch **in = (const tfhex_batch **)scratch(in_count + 1, sizeof *in);
    tfhex_batch **out = (tfhex_batch **)scratch(out_count, sizeof *out);
    uint64_t *words = scratch((inputs.each + 2 * wanted.each) * inputs.instances, sizeof *words);
    for (size_t i = 0, first = 0; i < in_count; first += tfhex_circuit_input_bits(circuit, i++)) {
        const uint32_t width = tfhex_circuit_input_bits(circuit, i);
        in[i] = encrypt_wires(width, words, put_column(words, inputs, first, width));
    }
    for (size_t i = 0; i < out_count; i++)
        out[i] = empty();
    OK(tfhex_program_run(us.stream, out, out_count, program, in, in_count));
    for (size_t i = 0, first = 0; i < out_count; first += tfhex_circuit_output_bits(circuit, i++)) {
        assert_int_equal(tfhex_batch_type(out[i]).bits, tfhex_circuit_output_bits(circuit, i));
        const size_t count = put_column(words, wanted, first, tfhex_circuit_output_bits(circuit, i));
        OK(tfhex_integer_decrypt(words + count, count, us.secret, download(out[i])));
        assert_memory_equal(words + count, words, count * sizeof *words);
    }
}
