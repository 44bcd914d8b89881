/* Sets up the timing of integers and circuits: random inputs, and the results that they must give, found in the clear.
 */
#include "work.h"

#include <stdlib.h>
#include <string.h>

/* A clear integer of any width that the benchmark takes, sign-extended. */
__extension__ typedef unsigned __int128 number;

static const tfhex_type truth = {TFHEX_WIRES, 1};

static size_t words_in(tfhex_type type) { return (type.bits + 63) / 64; }

static tfhex_type input_type(const setup *bench, size_t index) {
    if (bench->op == CIRCUIT)
        return (tfhex_type){TFHEX_WIRES, tfhex_circuit_input_bits(bench->circuit, index)};
    return bench->op == SELECT && index == 2 ? truth : bench->type;
}

static tfhex_type output_type(const setup *bench, size_t index) {
    if (bench->op == CIRCUIT)
        return (tfhex_type){TFHEX_WIRES, tfhex_circuit_output_bits(bench->circuit, index)};
    return bench->op == LESS ? truth : bench->type;
}

/* ---- Encrypted ---- */

enum { ENOUGH, MOVED, ZERO, SPARES };

/* The inputs are the payer's balance, the payee's, and the amount. The outputs are both balances. */
static void transfer(const work *job, tfhex_batch *const *out, tfhex_batch *const *in) {
    tfhex_stream *stream = job->bench->stream;
    tfhex_batch *const *spare = job->spares;
    must(tfhex_integer_apply(stream, spare[ENOUGH], TFHEX_LESS_EQUAL, in[2], in[0]));
    must(tfhex_integer_select(stream, spare[MOVED], spare[ENOUGH], in[2], spare[ZERO]));
    must(tfhex_integer_apply(stream, out[0], TFHEX_SUBTRACT, in[0], spare[MOVED]));
    must(tfhex_integer_apply(stream, out[1], TFHEX_ADD, in[1], spare[MOVED]));
}

static void operate(const work *job, tfhex_batch *const *out, tfhex_batch *const *in) {
    static const tfhex_operation operations[OPERATION_COUNT] = {
        [ADD] = TFHEX_ADD, [LESS] = TFHEX_LESS, [MULTIPLY] = TFHEX_MULTIPLY, [DIVIDE] = TFHEX_DIVIDE};
    const setup *bench = job->bench;
    if (bench->op == CIRCUIT)
        must(tfhex_program_run(bench->stream, out, job->outputs, job->program, (const tfhex_batch *const *)in,
                               job->inputs));
    else if (bench->op == TRANSFER)
        transfer(job, out, in);
    else if (bench->op == SELECT)
        must(tfhex_integer_select(bench->stream, out[0], in[2], in[0], in[1]));
    else
        must(tfhex_integer_apply(bench->stream, out[0], operations[bench->op], in[0], in[1]));
}

/* ---- In the clear ---- */

static bool is_negative(tfhex_type type, number x) { return type.encoding == TFHEX_SIGNED && x >> 127; }

static number read_number(tfhex_type type, const uint64_t *words) {
    const uint64_t fill = is_negative(type, (number)words[0] << 64) ? UINT64_MAX : 0;
    return (number)(type.bits > 64 ? words[1] : fill) << 64 | words[0];
}

static bool is_less(tfhex_type type, number a, number b) {
    return is_negative(type, a) == is_negative(type, b) ? a < b : is_negative(type, a);
}

static number quotient(tfhex_type type, number a, number b) {
    if (b == 0)
        return ~b;
    const number size = (is_negative(type, a) ? -a : a) / (is_negative(type, b) ? -b : b);
    return is_negative(type, a ^ b) ? -size : size;
}

/* Each array holds the values of one instance in order. The bits above a result's width are of no account. */
static void compute(const setup *bench, uint64_t *out, const uint64_t *in) {
    const tfhex_type type = bench->type;
    const size_t words = words_in(type);
    const number a = read_number(type, in), b = read_number(type, in + words);
    const number amount = bench->op == TRANSFER ? read_number(type, in + 2 * words) : 0;
    const number moved = is_less(type, a, amount) ? 0 : amount;
    const number results[OPERATION_COUNT][2] = {
        [ADD] = {a + b},
        [LESS] = {is_less(type, a, b)},
        [SELECT] = {bench->op == SELECT && in[2 * words] ? a : b},
        [MULTIPLY] = {a * b},
        [DIVIDE] = {quotient(type, a, b)},
        [TRANSFER] = {a - moved, b + moved},
    };
    for (size_t i = 0; i < (bench->op == TRANSFER ? 2U : 1U); i++)
        for (size_t word = 0; word < words_in(output_type(bench, i)); word++)
            *out++ = (uint64_t)(results[bench->op][i] >> (word ? 64 : 0));
}

/* ---- Instances ---- */

/* The low `bits` bits are random, and the rest extend them as the type does. */
static void draw(uint64_t *words, tfhex_type type, size_t bits) {
    static unsigned short generator[3] = {1, 2, 3};
    uint64_t bit = 0;
    memset(words, 0, words_in(type) * sizeof *words);
    for (size_t i = 0; i < 64 * words_in(type); i++) {
        bit = i < bits ? (uint64_t)nrand48(generator) >> 30 : bit & (type.encoding == TFHEX_SIGNED);
        words[i / 64] |= bit << i % 64;
    }
}

/* Encrypts one input, and puts its value for each instance at every `stride` words of `clear`. */
static void make_input(const work *job, size_t index, uint64_t *clear, size_t stride, size_t batch) {
    const tfhex_type type = input_type(job->bench, index);
    const size_t words = words_in(type);
    const bool divisor = job->bench->op == DIVIDE && index == 1; /* if it were as long, few quotients would pass 1 */
    uint64_t *values = zeroed(batch, words * sizeof *values);
    for (size_t i = 0; i < batch; i++) {
        draw(values + i * words, type, divisor ? 1 + (type.bits / 2 + 7 * i) % type.bits : type.bits);
        memcpy(clear + i * stride, values + i * words, words * sizeof *values);
    }
    must(tfhex_integer_encrypt(&job->encrypted[index], job->bench->secret, type, values, batch * words));
    free(values);
}

/* Cuts an output's value for each instance, at every `stride` words of `clear`, into the digits of its rows. */
static expected expect_output(const setup *bench, size_t index, const uint64_t *clear, size_t stride, size_t batch) {
    const tfhex_type type = output_type(bench, index);
    expected wanted = {0};
    must(tfhex_type_rows(&wanted.rows, tfhex_context_params(bench->context), type));
    wanted.values = zeroed(batch, wanted.rows * sizeof *wanted.values);
    const size_t digit = type.bits / wanted.rows;
    for (size_t i = 0; i < batch; i++)
        for (size_t bit = 0; bit < type.bits; bit++)
            wanted.values[i * wanted.rows + bit / digit] |= (clear[i * stride + bit / 64] >> bit % 64 & 1)
                                                            << bit % digit;
    return wanted;
}

static void make_instances(const work *job, size_t batch) {
    const setup *bench = job->bench;
    size_t in_words = 0, out_words = 0;
    for (size_t i = 0; i < job->inputs; i++)
        in_words += words_in(input_type(bench, i));
    for (size_t i = 0; i < job->outputs; i++)
        out_words += words_in(output_type(bench, i));
    uint64_t *in = zeroed(batch * in_words, sizeof *in), *out = zeroed(batch * out_words, sizeof *out);

    for (size_t i = 0, at = 0; i < job->inputs; at += words_in(input_type(bench, i++)))
        make_input(job, i, in + at, in_words, batch);
    for (size_t i = 0; i < batch; i++)
        if (bench->op == CIRCUIT)
            must(tfhex_circuit_evaluate(out + i * out_words, out_words, bench->circuit, in + i * in_words, in_words));
        else
            compute(bench, out + i * out_words, in + i * in_words);
    for (size_t i = 0, at = 0; i < job->outputs; at += words_in(output_type(bench, i++)))
        job->expected[i] = expect_output(bench, i, out + at, out_words, batch);
    free(in);
    free(out);
}

work work_on_values(const setup *bench, size_t batch) {
    const operation op = bench->op;
    work job = op == CIRCUIT
                   ? work_new(bench, tfhex_circuit_inputs(bench->circuit), tfhex_circuit_outputs(bench->circuit))
                   : work_new(bench, op == SELECT || op == TRANSFER ? 3 : 2, op == TRANSFER ? 2 : 1);
    job.operate = operate;
    if (op == CIRCUIT && (job.inputs == 0 || job.outputs == 0)) {
        (void)fputs("tfhex-bench: a circuit needs an input and an output to be timed\n", stderr);
        exit(EXIT_USAGE);
    }
    if (op == CIRCUIT)
        must(tfhex_program_new(&job.program, bench->context, bench->circuit, batch));
    if (op == TRANSFER) {
        job.spares = batches_new(bench, SPARES);
        must(tfhex_integer_trivial(bench->stream, job.spares[ZERO], bench->type, (uint64_t[2]){0},
                                   words_in(bench->type)));
    }
    make_instances(&job, batch);
    return job;
}
