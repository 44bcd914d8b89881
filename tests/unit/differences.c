/* The results that differ from those of TFHE-rs 1.7, as docs/tfhe-rs.md lists them. Programs rely on tfhex's. */
#include "support.h"

typedef struct difference {
    tfhex_operation operation;
    tfhex_type type;
    int64_t a, b, result;
} difference;

static tfhex_batch *encrypted(tfhex_type type, int64_t value) {
    tfhex_ciphertext *made = NULL;
    OK(tfhex_integer_encrypt(&made, us.secret, type, &(uint64_t){(uint64_t)value}, 1));
    return upload(keep_ciphertext(made));
}

static int64_t decrypted(const tfhex_batch *batch) {
    uint64_t word = 0;
    OK(tfhex_integer_decrypt(&word, 1, us.secret, download(batch)));
    return (int64_t)word;
}

/* Each holds for an encrypted b and for a clear one. */
static void shifts_wrap_and_division_by_zero_sets_every_bit(void **state) {
    static const difference cases[] = {
        {TFHEX_SHIFT_LEFT, {TFHEX_UNSIGNED, 8}, 5, 9, 10},     /* TFHE-rs: 0 */
        {TFHEX_SHIFT_RIGHT, {TFHEX_UNSIGNED, 8}, 200, 8, 200}, /* 0 */
        {TFHEX_SHIFT_RIGHT, {TFHEX_SIGNED, 8}, 100, 9, 50},    /* 0 */
        {TFHEX_SHIFT_RIGHT, {TFHEX_SIGNED, 8}, -100, 9, -50},  /* -1 */
        {TFHEX_ROTATE_LEFT, {TFHEX_UNSIGNED, 6}, 1, 8, 4},     /* 1 if b is encrypted: it reads 3 bits of that */
        {TFHEX_ROTATE_RIGHT, {TFHEX_UNSIGNED, 6}, 1, 8, 16},   /* likewise */
        {TFHEX_DIVIDE, {TFHEX_SIGNED, 8}, -7, 0, -1},          /* 1, or a panic if b is clear */
        {TFHEX_DIVIDE, {TFHEX_UNSIGNED, 8}, 7, 0, 255},        /* the same, or a panic if b is clear */
        {TFHEX_REMAINDER, {TFHEX_SIGNED, 8}, -7, 0, -7},       /* the same, or a panic if b is clear */
    };
    for (const difference *next = cases; next < cases + COUNT(cases); next++) {
        tfhex_batch *a = encrypted(next->type, next->a), *out = empty();
        OK(tfhex_integer_apply(us.stream, out, next->operation, a, encrypted(next->type, next->b)));
        assert_int_equal(decrypted(out), next->result);
        OK(tfhex_integer_apply_plain(us.stream, out, next->operation, a, &(uint64_t){(uint64_t)next->b}, 1));
        assert_int_equal(decrypted(out), next->result);
    }
}

/* TFHE-rs has no such cast. Its users write `a.ne(0)`. */
static void a_cast_to_a_truth_value_keeps_the_low_bit(void **state) {
    tfhex_batch *x = encrypted((tfhex_type){TFHEX_UNSIGNED, 8}, 2);
    OK(tfhex_integer_cast(us.stream, x, x, (tfhex_type){TFHEX_WIRES, 1}));
    assert_int_equal(decrypted(x), 0);
}

/* TFHE-rs drops the high bits of a value that it encrypts. */
static void values_beyond_the_type_are_not_encrypted(void **state) {
    const tfhex_type u2 = {TFHEX_UNSIGNED, 2};
    tfhex_ciphertext *made = NULL;
    REFUSED(RANGE, "", tfhex_integer_encrypt(&made, us.secret, u2, &(uint64_t){7}, 1));
}

int differences_suite(void) {
    const struct CMUnitTest tests[] = {TEST(shifts_wrap_and_division_by_zero_sets_every_bit),
                                       TEST(a_cast_to_a_truth_value_keeps_the_low_bit),
                                       TEST(values_beyond_the_type_are_not_encrypted)};
    us = party_new(SMALL_SET(1, 4, 1, 256, 23, 1));
    const int failures = cmocka_run_group_tests_name("differences", tests, NULL, NULL);
    party_free(&us);
    return failures;
}
