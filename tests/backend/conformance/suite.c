/* Runs the one list of cases in cases.h on an engine, once for each shape of parameter set that it takes. */
#include "cases.h"

#define SMALL_NOISE                                                                                                    \
    "insecure = yes\nlwe_noise = tuniform 30\nglwe_noise = tuniform 10\nmessage_modulus = 4\ncarry_modulus = 4\n"

static const struct {
    const char *name, *set;
    bool fused;
    bool large; /* it is here for the GPU's kernels, and would take a CPU too long */
} shapes[] = {
    {"the shape of 4bit", "insecure-test", true, false},
    {"narrower digits, and the standard switch",
     SMALL_NOISE "lwe_dimension = 5\nglwe_dimension = 1\npolynomial_size = 2048\npbs_base_log = 21\npbs_level = 1\n"
                 "ks_base_log = 7\nks_level = 3\nmodulus_switch = standard",
     true, false},
    {"several masks and levels",
     SMALL_NOISE "lwe_dimension = 33\nglwe_dimension = 3\npolynomial_size = 512\npbs_base_log = 12\npbs_level = 2\n"
                 "ks_base_log = 3\nks_level = 7",
     false, false},
    {"gadgets of the full word, and a keyswitch too wide for int8",
     SMALL_NOISE "lwe_dimension = 6\nglwe_dimension = 1\npolynomial_size = 256\npbs_base_log = 16\npbs_level = 4\n"
                 "ks_base_log = 8\nks_level = 8",
     false, false},
    {"groups of 2, and the centred switch", SMALL_SET(2, 6, 1, 2048, 23, 1) "modulus_switch = centred", true, false},
    {"groups of 3, with several masks and levels",
     SMALL_NOISE "grouping = 3\nlwe_dimension = 9\nglwe_dimension = 2\npolynomial_size = 256\npbs_base_log = 12\n"
                 "pbs_level = 2\nks_base_log = 3\nks_level = 7",
     false, false},
    {"groups of 4, and a gadget of the full word", SMALL_SET(4, 8, 1, 256, 16, 4), false, false},
    {"one group of 5", SMALL_SET(5, 5, 1, 2048, 21, 1), true, false},
    {"groups of 3", SMALL_SET(3, 21, 1, 2048, 22, 1), true, true},
    {"the shape of 4bit-group4", SMALL_SET(4, 40, 1, 2048, 22, 1), true, true},
    {"the shape of 4bit-fast", SMALL_SET(5, 45, 1, 2048, 21, 1), true, true},
    {"the shape of 4bit-turbo", SMALL_SET(3, 45, 1, 2048, 21, 1) "narrow_grouping = 5\nks_key_bits = 32", true, true},
    {"a narrow key, and a keyswitch key of 32 bits",
     SMALL_SET(2, 6, 1, 256, 21, 1) "narrow_grouping = 3\nks_key_bits = 32", false, false},
    {"the shape of 2bit",
     SMALL_NOISE "lwe_dimension = 7\nglwe_dimension = 4\npolynomial_size = 512\npbs_base_log = 23\npbs_level = 1\n"
                 "ks_base_log = 5\nks_level = 3",
     true, true},
    {"the shape of 6bit", SMALL_SET(1, 5, 1, 8192, 15, 2), true, true},
    {"the shape of 6bit-group4", SMALL_SET(4, 20, 1, 8192, 14, 2), true, true},
    {"large polynomials in groups of 2", SMALL_SET(2, 6, 1, 8192, 14, 2), true, true},
    {"large polynomials in groups of 3, and the standard switch",
     SMALL_SET(3, 6, 1, 8192, 13, 2) "modulus_switch = standard", true, true},
    {"large polynomials in groups of 5", SMALL_SET(5, 10, 1, 8192, 14, 2), false, true},
    {"the shape of TFHE-rs's groups of 2", SMALL_SET(2, 6, 1, 4096, 21, 1), true, true},
    {"the shape of TFHE-rs's groups of 3", SMALL_SET(3, 9, 1, 2048, 14, 2), true, true},
};

int conformance_suite(void) {
#define ENTRY(name) TEST(name),
    const struct CMUnitTest cases[] = {CONFORMANCE_CASES(ENTRY)};
    int failures = 0;
    for (size_t i = 0; i < COUNT(shapes); i++) {
        if ((engine->fused && !shapes[i].fused) || (shapes[i].large && !at_full_size()) || !engine_takes(shapes[i].set))
            continue;
        print_message("%s: %s\n", engine->name, shapes[i].name);
        us = party_new(shapes[i].set);
        failures += cmocka_run_group_tests_name(shapes[i].name, cases, NULL, NULL);
        party_free(&us);
    }
    return failures;
}
