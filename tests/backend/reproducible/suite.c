/* With reproducible=yes, an instance's bytes are the same in any batch, and are those that other machines have given.
 */
#include "reproducible.h"

#include "oracle.h"
#include "runtime/call.h"

#include <sodium.h>
#include <stdio.h>

#define SHORT_SET(grouping, k, size, base_log, modulus, rounding)                                                      \
    "insecure = yes\nlwe_dimension = 12\nlwe_noise = tuniform 45\nglwe_noise = tuniform 17\npbs_level = 1\n"           \
    "ks_base_log = 4\nks_level = 4\ngrouping = " #grouping "\nglwe_dimension = " #k "\npolynomial_size = " #size       \
    "\npbs_base_log = " #base_log "\nmessage_modulus = " #modulus "\ncarry_modulus = " #modulus "\n" rounding
#define CENTRED "modulus_switch = centred\n"

enum { LIKE_4BIT, LIKE_2BIT, GROUPS_OF_4, GROUPS_OF_3, FULL_4BIT, SETS };

static const char *const sets[SETS] = {
    [LIKE_4BIT] = SHORT_SET(1, 1, 2048, 23, 4, CENTRED),
    [LIKE_2BIT] = SHORT_SET(1, 4, 512, 23, 2, CENTRED),
    [GROUPS_OF_4] = SHORT_SET(4, 1, 2048, 22, 4, ""),
    [GROUPS_OF_3] = SHORT_SET(3, 1, 2048, 21, 4, CENTRED),
    [FULL_4BIT] = "4bit",
};

/*
 * The golden hashes, of the words and bounds of every result, for each engine and set. An engine's row holds for all
 * its devices, kernels and lists. Replicas compare such bytes, so a change that alters a hash splits them.
 */
static const struct {
    const char *engine;
    uint64_t hashes[SETS];
} golden[] = {
    {"exact", {0x498A0F8B261E255A, 0x2B97229CEEE13407, 0x34FF8C2C8726AE8F, 0xF6852E1B473F1DA8, 0xF5FDE60394C0F664}},
    {"fused", {0xC87FA2FACB95DD09, 0xA6CB45F1BD9C7EC2, 0x88397D776F595FE6, 0xD589873B35C7FE36, 0x72D0033CA3C6E3D5}},
};

static const char *reproducible_options(void) {
    enum { BYTES = 200 };
    char *options = scratch(BYTES, 1);
    (void)snprintf(options, BYTES, "%s reproducible=yes", engine->options);
    return options;
}

/* One operation, with its fixed instances and what each gave alone. */
typedef struct trial {
    const operation *what;
    tfhex_batch *fixed[MOST_OPERANDS], *operands[MOST_OPERANDS], *out;
    const tfhex_ciphertext *alone[INSTANCES];
    size_t *which, width;
} trial;

/* Fills the operands with `width` instances. Each `stride` gives an instance other neighbours. */
static void arrange(trial *t, size_t width, size_t first, size_t stride) {
    t->width = width;
    t->which = scratch(width, sizeof *t->which);
    for (size_t i = 0; i < width; i++)
        t->which[i] = (first + i * stride) % INSTANCES;
    for (size_t i = 0; i < MOST_OPERANDS && t->fixed[i]; i++) {
        const size_t each = tfhex_batch_rows(t->fixed[i]) / INSTANCES, rows = width * each;
        tfhex_term *terms = scratch(rows, sizeof *terms);
        for (size_t row = 0; row < rows; row++)
            terms[row] = (tfhex_term){row, 1, t->fixed[i], t->which[row / each] * each + row % each};
        t->operands[i] = t->operands[i] ? t->operands[i] : empty();
        OK(tfhex_linear(us.stream, t->operands[i], rows, terms, rows));
        OK(tfhex_batch_set_type(t->operands[i], tfhex_batch_type(t->fixed[i])));
    }
}

static tfhex_status run(trial *t, tfhex_stream *stream) {
    return t->what->run(stream, t->out, t->operands, t->which, t->width);
}

static void hash_result(crypto_generichash_state *hash, const tfhex_ciphertext *result) {
    crypto_generichash_update(hash, (const uint8_t *)result->words,
                              tfhex_ciphertext_word_count(result) * sizeof *result->words);
    crypto_generichash_update(hash, (const uint8_t *)result->bounds, result->rows * sizeof *result->bounds);
}

static void compute_alone(trial *t, crypto_generichash_state *hash) {
    t->out = empty();
    for (size_t instance = 0; instance < INSTANCES; instance++) {
        arrange(t, 1, instance, 0);
        OK(run(t, us.stream));
        if (t->what->check)
            t->what->check(t->out, instance);
        hash_result(hash, t->alone[instance] = download(t->out));
    }
}

static void expect_as_alone(const trial *t, const char *where) {
    tfhex_ciphertext *got = NULL;
    OK(tfhex_batch_download(us.stream, &got, t->out));
    const size_t rows = t->alone[0]->rows, words = tfhex_ciphertext_word_count(t->alone[0]);
    assert_int_equal(got->rows, t->width * rows);
    for (size_t i = 0; i < t->width; i++) {
        const tfhex_ciphertext *alone = t->alone[t->which[i]];
        const bool same_words = memcmp(got->words + i * words, alone->words, words * sizeof *got->words) == 0;
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bytes of the noise are what must agree
        if (!same_words || memcmp(got->bounds + i * rows, alone->bounds, rows * sizeof *got->bounds) != 0)
            fail_msg("%s: instance %zu, at %zu of %zu %s, has other %s than alone", t->what->name, t->which[i], i,
                     t->width, where, same_words ? "bounds" : "words");
    }
    tfhex_ciphertext_free(got);
}

/* Runs on a new stream into an empty batch, with a cap that leaves `room` unless that is 0. Says what it took. */
static tfhex_status run_afresh(size_t *taken, trial *t, size_t room) {
    tfhex_stream *stream = NULL;
    OK(tfhex_stream_new(&stream, us.context));
    t->out = empty();
    const size_t before = tfhex_context_memory(us.context);
    us.context->device->cap = room ? before + room : 0;
    const tfhex_status status = run(t, stream);
    us.context->device->cap = 0;
    *taken = tfhex_context_memory(us.context) - before;
    tfhex_stream_free(stream);
    return status;
}

/* The cap starts at the result and an eighth of the scratch space that the operation likes, and rises until it runs. */
static void compare_on_other_streams(trial *t) {
    size_t liked = 0, taken = 0;
    OK(run_afresh(&liked, t, 0));
    expect_as_alone(t, "on another stream");
    const size_t result = t->out->storage.bytes;
    size_t spare = (liked - result) / 8 + 1;
    tfhex_status status = TFHEX_OK;
    while ((status = run_afresh(&taken, t, result + spare)) == TFHEX_ERROR_MEMORY && spare < 8 * liked)
        spare *= 2;
    OK(status);
    if (t->what->costly && !engine->gpu) /* the cap did cut the batch into chunks */
        assert_true(taken < liked);
    expect_as_alone(t, "under a cap");
}

/*
 * A GPU's widths reach each of its kernels. Costly operations take only the narrow ones with a key of full size, or on
 * the CPU. There, every option leads to the engine `exact`, and the others leave their batches to it.
 */
static void compare_in_batches(trial *t, bool full_size) {
    static const size_t on_cpu[] = {2, 19, 0}, on_gpu[] = {2, 16, 67, 133, 300, 500, 600, 1700, 0};
    const size_t *widths = engine->gpu ? on_gpu : on_cpu, widest = !t->what->costly ? SIZE_MAX
                                                                   : !engine->gpu   ? 2
                                                                   : full_size      ? 133
                                                                                    : SIZE_MAX;
    if (t->what->costly && !engine->gpu && !engine->exact)
        return;
    for (size_t i = 0; widths[i] && widths[i] <= widest; i++) {
        arrange(t, widths[i], i + 1, 1 + i % (INSTANCES - 1));
        OK(run(t, us.stream));
        expect_as_alone(t, "in a batch");
    }
    arrange(t, !engine->gpu ? INSTANCES : t->what->costly ? 67 : 600, 0, 3);
    compare_on_other_streams(t);
}

static uint64_t golden_hash(size_t set) {
    for (size_t i = 0; i < COUNT(golden); i++)
        if (strcmp(golden[i].engine, tfhex_context_engine(us.context)) == 0)
            return golden[i].hashes[set];
    return 0;
}

static void check_set(size_t set) {
    static const uint8_t seed[32] = "the key of the golden hashes";
    us = (party){.params = params_from(sets[set])};
    OK(tfhex_secret_from_seed(&us.secret, us.params, seed, sizeof seed));
    OK(tfhex_evalkey_generate(&us.key, us.secret));
    party_open(&us, engine->device, reproducible_options());

    size_t count = 0;
    while (operations[count].name)
        count++;
    trial *trials = scratch(count, sizeof *trials);
    uint64_t hash[2];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    for (size_t i = 0; i < count; i++) {
        trials[i].what = &operations[i];
        operations[i].make(trials[i].fixed);
        compute_alone(&trials[i], &state);
    }
    crypto_generichash_final(&state, (uint8_t *)hash, sizeof hash);
    if (hash[0] != golden_hash(set)) /* it fails only at the end, so that one run shows all that is wrong */
        print_error("golden hash %zu of %s: got 0x%016llX\n", set, tfhex_context_engine(us.context),
                    (unsigned long long)hash[0]);
    for (size_t i = 0; i < count; i++)
        compare_in_batches(&trials[i], set == FULL_4BIT);
    assert_int_equal(hash[0], golden_hash(set));
}

static void with_the_shape_of_4bit(void **state) { check_set(LIKE_4BIT); }

static void with_the_shape_of_2bit(void **state) { check_set(LIKE_2BIT); }

static void with_groups_of_4(void **state) { check_set(GROUPS_OF_4); }

static void with_centred_groups_of_3(void **state) { check_set(GROUPS_OF_3); }

static void with_4bit_itself(void **state) {
    if (!at_full_size())
        skip();
    check_set(FULL_4BIT);
}

static void the_option_is_checked(void **state) {
    OK(open_status("insecure-test", engine->device, "reproducible=no"));
    REFUSED(ARGUMENT, "reproducible is yes or no", open_status("insecure-test", engine->device, "reproducible=1"));
    if (engine->gpu) {
        REFUSED(UNSUPPORTED, "whose bytes differ", open_status("insecure-test", "cuda,cpu", "reproducible=yes"));
        OK(open_status("insecure-test", "cuda,cpu", "reproducible=yes engine=exact"));
    }
}

/* Each value has a clear factor of its own, and so a graph of its own. Together they take the levels of the deepest. */
static void distinct_graphs_share_their_levels(void **state) {
    enum { VALUES = 300 };
    const tfhex_type u16 = {TFHEX_UNSIGNED, 16};
    us = oracle_miniature("4bit", "reproducible=yes");
    const uint64_t *values = random_values(VALUES, 1 << 16), *factors = random_values(VALUES, 1 << 16);
    tfhex_ciphertext *ciphertext = NULL;
    tfhex_batch *out = empty();
    oracle_counts alone = {0};
    for (size_t i = 0; i < VALUES; i++) {
        OK(tfhex_integer_encrypt(&ciphertext, us.secret, u16, &values[i], 1));
        OK(tfhex_integer_apply_plain(us.stream, out, TFHEX_MULTIPLY, upload(keep_ciphertext(ciphertext)), &factors[i],
                                     1));
        const oracle_counts counts = oracle_count(&us);
        alone.bootstraps += counts.bootstraps;
        alone.levels = larger(alone.levels, counts.levels);
    }
    OK(tfhex_integer_encrypt(&ciphertext, us.secret, u16, values, VALUES));
    OK(tfhex_integer_apply_plain(us.stream, out, TFHEX_MULTIPLY, upload(keep_ciphertext(ciphertext)), factors, VALUES));
    const oracle_counts together = oracle_count(&us);
    assert_int_equal(together.bootstraps, alone.bootstraps);
    assert_int_equal(together.levels, alone.levels);
    uint64_t products[VALUES];
    OK(tfhex_integer_decrypt(products, VALUES, us.secret, download(out)));
    for (size_t i = 0; i < VALUES; i++)
        assert_int_equal(products[i], values[i] * factors[i] % (1 << 16));
}

static int end_party(void **state) {
    end_test(state);
    party_free(&us);
    return 0;
}

#define PARTY_TEST(function) cmocka_unit_test_teardown(function, end_party)

int reproducible_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_option_is_checked),        PARTY_TEST(distinct_graphs_share_their_levels),
        PARTY_TEST(with_the_shape_of_4bit), PARTY_TEST(with_the_shape_of_2bit),
        PARTY_TEST(with_groups_of_4),       PARTY_TEST(with_centred_groups_of_3),
        PARTY_TEST(with_4bit_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
