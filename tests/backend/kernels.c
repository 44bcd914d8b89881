/* Each shape at widths that between them take each of its kernels, alone and from several streams at once. */
#include "support.h"

static const uint64_t next[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0};

static void check_each(const char *set, const size_t *widths, size_t count) {
    if (!engine_takes(set))
        skip();
    us = party_new(set);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *values = random_values(widths[i], 16);
        tfhex_batch *x = encrypt(TFHEX_LWE, values, widths[i], 15);
        OK(tfhex_lookup(us.stream, x, x, table_of(next, 16)));
        HOLDS(x, applied(next, values, widths[i]), widths[i]);
    }
    party_free(&us);
}

/* Each width leaves part of a block or of a tile of bundles idle. */
static void check_widths(const char *set, size_t widest) {
    static const size_t widths[] = {1, 17, 35, 67, 201, 403, 531};
    size_t count = 0;
    while (count < COUNT(widths) && widths[count] <= widest)
        count++;
    check_each(set, widths, count);
}

/* Each shape is a test of its own, so that one that this GPU leaves to cuFFT is skipped alone. */
static void classic_2048(void **state) { check_widths(SMALL_SET(1, 5, 1, 2048, 23, 1), 531); }
static void classic_512(void **state) { check_widths(SMALL_SET(1, 4, 4, 512, 23, 1), 531); }
static void classic_8192(void **state) { check_widths(SMALL_SET(1, 4, 1, 8192, 15, 2), 17); }
static void multi_bit_2048_in_fives(void **state) { check_widths(SMALL_SET(5, 25, 1, 2048, 21, 1), 67); }
static void multi_bit_2048_in_fours(void **state) { check_widths(SMALL_SET(4, 16, 1, 2048, 22, 1), 17); }
static void multi_bit_2048_two_levels(void **state) { check_widths(SMALL_SET(3, 12, 1, 2048, 14, 2), 35); }
static void multi_bit_4096(void **state) { check_widths(SMALL_SET(2, 8, 1, 4096, 21, 1), 35); }
static void multi_bit_8192(void **state) { check_widths(SMALL_SET(4, 16, 1, 8192, 14, 2), 17); }

/* On an H100 these take two, three, four and six rows to a block. */
static void horner(void **state) { check_each(SMALL_HORNER_SET, (size_t[]){261, 391, 525, 787}, 4); }

/* Its steps go round the ring of bundles several times, in rounds of every kind. */
static void the_ring_is_used_again(void **state) { check_widths(SMALL_SET(2, 78, 1, 2048, 22, 1), 201); }

/* Together they want many times the GPU's multiprocessors, and each needs all its blocks to run at once. */
static void streams_compete_for_multiprocessors(void **state) {
    enum { STREAMS = 24, ROUNDS = 17 };
    us = party_new(SMALL_SET(4, 96, 1, 2048, 22, 1));
    const tfhex_table *table = table_of(next, 16);
    const uint64_t *values = random_values((size_t)3 * STREAMS, 16);
    tfhex_stream *streams[STREAMS];
    tfhex_batch *batches[STREAMS];
    for (size_t i = 0; i < STREAMS; i++) {
        OK(tfhex_stream_new(&streams[i], us.context));
        batches[i] = encrypt(TFHEX_LWE, values, i % 2 ? i : 3 * i + 1, 15);
    }
    for (size_t call = 0; call < (size_t)ROUNDS * STREAMS; call++)
        OK(tfhex_lookup(streams[call % STREAMS], batches[call % STREAMS], batches[call % STREAMS], table));
    for (size_t i = 0; i < STREAMS; i++) {
        tfhex_stream_free(streams[i]);
        const size_t rows = tfhex_batch_rows(batches[i]);
        HOLDS(batches[i], applied(next, values, rows), rows); /* 17 is 1 modulo 16 */
    }
    party_free(&us);
}

int kernels_suite(void) {
    const struct CMUnitTest tests[] = {TEST(classic_2048),
                                       TEST(classic_512),
                                       TEST(classic_8192),
                                       TEST(multi_bit_2048_in_fives),
                                       TEST(multi_bit_2048_in_fours),
                                       TEST(multi_bit_2048_two_levels),
                                       TEST(multi_bit_4096),
                                       TEST(multi_bit_8192),
                                       TEST(horner),
                                       TEST(the_ring_is_used_again),
                                       TEST(streams_compete_for_multiprocessors)};
    return cmocka_run_group_tests_name("kernels", tests, NULL, NULL);
}
