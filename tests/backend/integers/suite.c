/* The two suites of integers: many cases on the oracle, and fewer with real keys on each engine. */
#include "integers.h"

#include <malloc.h>

const char *const strategies[2] = {"carries=ripple", "carries=tree"};

int end_party(void **state) {
    end_test(state);
    party_free(&us);
    return 0;
}

void use_oracle(const char *set, const char *options) {
    end_party(NULL);
    us = oracle_miniature(set, options);
    describe("%s", options);
}

void the_reference_agrees_with_c(void **state) {
    const clear x = clear_random(SIGNED(32), 2000), y = clear_partners(x);
    for (size_t i = 0; i < x.count; i++) {
        const int64_t a = (int64_t)x.words[i], b = (int64_t)y.words[i];
        const uint64_t by = (uint64_t)b % 32, twice = (uint32_t)a * UINT64_C(0x100000001);
        const uint32_t bits = (uint32_t)a;
        uint32_t reversed = 0;
        for (unsigned bit = 0; bit < 32; bit++)
            reversed = 2 * reversed + (bits >> bit & 1);
        const int64_t wanted[OPERATIONS] = {a + b,
                                            a - b,
                                            a * b,
                                            b ? a / b : -1,
                                            b ? a % b : a,
                                            a < b ? a : b,
                                            a < b ? b : a,
                                            a & b,
                                            a | b,
                                            a ^ b,
                                            a == b,
                                            a != b,
                                            (a < b),
                                            a <= b,
                                            (a > b),
                                            a >= b,
                                            (int64_t)(twice << by),
                                            a >> by,
                                            (int64_t)(twice >> (32 - by)),
                                            (int64_t)(twice >> by),
                                            -a,
                                            ~a,
                                            a < 0 ? -a : a,
                                            __builtin_popcount(bits),
                                            __builtin_popcount(~bits),
                                            bits ? __builtin_clz(bits) : 32,
                                            bits ? __builtin_ctz(bits) : 32,
                                            ~bits ? __builtin_clz(~bits) : 32,
                                            ~bits ? __builtin_ctz(~bits) : 32,
                                            a > 0 ? 31 - __builtin_clz(bits) : -1,
                                            reversed,
                                            (uint32_t)b < 32 ? bits << b : 0,
                                            a >> ((uint32_t)b < 32 ? b : 31)};
        for (tfhex_operation operation = 0; operation < OPERATIONS; operation++)
            assert_int_equal(*clear_apply(operation, slice(x, i, 1), slice(y, i, 1)).words, (int32_t)wanted[operation]);
        assert_int_equal(*clear_overflow(TFHEX_ADD, slice(x, i, 1), slice(y, i, 1)).words, a + b != (int32_t)(a + b));
    }
}

/* Half a value too many is what a table that is out of line by half a box would see. */
void the_oracle_shows_a_misaligned_table(void **state) {
    enum { ROWS = 64 };
    use_oracle("4bit", "");
    const uint64_t *zeros = scratch(ROWS, sizeof *zeros);
    uint64_t *got = scratch(ROWS, sizeof *got), ones = 0;
    tfhex_batch *x = encrypt(TFHEX_LWE, zeros, ROWS, 1);
    const tfhex_bounds bounds = bounds_of(x, 0);
    const size_t width = tfhex_batch_row_words(x);
    uint64_t *words = words_of(x);
    for (size_t row = 1; row <= ROWS; row++)
        words[row * width - 1] += (UINT64_C(1) << 62) / us.space;
    OK(tfhex_batch_write(us.stream, x, words, ROWS * width, &bounds, 1));
    OK(tfhex_lookup(us.stream, x, x, table_of((uint64_t[]){0, 1}, 2)));
    OK(tfhex_lwe_decrypt(got, ROWS, us.secret, download(x)));
    for (size_t row = 0; row < ROWS; row++)
        ones += got[row];
    assert_in_range(ones, ROWS / 4, 3 * ROWS / 4);
}

/* A case has the same data, whichever others run. */
static int seed_case(void **state) {
    seed_test_data(setting("TFHEX_TEST_SEED", 1));
    return 0;
}

#define ENTRY(name) cmocka_unit_test_setup_teardown(name, seed_case, end_party),

int integers_oracle_suite(void) {
    const struct CMUnitTest cases[] = {ORACLE_CASES(ENTRY)};
    /* Otherwise half the time goes on mapping memory that was just given back. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    return cmocka_run_group_tests_name("integers on the oracle", cases, NULL, NULL);
}

int integers_suite(void) {
    const struct CMUnitTest cases[] = {ENTRY(real_bootstraps)};
    return cmocka_run_group_tests_name("integers", cases, NULL, NULL);
}
