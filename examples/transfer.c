/*
 * A confidential token transfer. The server moves an amount between two balances if the payer can afford it, and learns
 * neither the amount, the balances, nor whether it went through. Usage: transfer [DEVICE [SET]]
 */
#include "example.h"

enum { COUNT = 2 };

enum { PAYER, PAYEE, AMOUNT, INPUTS };

static const tfhex_type u64 = {TFHEX_UNSIGNED, 64};

/* All the transfers run together. `enough` and `zero` are scratch space. */
static void transfer(tfhex_stream *stream, tfhex_batch *const held[INPUTS], tfhex_batch *enough, tfhex_batch *zero) {
    check(tfhex_integer_trivial(stream, zero, u64, (uint64_t[]){0}, 1));
    check(tfhex_integer_apply(stream, enough, TFHEX_LESS_EQUAL, held[AMOUNT], held[PAYER]));
    check(tfhex_integer_select(stream, held[AMOUNT], enough, held[AMOUNT], zero));
    check(tfhex_integer_apply(stream, held[PAYER], TFHEX_SUBTRACT, held[PAYER], held[AMOUNT]));
    check(tfhex_integer_apply(stream, held[PAYEE], TFHEX_ADD, held[PAYEE], held[AMOUNT]));
}

int main(int argc, char **argv) {
    const uint64_t before[INPUTS][COUNT] = {[PAYER] = {1000000, 250}, [PAYEE] = {65535, 40}, [AMOUNT] = {73500, 251}};
    uint64_t after[INPUTS][COUNT];

    tfhex_params *params = NULL;
    tfhex_secret *secret = NULL;
    tfhex_evalkey *key = NULL;
    tfhex_ciphertext *sent[INPUTS] = {0}, *received[INPUTS] = {0};
    check(tfhex_params_find(&params, argc > 2 ? argv[2] : "4bit"));
    check(tfhex_secret_generate(&secret, params));
    check(tfhex_evalkey_generate(&key, secret));
    for (size_t i = 0; i < INPUTS; i++)
        check(tfhex_integer_encrypt(&sent[i], secret, u64, before[i], COUNT));

    tfhex_context *context = NULL;
    tfhex_stream *stream = NULL;
    tfhex_batch *held[INPUTS] = {0}, *enough = NULL, *zero = NULL;
    check(tfhex_context_new(&context, key, argc > 1 ? argv[1] : "auto"));
    check(tfhex_stream_new(&stream, context));
    check(tfhex_batch_new(stream, &enough, TFHEX_LWE, 0));
    check(tfhex_batch_new(stream, &zero, TFHEX_LWE, 0));
    const double start = milliseconds();
    for (size_t i = 0; i < INPUTS; i++)
        check(tfhex_batch_upload(stream, &held[i], sent[i]));
    transfer(stream, held, enough, zero);
    for (size_t i = 0; i < INPUTS; i++)
        check(tfhex_batch_download(stream, &received[i], held[i]));
    const double elapsed = milliseconds() - start;

    for (size_t i = 0; i < INPUTS; i++)
        check(tfhex_integer_decrypt(after[i], COUNT, secret, received[i]));
    printf("transfers between encrypted u64 balances, of which the second is not covered\n");
    print_device(context);
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t moved = before[AMOUNT][i] <= before[PAYER][i] ? before[AMOUNT][i] : 0;
        wrong += after[PAYER][i] != before[PAYER][i] - moved || after[PAYEE][i] != before[PAYEE][i] + moved;
        printf("pay %-8" PRIu64 "the payer's %" PRIu64 " becomes %" PRIu64 ", and the payee's %" PRIu64
               " becomes %" PRIu64 "\n",
               before[AMOUNT][i], before[PAYER][i], after[PAYER][i], before[PAYEE][i], after[PAYEE][i]);
    }
    printf("%-12s%.1f ms to upload, transfer and download\n", "time", elapsed);

    for (size_t i = 0; i < INPUTS; i++) {
        tfhex_batch_free(held[i]);
        tfhex_ciphertext_free(sent[i]);
        tfhex_ciphertext_free(received[i]);
    }
    tfhex_batch_free(enough);
    tfhex_batch_free(zero);
    tfhex_stream_free(stream);
    tfhex_context_free(context);
    tfhex_evalkey_free(key);
    tfhex_secret_free(secret);
    tfhex_params_free(params);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
