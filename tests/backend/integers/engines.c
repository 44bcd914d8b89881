/* Real bootstraps. The fused kernels take wide values in real sets; other engines take small ones. */
#include "integers.h"

#include <stdio.h>
#include <stdlib.h>

/* Runs the check in each set that suits the engine, and with each way to carry. Keys are made once. */
static void for_each_context(void (*check)(bool tree)) {
    static const char *const real[] = {"4bit", "4bit-group4", NULL}, *const insecure[] = {"insecure-test", NULL};
    for (const char *const *set = engine->gpu ? real : insecure; *set; set++) {
        end_party(NULL);
        us.params = params_from(*set);
        OK(tfhex_secret_generate(&us.secret, us.params));
        OK(tfhex_evalkey_generate(&us.key, us.secret));
        OK(tfhex_evalkey_extend(us.key, us.secret, TFHEX_PART_CAST_LARGE));
        for (size_t strategy = 0; strategy < COUNT(strategies); strategy++) {
            char options[100];
            (void)snprintf(options, sizeof options, "%s %s", engine->options, strategies[strategy]);
            describe("%s", options);
            end_test(NULL);
            party_close(&us);
            party_open(&us, engine->device, options);
            check(strategy == 1);
        }
    }
}

static void check_bytes(bool tree) {
    const clear a = clear_random(tree ? SIGNED(8) : UNSIGNED(8), engine->fused ? 16 : 1);
    check_every_call(present(a, LOOKED_UP), present(clear_partners(a), NOISY));
}

static void check_dedicated_key(void) {
    tfhex_publickey *key = NULL;
    tfhex_ciphertext *list = NULL;
    const clear x = clear_random(UNSIGNED(8), 2);
    vector out = blank();
    OK(tfhex_publickey_generate_dedicated(&key, us.secret));
    OK(tfhex_integer_public_encrypt(&list, key, x.type, x.words, all_words(x)));
    tfhex_publickey_free(key);
    check_plain(&out, TFHEX_MULTIPLY, (vector){x, upload(keep_ciphertext(list))}, CLEAR(x.type, 83));
}

/* A transfer, with a carry and a borrow through every digit. */
static void check_transfers(tfhex_type type, size_t count) {
    const clear balances = clear_random(type, count), amounts = clear_partners(balances);
    vector from = fresh(balances), to = fresh(CLEAR(type, -1)), moved = fresh(amounts), enough = blank();
    check_apply(&enough, TFHEX_LESS_EQUAL, moved, from);
    check_select(&moved, enough, moved, present(CLEAR(type, 0), TRIVIAL));
    check_apply(&from, TFHEX_SUBTRACT, from, moved);
    check_overflowing(&to, &enough, TFHEX_ADD, to, moved);
    check_sum(&to, to);
}

/* A fee of 3%, which is then compared with a value beyond its type, and sought. */
static void check_fees(tfhex_type type, size_t count) {
    const vector amounts = fresh(clear_random(type, count));
    vector fees = blank(), out = blank(), flag = blank();
    check_multiply_divide(&fees, amounts, present(CLEAR(type, 3), TRIVIAL), present(CLEAR(type, 100), TRIVIAL));
    check_plain(&out, TFHEX_REMAINDER, amounts, CLEAR(type, 7));
    check_with_clear(&out, NULL, TFHEX_LESS, fees, true,
                     clear_joined(CLEAR(SIGNED(128), -1000), clear_random(SIGNED(128), count - 1)));
    check_find(&out, &flag, fees, present(slice(fees.values, count - 1, 1), TRIVIAL), UNSIGNED(8));
}

/* A rippling division of 64 bits has thousands of levels, so that takes 16. */
static void check_wide(bool tree) {
    const vector a = fresh(clear_random(SIGNED(64), 3)), b = present(clear_partners(a.values), CARRYING);
    vector out = blank(), second = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++)
        if (operation != TFHEX_DIVIDE && operation != TFHEX_REMAINDER)
            check_apply(&out, operation, a, tree ? b : fresh(b.values));
    check_cast(&out, a, UNSIGNED(tree ? 64 : 16));
    check_divide(&out, &second, out, fresh(clear_random(out.values.type, 1)));
    check_transfers(UNSIGNED(tree ? 256 : 64), tree ? 1 : 150);
}

/* Minutes on a GPU, nearly all of them in the widest divisions. */
static void check_each_width(void) {
    for (uint32_t bits = 8; bits <= 256; bits *= 2)
        for (tfhex_encoding encoding = TFHEX_UNSIGNED; encoding <= TFHEX_SIGNED; encoding++) {
            const vector a = present(clear_random((tfhex_type){encoding, bits}, bits < 128 ? 16 : 4), LOOKED_UP);
            const vector b = present(clear_partners(a.values), LOOKED_UP);
            vector out = blank(), second = blank();
            for (tfhex_operation operation = 0; operation < OPERATIONS; operation++)
                if (operation != TFHEX_DIVIDE && operation != TFHEX_REMAINDER)
                    check_apply(&out, operation, a, b);
            check_divide(&out, &second, a, b);
            check_overflowing(&out, &second, TFHEX_ADD, a, b);
            check_select(&out, second, a, b);
            check_overflowing(&out, &second, TFHEX_SUBTRACT, a, b);
            check_cast(&out, a, SIGNED(96));
            check_sum(&out, a);
        }
}

static void check_engine(bool tree) {
    if (!engine->exact) /* which is slow, and shares all but its products with the others */
        check_bytes(tree);
    check_dedicated_key();
    if (!engine->exact)
        check_fees(tree ? SIGNED(engine->fused ? 64 : 8) : UNSIGNED(engine->fused ? 64 : 8), engine->fused ? 20 : 1);
    if (engine->fused && getenv("TFHEX_TEST_LARGE"))
        check_each_width();
    if (engine->fused)
        check_wide(tree);
    else
        check_transfers(UNSIGNED(tree ? 16 : 8), 2);
}

void real_bootstraps(void **state) { for_each_context(check_engine); }
