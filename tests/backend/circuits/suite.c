/* The two suites of circuits: many cases on the oracle, and fewer with real keys on each engine. */
#include "circuits.h"

#define ON_ORACLE(name) cmocka_unit_test_teardown(name, end_circuits_and_party),
#define ON_ENGINE(name) cmocka_unit_test_teardown(name, end_circuits),

int circuits_oracle_suite(void) {
    const struct CMUnitTest cases[] = {ORACLE_CASES(ON_ORACLE)};
    seed_test_data(setting("TFHEX_TEST_SEED", 1));
    return cmocka_run_group_tests_name("circuits on the oracle", cases, NULL, NULL);
}

static void random_circuits(void **state) {
    for (int i = 0; i < (at_full_size() ? 8 : 1); i++)
        check_random_circuit(at_full_size() ? 300 : 30, at_full_size() ? 16 : 2);
}

/* AES and SHA-256 take a thousand levels, so only where a level is quick. */
static void public_circuits(void **state) {
    const bool all = engine->gpu ? engine->fused : at_full_size() && !engine->exact;
    check_public_circuits(all ? SIZE_MAX : at_full_size() ? 5000 : 300, all ? 2 : 1, FEW);
    if (all)
        check_public_circuits(20000, 2, MANY);
}

static int run_with(const char *set) {
    const struct CMUnitTest cases[] = {ENGINE_CASES(ON_ENGINE) ON_ENGINE(random_circuits) ON_ENGINE(public_circuits)};
    if (!engine_takes(set))
        return 0;
    us = party_new(set);
    const int failures = cmocka_run_group_tests_name(set, cases, NULL, NULL);
    party_free(&us);
    return failures;
}

int circuits_suite(void) {
    if (!engine->gpu)
        return run_with("insecure-test");
    return run_with("4bit-group4") + (engine->fused ? run_with("4bit") + run_with("2bit") : 0);
}
