/*
 * A block of a confidential ledger: six transfers between eight encrypted balances, and beside them the greatest of
 * eight sealed bids. The server records the block as a plain loop, and compiling finds what can run together.
 *
 * Usage: ledger [DEVICE [SET [FILE]]]. With a FILE, it also saves the block there, for tfhex run.
 */
#include "example.h"

#include <stdbool.h>
#include <string.h>

enum { ACCOUNTS = 8, TRANSFERS = 6, BIDDERS = 8 };

enum { BALANCES, AMOUNTS, BIDS, INPUTS };

enum { NEW_BALANCES, BEST_BID, OUTPUTS };

/* Who pays whom is public. The first three are independent, the next two wait for those, and the last waits again. */
static const struct {
    size_t from, to;
} transfers[TRANSFERS] = {{0, 1}, {2, 3}, {5, 6}, {1, 4}, {3, 0}, {4, 2}};

static const tfhex_type u64 = {TFHEX_UNSIGNED, 64};

/* A transfer moves its amount if the payer can afford it, and otherwise nothing. */
static tfhex_graph *record_block(void) {
    tfhex_graph *graph = NULL;
    tfhex_value balances = 0, amounts = 0, bids = 0, zero = 0, best = 0, balance[ACCOUNTS];
    check(tfhex_graph_new(&graph));
    check(tfhex_graph_input(graph, &balances, u64, ACCOUNTS, "balances"));
    check(tfhex_graph_input(graph, &amounts, u64, TRANSFERS, "amounts"));
    check(tfhex_graph_input(graph, &bids, u64, BIDDERS, "bids"));
    check(tfhex_graph_constant(graph, &zero, u64, (uint64_t[]){0}, 1));
    for (size_t i = 0; i < ACCOUNTS; i++)
        check(tfhex_graph_slice(graph, &balance[i], balances, i, 1));

    for (size_t i = 0; i < TRANSFERS; i++) {
        tfhex_value *from = &balance[transfers[i].from], *to = &balance[transfers[i].to], amount = 0, enough = 0;
        check(tfhex_graph_slice(graph, &amount, amounts, i, 1));
        check(tfhex_graph_apply(graph, &enough, TFHEX_GREATER_EQUAL, *from, amount));
        check(tfhex_graph_select(graph, &amount, enough, amount, zero));
        check(tfhex_graph_apply(graph, from, TFHEX_SUBTRACT, *from, amount));
        check(tfhex_graph_apply(graph, to, TFHEX_ADD, *to, amount));
    }
    check(tfhex_graph_reduce(graph, &best, TFHEX_REDUCE_MAX, bids, BIDDERS, u64));

    check(tfhex_graph_concatenate(graph, &balances, balance, ACCOUNTS));
    check(tfhex_graph_output(graph, balances, "balances"));
    check(tfhex_graph_output(graph, best, "best bid"));
    return graph;
}

static void save(const tfhex_graph *graph, const char *path) {
    tfhex_sink *sink = NULL;
    check(tfhex_sink_to_path(&sink, path, TFHEX_OVERWRITE_PUBLIC));
    check(tfhex_graph_write(sink, graph));
    check(tfhex_sink_commit(sink));
    tfhex_sink_free(sink);
}

/* The server's part, which sees no secret key. */
static void serve(tfhex_ciphertext *received[OUTPUTS], const tfhex_context *context, const tfhex_graph *graph,
                  tfhex_ciphertext *const sent[INPUTS]) {
    tfhex_program *program = NULL;
    tfhex_stream *stream = NULL;
    tfhex_batch *in[INPUTS] = {0}, *out[OUTPUTS] = {0};
    check(tfhex_graph_compile(&program, context, graph, 1));
    printf("%-12s%zu bootstraps in %zu levels, and %.1f MB beside the key\n", "program",
           tfhex_program_bootstraps(program), tfhex_program_depth(program),
           1e-6 * (double)tfhex_program_memory(program, 1));
    if (strcmp(tfhex_context_device(context), "cpu") == 0)
        printf("%-12sa CPU gets the fewest bootstraps; a GPU would get more of them, in far fewer levels\n", "");
    check(tfhex_stream_new(&stream, context));
    for (size_t i = 0; i < OUTPUTS; i++)
        check(tfhex_batch_new(stream, &out[i], TFHEX_LWE, 0));

    const double start = milliseconds();
    for (size_t i = 0; i < INPUTS; i++)
        check(tfhex_batch_upload(stream, &in[i], sent[i]));
    check(tfhex_program_run(stream, out, OUTPUTS, program, (const tfhex_batch *const *)in, INPUTS));
    for (size_t i = 0; i < OUTPUTS; i++)
        check(tfhex_batch_download(stream, &received[i], out[i]));
    printf("%-12s%.1f ms to upload, run and download\n", "time", milliseconds() - start);

    for (size_t i = 0; i < INPUTS; i++)
        tfhex_batch_free(in[i]);
    for (size_t i = 0; i < OUTPUTS; i++)
        tfhex_batch_free(out[i]);
    tfhex_stream_free(stream);
    tfhex_program_free(program);
}

/* The same block in the clear. It updates the balances, and returns the best bid. */
static uint64_t settle(uint64_t balance[ACCOUNTS], const uint64_t amounts[TRANSFERS], const uint64_t bids[BIDDERS]) {
    for (size_t i = 0; i < TRANSFERS; i++) {
        const uint64_t moved = balance[transfers[i].from] >= amounts[i] ? amounts[i] : 0;
        balance[transfers[i].from] -= moved;
        balance[transfers[i].to] += moved;
    }
    uint64_t best = 0;
    for (size_t i = 0; i < BIDDERS; i++)
        best = bids[i] > best ? bids[i] : best;
    return best;
}

static void print_row(const char *label, const uint64_t *values, size_t count) {
    printf("%-10s", label);
    for (size_t i = 0; i < count; i++)
        printf("%6" PRIu64, values[i]);
    printf("\n");
}

int main(int argc, char **argv) {
    uint64_t before[ACCOUNTS] = {1000, 50, 700, 0, 20, 300, 9999, 5}, after[ACCOUNTS], best = 0;
    const uint64_t amounts[TRANSFERS] = {400, 250, 301, 430, 100, 445};
    const uint64_t bids[BIDDERS] = {120, 4096, 77, 4100, 0, 3999, 4099, 8};

    tfhex_params *params = NULL;
    tfhex_secret *secret = NULL;
    tfhex_evalkey *key = NULL;
    tfhex_ciphertext *sent[INPUTS] = {0}, *received[OUTPUTS] = {0};
    check(tfhex_params_find(&params, argc > 2 ? argv[2] : "4bit"));
    check(tfhex_secret_generate(&secret, params));
    check(tfhex_evalkey_generate(&key, secret));
    check(tfhex_integer_encrypt(&sent[BALANCES], secret, u64, before, ACCOUNTS));
    check(tfhex_integer_encrypt(&sent[AMOUNTS], secret, u64, amounts, TRANSFERS));
    check(tfhex_integer_encrypt(&sent[BIDS], secret, u64, bids, BIDDERS));

    tfhex_context *context = NULL;
    tfhex_graph *graph = record_block();
    if (argc > 3)
        save(graph, argv[3]);
    check(tfhex_context_new(&context, key, argc > 1 ? argv[1] : "auto"));
    printf("a ledger's block: six transfers between u64 balances, of which the third is not covered, and an auction\n");
    print_device(context);
    serve(received, context, graph, sent);

    check(tfhex_integer_decrypt(after, ACCOUNTS, secret, received[NEW_BALANCES]));
    check(tfhex_integer_decrypt(&best, 1, secret, received[BEST_BID]));
    print_row("before", before, ACCOUNTS);
    print_row("after", after, ACCOUNTS);
    print_row("best bid", &best, 1);
    const bool right = settle(before, amounts, bids) == best && memcmp(before, after, sizeof after) == 0;

    for (size_t i = 0; i < INPUTS; i++)
        tfhex_ciphertext_free(sent[i]);
    for (size_t i = 0; i < OUTPUTS; i++)
        tfhex_ciphertext_free(received[i]);
    tfhex_graph_free(graph);
    tfhex_context_free(context);
    tfhex_evalkey_free(key);
    tfhex_secret_free(secret);
    tfhex_params_free(params);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
