/* Objects come back as they were, at the promised sizes, and seeds are never reused. */
#include "files.h"

#include "client/secret.h"

#include <errno.h>
#include <sched.h>

static tfhex_ciphertext *fresh(const tfhex_secret *secret, size_t count) {
    tfhex_ciphertext *made = NULL;
    OK(tfhex_lwe_encrypt(&made, secret, scratch(count, sizeof(uint64_t)), count, 7));
    return keep_ciphertext(made);
}

static void expect_equal_rows(const tfhex_ciphertext *a, const tfhex_ciphertext *b) {
    assert_true(a->kind == b->kind && a->rows == b->rows);
    assert_memory_equal(tfhex_ciphertext_key_id(a), tfhex_ciphertext_key_id(b), TFHEX_KEY_ID_SIZE);
    assert_true(memcmp(a->words, b->words, tfhex_ciphertext_word_count(a) * sizeof *a->words) == 0);
    assert_memory_equal(a->bounds, b->bounds, a->rows * sizeof *a->bounds);
}

static void survives(tfhex_ciphertext *ciphertext) {
    const blob bytes = bytes_of(CIPHERTEXT(ciphertext));
    expect_equal_rows(keep_ciphertext(object_of(TFHEX_OBJECT_CIPHERTEXT, bytes).ciphertext), ciphertext);
    OK(try_reading(TFHEX_OBJECT_CIPHERTEXT, bytes, UINT64_MAX));
}

/* 128 rows fill a task of the expansion, and 64 a piece of a checksum. */
static void any_number_of_rows_survives(void **state) {
    static const size_t counts[] = {0, 1, 63, 64, 127, 128, 129, 1000};
    for (size_t i = 0; i < COUNT(counts); i++) {
        survives(fresh(us.secret, counts[i]));
        survives(download(upload(fresh(us.secret, counts[i]))));
    }
}

static void every_row_keeps_its_own_bounds(void **state) {
    const tfhex_bounds bounds[] = {{INT64_MIN, INT64_MAX, 16, 0, INFINITY},
                                   {-64, 64, 1ULL << 32, 0, 0x1p-1074},
                                   {-64, 64, 1ULL << 32, 0, 0x1p-1074},
                                   {-64, 64, 1ULL << 32, 0, 0},
                                   {-64, 64, 2, 0, 0},
                                   {-64, 64, 2, 128, 0},
                                   {-64, 63, 2, 128, 0},
                                   {-65, 63, 2, 128, 0}};
    tfhex_ciphertext *made = NULL;
    OK(tfx_ciphertext_new(&made, &us.secret->owner, TFHEX_GLWE, COUNT(bounds)));
    memcpy(made->bounds, bounds, sizeof bounds);
    survives(keep_ciphertext(made));
}

static void every_set_survives(void **state) {
    for (size_t i = 0; tfhex_params_builtin(i); i++) {
        tfhex_params *set = params_from(tfhex_params_builtin(i)), copy;
        char text[TFX_PARAMS_TEXT_SIZE];
        OK(tfx_params_print(text, set));
        OK(tfx_params_restore(&copy, text, strlen(text)));
        assert_memory_equal(&copy, set, sizeof copy);
        tfhex_params_free(set);
    }
}

/* But for its seed and bodies, the file is that of the same values encrypted in memory. */
static void values_encrypt_straight_to_a_sink(void **state) {
    enum { VALUES = 700 }; /* enough for several threads */
    const tfhex_type types[] = {{TFHEX_UNTYPED, 0}, {TFHEX_UNSIGNED, 2}, {TFHEX_WIRES, 3}};
    const uint64_t *values = random_values(VALUES, 3);
    uint64_t *back = scratch(VALUES, sizeof *back);
    for (size_t i = 0; i < 2 * COUNT(types); i++) {
        const tfhex_type type = types[i / 2];
        const size_t count = i % 2 * VALUES;
        tfhex_sink *sink = NULL;
        tfhex_ciphertext *whole = NULL;
        OK(tfhex_sink_to_memory(&sink));
        REFUSED(RANGE, "a value", tfhex_encrypt_to_sink(sink, us.secret, type, (uint64_t[]){8}, 1, 2));
        OK(tfhex_encrypt_to_sink(sink, us.secret, type, values, count, 2));
        OK(type.bits ? tfhex_integer_encrypt(&whole, us.secret, type, values, count)
                     : tfhex_lwe_encrypt(&whole, us.secret, values, count, 2));
        const blob bytes = {(uint8_t *)tfhex_sink_bytes(sink), tfhex_sink_size(sink)};
        tfhex_ciphertext *read = keep_ciphertext(object_of(TFHEX_OBJECT_CIPHERTEXT, bytes).ciphertext);
        OK((type.bits ? tfhex_integer_decrypt : tfhex_lwe_decrypt)(back, count, us.secret, read));
        assert_memory_equal(back, values, count * sizeof *values);
        if (count && !type.bits) {
            const double deviation = bounds_of(upload(read), 0).noise;
            assert_near(noise_variance(upload(read), values, count) / (deviation * deviation), 1, 0.3);
        }
        keep_ciphertext(whole)->masks = read->masks;
        memcpy(whole->words, read->words, tfhex_ciphertext_word_count(whole) * sizeof *whole->words);
        expect_same(bytes_of(CIPHERTEXT(whole)), bytes);
        tfhex_sink_free(sink);
    }
}

static void the_default_set_meets_its_sizes(void **state) {
    party full = {.params = params_from("4bit")};
    OK(tfhex_secret_generate(&full.secret, full.params));
    OK(tfhex_evalkey_generate(&full.key, full.secret));
    const blob bytes = bytes_of(EVALKEY(full.key));
    assert_in_range(bytes.size, 1, 31000000);
    const any copy = object_of(TFHEX_OBJECT_EVALKEY, bytes);
    const size_t words[] = {keyswitch_key_rows(full.params) * tfhex_params_row_words(full.params, TFHEX_LWE_SMALL),
                            bootstrap_key_ggsws(full.params) * tfhex_params_row_words(full.params, TFHEX_GGSW)};
    assert_true(memcmp(copy.key->keys[TFX_FOR_LOOKUP].words, full.key->keys[TFX_FOR_LOOKUP].words,
                       words[0] * sizeof(uint64_t)) == 0);
    assert_true(memcmp(copy.key->keys[TFX_FOR_BOOTSTRAP].words, full.key->keys[TFX_FOR_BOOTSTRAP].words,
                       words[1] * sizeof(uint64_t)) == 0);
    assert_in_range(bytes_of(CIPHERTEXT(fresh(full.secret, 16))).size, 1, 16 * 64 - 1);
    assert_in_range(bytes_of(CIPHERTEXT(fresh(full.secret, 1000))).size, 1, 1000 * 9);
    any_free(copy);
    party_free(&full);
}

/* The worst case: no row has the bounds of its neighbour. */
static void packed_results_of_the_default_set_are_small(void **state) {
    enum { ROWS = 2048 };
    tfx_owner owner = {.params = *us.params};
    tfhex_params *params = params_from("4bit");
    tfx_key_spec packing;
    OK(tfx_default_packing(&packing, params));
    tfhex_params_free(params);
    tfhex_ciphertext *list = NULL;
    OK(tfx_list_new(&list, &owner, TFHEX_PACKED, packing.list, ROWS));
    const size_t count = tfhex_ciphertext_word_count(keep_ciphertext(list));
    for (size_t i = 0; i < count; i++)
        list->words[i] = random_word() << (64 - packing.list.bits);
    for (size_t row = 0; row < ROWS; row++)
        list->bounds[row] = (tfhex_bounds){-(int64_t)(row % 16), 15, 16, 0, 1e-9 * (double)row};
    const blob bytes = bytes_of(CIPHERTEXT(list));
    print_message("%d packed results take up to %zu bytes\n", ROWS, bytes.size);
    assert_in_range(bytes.size, 1, 63999);
    survives(list);
}

static void objects_follow_each_other_in_a_stream(void **state) {
    const any sent[] = {SECRET(us.secret), EVALKEY(us.key), CIPHERTEXT(fresh(us.secret, 3))};
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    for (size_t i = 0; i < COUNT(sent); i++)
        OK(any_write(sink, sent[i]));
    blob rest = {(uint8_t *)tfhex_sink_bytes(sink), tfhex_sink_size(sink)};
    tfhex_source *source = NULL;
    tfhex_format format = TFHEX_FORMAT_TFHE_RS;
    any got = {0};
    OK(tfhex_source_from_callback(&source, trickle, &rest));
    for (size_t i = 0, left = rest.size; i < COUNT(sent); i++) {
        any other = {.type = sent[(i + 1) % COUNT(sent)].type};
        REFUSED(FOREIGN, "the input holds", any_read(&other, source));
        OK(tfhex_source_peek(&format, &got.type, source));
        assert_true(format == TFHEX_FORMAT_TFHEX && got.type == sent[i].type);
        OK(any_read(&got, source));
        expect_same(bytes_of(got), bytes_of(sent[i]));
        left -= bytes_of(got).size;
        assert_int_equal(rest.size, left);
        any_free(got);
    }
    OK(tfhex_source_peek(&format, &got.type, source));
    assert_int_equal(got.type, TFHEX_OBJECT_NONE);
    tfhex_source_free(source);
    tfhex_sink_free(sink);
}

static int broken_read(void *user, void *buffer, size_t size, size_t *count) { return ECONNRESET; }
static int broken_write(void *user, const void *bytes, size_t size) { return size > 1000 ? ENOSPC : 0; }

static void failing_callbacks_are_reported(void **state) {
    tfhex_source *source = NULL;
    tfhex_sink *sink = NULL;
    tfhex_evalkey *key = NULL;
    OK(tfhex_source_from_callback(&source, broken_read, NULL));
    REFUSED(FILE, strerror(ECONNRESET), tfhex_evalkey_read(&key, source));
    OK(tfhex_sink_to_callback(&sink, broken_write, NULL));
    REFUSED(FILE, strerror(ENOSPC), tfhex_evalkey_write(sink, us.key));
    REFUSED(FILE, "earlier write", tfhex_ciphertext_write(sink, fresh(us.secret, 1)));
    REFUSED(FILE, "earlier write", tfhex_sink_commit(sink));
    REFUSED(ARGUMENT, "source", tfhex_evalkey_read(&key, NULL));
    REFUSED(ARGUMENT, "sink", tfhex_evalkey_write(NULL, us.key));
    REFUSED(ARGUMENT, "secret", tfhex_secret_write(sink, NULL));
    tfhex_sink_free(sink);
    tfhex_source_free(source);
}

static party seeded(const tfhex_params *params, uint8_t last) {
    party made = {0};
    OK(tfhex_secret_from_seed(&made.secret, params, (uint8_t[32]){[31] = last}, 32));
    OK(tfhex_evalkey_generate(&made.key, made.secret));
    return made;
}

static bool differ(const tfx_masks *a, const tfx_masks *b) { return memcmp(&a->seed, &b->seed, sizeof a->seed) != 0; }

static void a_seed_fixes_keys_and_nothing_else(void **state) {
    tfhex_params noisier = *us.params;
    noisier.lwe_noise.bound_log++;
    party first = seeded(us.params, 1), other = seeded(us.params, 2), other_set = seeded(&noisier, 1);
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_true(sched_getaffinity(0, sizeof all, &all) == 0 && sched_setaffinity(0, sizeof one, &one) == 0);
    party again = seeded(us.params, 1);
    assert_true(sched_setaffinity(0, sizeof all, &all) == 0);
    expect_same(bytes_of(EVALKEY(first.key)), bytes_of(EVALKEY(again.key)));
    assert_memory_not_equal(first.secret->large, other.secret->large, 128 * sizeof(uint64_t));
    assert_memory_not_equal(first.secret->large, other_set.secret->large, 128 * sizeof(uint64_t));
    assert_true(differ(&first.key->keys[TFX_FOR_LOOKUP].masks, &first.key->keys[TFX_FOR_BOOTSTRAP].masks));
    assert_true(differ(&fresh(first.secret, 1)->masks, &fresh(again.secret, 1)->masks));

    /* Rows of a key that differ only in one plaintext share no mask. */
    tfx_masks masks[2];
    for (size_t i = 0; i < 2; i++) {
        const size_t width = tfhex_params_row_words(us.params, TFHEX_LWE_SMALL);
        uint64_t *words = scratch(2 * width, sizeof *words);
        words[2 * width - 1] = i;
        OK(tfx_encrypt_key_rows(first.secret, TFHEX_LWE_SMALL, words, 2, &masks[i]));
    }
    assert_true(differ(&masks[0], &masks[1]));

    tfhex_secret *none = NULL;
    REFUSED(ARGUMENT, "32", tfhex_secret_from_seed(&none, us.params, (const uint8_t *)"password", 8));
    party_free(&again);
    OK(tfhex_evalkey_generate(&again.key, us.secret));
    assert_true(differ(&again.key->keys[TFX_FOR_BOOTSTRAP].masks, &us.key->keys[TFX_FOR_BOOTSTRAP].masks));
    party *const parties[] = {&first, &other, &other_set, &again};
    for (size_t i = 0; i < COUNT(parties); i++)
        party_free(parties[i]);
}

static void a_sum_on_the_host_is_that_of_a_device(void **state) {
    const tfhex_ciphertext *a = fresh(us.secret, 5), *b = download(encrypt(TFHEX_LWE, random_values(5, 4), 5, 3));
    tfhex_ciphertext *sum = NULL, *other = NULL;
    tfhex_batch *out = empty();
    OK(tfhex_add(us.stream, out, upload(a), upload(b)));
    OK(tfhex_ciphertext_add(&sum, a, b));
    expect_equal_rows(keep_ciphertext(sum), download(out));
    survives(sum);
    REFUSED(ARGUMENT, "5 and 4 rows", tfhex_ciphertext_add(&sum, a, fresh(us.secret, 4)));
    OK(tfhex_encrypt(&other, us.secret, TFHEX_LWE, 4, random_values(5, 4), 5, 3));
    REFUSED(RANGE, "message spaces", tfhex_ciphertext_add(&sum, a, keep_ciphertext(other)));
    REFUSED(ARGUMENT, "TFHEX_LWE_SMALL",
            tfhex_ciphertext_add(&sum, a, download(encrypt(TFHEX_LWE_SMALL, random_values(5, 4), 5, 3))));
}

int object_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(any_number_of_rows_survives),
        TEST(every_row_keeps_its_own_bounds),
        TEST(every_set_survives),
        TEST(values_encrypt_straight_to_a_sink),
        TEST(the_default_set_meets_its_sizes),
        TEST(packed_results_of_the_default_set_are_small),
        TEST(objects_follow_each_other_in_a_stream),
        TEST(failing_callbacks_are_reported),
        TEST(a_seed_fixes_keys_and_nothing_else),
        TEST(a_sum_on_the_host_is_that_of_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
