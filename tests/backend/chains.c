/*
 * Chains of lookups with random tables, widths and streams, under a fresh key. Every table is a permutation, so one
 * wrong lookup spoils all that follow it, and decrypting the end of a chain checks the whole.
 *
 * TFHEX_TEST_LOOKUPS is their number, TFHEX_TEST_SET the set, and TFHEX_TEST_SEED chooses the tables and the order.
 * TFHEX_TEST_ROWS gives all chains one width.
 */
#include "support.h"

enum { CHAINS = 8, STREAMS = 4, TABLES = 64, MEAN_LENGTH = 40, WIDEST = 8448 };

typedef struct chain_state {
    tfhex_batch *batch;
    uint64_t *values;
    size_t rows, length, left; /* of the chain, and its lookups still to be queued */
} chain_state;

typedef struct permutation {
    const uint64_t *entries;
    const tfhex_table *table;
} permutation;

static permutation random_permutation(void) {
    uint64_t *entries = scratch(us.space, sizeof *entries);
    for (size_t i = 0; i < us.space; i++) {
        const size_t place = random_below(i + 1);
        entries[i] = entries[place];
        entries[place] = i;
    }
    return (permutation){entries, table_of(entries, us.space)};
}

static void begin_chain(chain_state *chain, size_t widest) {
    chain->rows = getenv("TFHEX_TEST_ROWS") ? widest : random_width(widest);
    chain->length = chain->left = 1 + random_below((size_t)2 * MEAN_LENGTH);
    for (size_t i = 0; i < chain->rows; i++)
        chain->values[i] = random_below(us.space);
    tfhex_ciphertext *fresh = NULL;
    OK(tfhex_lwe_encrypt(&fresh, us.secret, chain->values, chain->rows, us.space - 1));
    OK(tfhex_batch_assign(us.stream, chain->batch, fresh));
    tfhex_ciphertext_free(fresh);
}

/* One table for all rows, or one for each. */
static void extend_chain(chain_state *chain, tfhex_stream *stream, const permutation *pool,
                         const tfhex_table **tables) {
    const size_t count = random_below(2) ? chain->rows : 1;
    const permutation *chosen = NULL;
    for (size_t i = 0; i < chain->rows; i++) {
        if (i < count) {
            chosen = &pool[random_below(TABLES)];
            tables[i] = chosen->table;
        }
        chain->values[i] = chosen->entries[chain->values[i]];
    }
    OK(tfhex_lookup_each(stream, chain->batch, chain->batch, tables, count));
    chain->left--;
}

static void no_lookup_is_wrong(void **state) {
    const size_t wanted = setting("TFHEX_TEST_LOOKUPS", engine->gpu ? 20000 : 1000);
    const size_t widest = setting("TFHEX_TEST_ROWS", wanted / 400 < WIDEST ? wanted / 400 + 1 : WIDEST);
    const char *set = getenv("TFHEX_TEST_SET");
    us.params = params_from(set ? set : SMALL_SET(1, 5, 1, 2048, 23, 1));
    OK(tfhex_secret_generate(&us.secret, us.params));
    OK(tfhex_evalkey_generate(&us.key, us.secret));
    party_open(&us, engine->device, engine->options);
    seed_test_data(setting("TFHEX_TEST_SEED", 1));

    permutation pool[TABLES];
    tfhex_stream *streams[STREAMS];
    chain_state running[CHAINS];
    const tfhex_table **tables = (const tfhex_table **)scratch(widest, sizeof(void *));
    for (size_t i = 0; i < TABLES; i++)
        pool[i] = random_permutation();
    for (size_t i = 0; i < STREAMS; i++)
        OK(tfhex_stream_new(&streams[i], us.context));
    for (size_t i = 0; i < CHAINS; i++)
        running[i] = (chain_state){.batch = empty(), .values = scratch(widest, sizeof(uint64_t))};

    size_t begun = 0, checked = 0, calls = 0, chains = 0;
    while (begun < wanted || checked < begun) {
        chain_state *chain = &running[random_below(CHAINS)];
        if (chain->left > 0) {
            extend_chain(chain, streams[random_below(STREAMS)], pool, tables);
            calls++;
        } else if (chain->length > 0) {
            HOLDS(chain->batch, chain->values, chain->rows);
            checked += chain->rows * chain->length;
            chain->length = 0;
            chains++;
        } else if (begun < wanted) {
            begin_chain(chain, widest);
            begun += chain->rows * chain->length;
        }
    }
    print_message("%s, %s: %zu lookups in %zu calls and %zu chains of up to %zu rows, none wrong\n", engine->name,
                  tfhex_params_name(us.params), checked, calls, chains, widest);
    for (size_t i = 0; i < STREAMS; i++)
        tfhex_stream_free(streams[i]);
    party_free(&us);
}

int chains_suite(void) {
    const struct CMUnitTest tests[] = {TEST(no_lookup_is_wrong)};
    return cmocka_run_group_tests_name("chains", tests, NULL, NULL);
}
