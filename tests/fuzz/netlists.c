/* A netlist. One that is accepted must compile, and its program must agree with its evaluation in the clear. */
#include "circuit/circuit.h"
#include "fuzz.h"

enum { MOST = 256 }; /* wires and output bits, to keep each run short */

/* The least set that makes real bootstraps with 16 values. */
static const char set[] = "insecure = yes\nlwe_noise = tuniform 30\nglwe_noise = tuniform 10\nmessage_modulus = 4\n"
                          "carry_modulus = 4\nlwe_dimension = 1\nglwe_dimension = 1\npolynomial_size = 256\n"
                          "pbs_base_log = 23\npbs_level = 1\nks_base_log = 15\nks_level = 2\n";

static party keys;

static void open_party(void) {
    tfhex_params *params = NULL;
    tfhex_evalkey *key = NULL;
    MUST(tfhex_params_parse(&params, set, strlen(set)));
    MUST(tfhex_secret_generate(&keys.secret, params));
    MUST(tfhex_evalkey_generate(&key, keys.secret));
    MUST(tfhex_context_new_with(&keys.context, key, "cpu", "threads=1"));
    MUST(tfhex_stream_new(&keys.stream, keys.context));
    tfhex_evalkey_free(key);
    tfhex_params_free(params);
}

static void compare(const tfhex_circuit *circuit, uint64_t seed) {
    tfhex_batch *in[MOST], *out[MOST];
    uint64_t words[MOST], wanted[MOST], got[MOST];
    size_t in_words = 0, out_words = 0;
    const size_t inputs = tfhex_circuit_inputs(circuit), outputs = tfhex_circuit_outputs(circuit);
    for (size_t i = 0; i < inputs; i++) {
        const tfhex_type type = {TFHEX_WIRES, tfhex_circuit_input_bits(circuit, i)};
        const size_t first = in_words;
        for (uint32_t low = 0; low < type.bits; low += 64) {
            seed = seed * UINT64_C(6364136223846793005) + 1;
            words[in_words++] = seed >> (type.bits - low < 64 ? 64 - (type.bits - low) : 0);
        }
        tfhex_ciphertext *rows = NULL;
        MUST(tfhex_integer_encrypt(&rows, keys.secret, type, words + first, in_words - first));
        MUST(tfhex_batch_upload(keys.stream, &in[i], rows));
        tfhex_ciphertext_free(rows);
    }
    for (size_t i = 0; i < outputs; i++)
        MUST(tfhex_batch_new(keys.stream, &out[i], TFHEX_LWE, 0));
    tfhex_program *program = NULL;
    MUST(tfhex_program_new(&program, keys.context, circuit, 1));
    MUST(tfhex_program_run(keys.stream, out, outputs, program, (const tfhex_batch *const *)in, inputs));
    for (size_t i = 0; i < outputs; i++) {
        const size_t count = (tfhex_circuit_output_bits(circuit, i) + 63) / 64;
        tfhex_ciphertext *rows = NULL;
        MUST(tfhex_batch_download(keys.stream, &rows, out[i]));
        MUST(tfhex_integer_decrypt(got + out_words, count, keys.secret, rows));
        out_words += count;
        tfhex_ciphertext_free(rows);
        tfhex_batch_free(out[i]);
    }
    MUST(tfhex_circuit_evaluate(wanted, out_words, circuit, words, in_words));
    CHECK(memcmp(got, wanted, out_words * sizeof *got) == 0);
    for (size_t i = 0; i < inputs; i++)
        tfhex_batch_free(in[i]);
    tfhex_program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tfhex_circuit *circuit = NULL;
    if (tfhex_circuit_parse(&circuit, (const char *)data, size) != TFHEX_OK) {
        CHECK(!circuit && *tfhex_last_error());
        return 0;
    }
    if (!keys.stream)
        open_party();
    if (circuit->cells.count <= MOST && circuit->outputs.pins.count <= MOST)
        compare(circuit, size);
    tfhex_circuit_free(circuit);
    return 0;
}
