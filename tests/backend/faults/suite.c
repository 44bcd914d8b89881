/* The two suites that make allocations and devices fail: one for the host's calls, and one for each engine. */
#include "faults.h"

#define ENTRY(name) cmocka_unit_test_teardown(name, ledger_close),

const uint64_t successors[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0};

const char *small_set(bool multi_bit) {
    if (engine->gpu) /* with more steps than the ring of bundles has slots */
        return multi_bit ? SMALL_SET(2, 40, 1, 2048, 23, 1) : SMALL_SET(1, 6, 1, 2048, 23, 1);
    return multi_bit ? SMALL_SET(2, 4, 1, 256, 23, 1) : SMALL_SET(1, 4, 1, 256, 23, 1);
}

int host_faults_suite(void) {
    const struct CMUnitTest cases[] = {HOST_CASES(ENTRY)};
    us = party_new(small_set(false));
    const int failures = cmocka_run_group_tests_name("host-faults", cases, NULL, NULL);
    party_free(&us);
    return failures;
}

static void add_parts(void) {
    OK(tfhex_evalkey_extend(us.key, us.secret, TFHEX_PART_PACKING));
    OK(tfhex_evalkey_extend(us.key, us.secret, TFHEX_PART_CAST_LARGE));
    tfhex_stream_free(us.stream);
    tfhex_context_free(us.context);
    party_open(&us, engine->device, engine->options);
}

int faults_suite(void) {
    const struct CMUnitTest each[] = {ENGINE_CASES(ENTRY)}, once[] = {ONCE_CASES(ENTRY)};
    us = party_new(small_set(true));
    int failures = cmocka_run_group_tests_name("multi-bit", each, NULL, NULL);
    party_free(&us);
    us = party_new(small_set(false));
    failures += cmocka_run_group_tests_name("classic", each, NULL, NULL);
    add_parts();
    failures += cmocka_run_group_tests_name("every part", once, NULL, NULL);
#ifdef TFHEX_HAS_CUDA
    const struct CMUnitTest cuda[] = {CUDA_CASES(ENTRY)};
    if (engine->gpu)
        failures += cmocka_run_group_tests_name("CUDA", cuda, NULL, NULL);
#endif
    party_free(&us);
    return failures;
}
