/* Sets up the timing of integers and circuits: random inputs, and the results that they must give, found in the clear.
 */
#include "graphs.h"
#include "work.h"

#include <stdlib.h>
#include <string.h>

/* A clear integer of any width that the benchmark takes, sign-extended. */
__extension__ typedef unsigned __int128 number;

static size_t words_in(tfhex_type type) { return (type.bits + 63) / 64; }

static tfhex_type input_type(const work *job, size_t index) {
    tfhex_value_info input;
    must(tfhex_graph_describe_input(&input, job->graph, index));
    return input.type;
}

static tfhex_type output_type(const work *job, size_t index) {
    tfhex_value_info output;
    must(tfhex_graph_describe_output(&output, job->graph, index));
    return output.type;
}

static void run_program(const work *job, tfhex_batch *const *out, tfhex_batch *const *in) {
    must(tfhex_program_run(job->bench->stream, out, job->outputs, job->program, (const tfhex_batch *const *)in,
                           job->inputs));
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

/* Turns the inputs of a transfer or a block into its outputs. */
static void settle(tfhex_type type, ledger_size size, number *values) {
    const number *amounts = values + size.accounts, *bids = amounts + size.transfers;
    const unsigned spare = 128 - type.bits; /* a balance may have wrapped, so only its own bits are compared */
    for (size_t i = 0; i < size.transfers; i++) {
        number *from = &values[block_payments[i].from], *to = &values[block_payments[i].to];
        const number moved = is_less(type, *from << spare, amounts[i] << spare) ? 0 : amounts[i];
        *from -= moved;
        *to += moved;
    }
    for (size_t i = 0; i < size.bids; i++)
        if (i == 0 || is_less(type, values[size.accounts], bids[i]))
            values[size.accounts] = bids[i];
}

/* Each array holds the values of one instance in order. The bits above a result's width are of no account. */
static void compute(const work *job, uint64_t *out, const uint64_t *in) {
    const setup *bench = job->bench;
    const tfhex_type type = bench->type;
    number x[BLOCK_INPUTS] = {0};
    for (size_t i = 0; i < job->inputs; in += words_in(input_type(job, i++)))
        x[i] = read_number(input_type(job, i), in);
    const number results[OPERATION_COUNT] = {
        [ADD] = x[0] + x[1],
        [LESS] = is_less(type, x[0], x[1]),
        [SELECT] = x[2] ? x[0] : x[1],
        [MULTIPLY] = x[0] * x[1],
        [DIVIDE] = quotient(type, x[0], x[1]),
        [DIVIDE_CLEAR] = quotient(type, x[0], CLEAR_DIVISOR),
    };
    if (is_ledger(bench->op))
        settle(type, size_of_ledger(bench->op), x);
    else
        x[0] = results[bench->op];
    for (size_t i = 0; i < job->outputs; i++)
        for (size_t word = 0; word < words_in(output_type(job, i)); word++)
            *out++ = (uint64_t)(x[i] >> (word ? 64 : 0));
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
    const tfhex_type type = input_type(job, index);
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
static expected expect_output(const work *job, size_t index, const uint64_t *clear, size_t stride, size_t batch) {
    const tfhex_type type = output_type(job, index);
    expected wanted = {0};
    must(tfhex_type_rows(&wanted.rows, tfhex_context_params(job->bench->context), type));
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
        in_words += words_in(input_type(job, i));
    for (size_t i = 0; i < job->outputs; i++)
        out_words += words_in(output_type(job, i));
    uint64_t *in = zeroed(batch * in_words, sizeof *in), *out = zeroed(batch * out_words, sizeof *out);

    for (size_t i = 0, at = 0; i < job->inputs; at += words_in(input_type(job, i++)))
        make_input(job, i, in + at, in_words, batch);
    for (size_t i = 0; i < batch; i++)
        if (bench->op == CIRCUIT)
            must(tfhex_circuit_evaluate(out + i * out_words, out_words, bench->circuit, in + i * in_words, in_words));
        else
            compute(job, out + i * out_words, in + i * in_words);
    for (size_t i = 0, at = 0; i < job->outputs; at += words_in(output_type(job, i++)))
        job->expected[i] = expect_output(job, i, out + at, out_words, batch);
    free(in);
    free(out);
}

work work_on_values(const setup *bench, size_t batch) {
    if (bench->op == CIRCUIT && !(tfhex_circuit_inputs(bench->circuit) && tfhex_circuit_outputs(bench->circuit))) {
        (void)fputs("tfhex-bench: a circuit needs an input and an output to be timed\n", stderr);
        exit(EXIT_USAGE);
    }
    tfhex_graph *graph = record_graph(bench);
    work job = work_new(bench, tfhex_graph_inputs(graph), tfhex_graph_outputs(graph));
    job.graph = graph;
    job.operate = run_program;
    must(tfhex_graph_compile(&job.program, bench->context, graph, batch));
    make_instances(&job, batch);
    return job;
}
