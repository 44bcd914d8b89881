/*
 * tfhex-tests SUITE [ENGINE [PATTERN]]
 *
 * Runs one suite, on one engine if it takes one, and only the tests that match PATTERN if that is given.
 * `tfhex-tests --list` prints every suite with each engine that it takes. Exit status 77 means skipped. A PATTERN
 * that matches no test is an error, so that a script which names a renamed test cannot go on passing.
 */
#include "support.h"

#include <fnmatch.h>
#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static const test_engine engines[] = {
    {.name = "cpu", .device = "cpu", .options = "engine=cpu"},
    {.name = "cpu-avx2", .device = "cpu", .options = "engine=cpu kernels=avx2", .narrow = true},
    {.name = "cpu-portable", .device = "cpu", .options = "engine=cpu kernels=portable", .narrow = true},
    {.name = "exact-cpu", .device = "cpu", .options = "engine=exact", .exact = true},
    {.name = "fused", .device = "cuda", .options = "engine=fused", .gpu = true, .fused = true},
    {.name = "fused-portable",
     .device = "cuda",
     .options = "engine=fused kernels=portable",
     .gpu = true,
     .fused = true},
    {.name = "cufft", .device = "cuda", .options = "engine=cufft", .gpu = true},
    {.name = "exact-gpu", .device = "cuda", .options = "engine=exact", .gpu = true, .exact = true},
    {.name = "cpu-list", .device = "cpu,cpu,cpu", .options = "engine=exact threads=1", .exact = true, .list = true},
    {.name = "gpu-list",
     .device = "cuda:0,cuda:0",
     .options = "engine=fused",
     .gpu = true,
     .fused = true,
     .list = true},
};

#ifndef TFHEX_HAS_CUDA
int fused_step_suite(void) { return skipped("built without CUDA"); }
int horner_step_suite(void) { return skipped("built without CUDA"); }
int gpu_suite(void) { return skipped("built without CUDA"); }
#endif

#ifndef TFHEX_HAS_TFHE_RS
int tfhe_rs_suite(void) { return skipped("built without TFHEX_TFHE_RS"); }
#endif

/*
 * The engines that a suite takes. ONE_A_DEVICE is cpu and cufft. ALL_ISAS is every engine, and the CPU's narrower
 * instruction sets too. AND_LISTS adds the lists of devices.
 */
enum { NO_ENGINE, GPU_ENGINES, ONE_A_DEVICE, ALL_ENGINES, ALL_ISAS };
enum { AND_LISTS = 8 };

static const struct suite {
    const char *name;
    int (*run)(void);
    int need;
} suites[] = {
    {"math", math_suite, NO_ENGINE},
    {"isas", isas_suite, NO_ENGINE},
    {"params", params_suite, NO_ENGINE},
    {"search", search_suite, NO_ENGINE},
    {"guarantee", guarantee_suite, NO_ENGINE},
    {"names", names_suite, NO_ENGINE},
    {"differences", differences_suite, NO_ENGINE},
    {"client", client_suite, NO_ENGINE},
    {"files", files_suite, NO_ENGINE},
    {"contexts", contexts_suite, NO_ENGINE},
    {"counts", counts_suite, NO_ENGINE},
    {"narrow", narrow_suite, NO_ENGINE},
    {"rounded", rounded_suite, ALL_ENGINES},
    {"select", select_suite, NO_ENGINE},
    {"queues", queues_suite, NO_ENGINE},
    {"fused-step", fused_step_suite, NO_ENGINE},
    {"horner-step", horner_step_suite, NO_ENGINE},
    {"conformance", conformance_suite, ALL_ISAS | AND_LISTS},
    {"host-faults", host_faults_suite, NO_ENGINE},
    {"faults", faults_suite, ALL_ENGINES | AND_LISTS},
    {"vectors", vectors_suite, ALL_ENGINES},
    {"tfhe-rs", tfhe_rs_suite, ALL_ENGINES},
    {"pitfalls", pitfalls_suite, ALL_ENGINES},
    {"sets", sets_suite, ALL_ENGINES},
    {"noise", noise_suite, ALL_ISAS},
    {"programs", programs_suite, ALL_ENGINES | AND_LISTS},
    {"chains", chains_suite, ALL_ENGINES},
    {"circuits-oracle", circuits_oracle_suite, NO_ENGINE},
    {"circuits", circuits_suite, ALL_ENGINES | AND_LISTS},
    {"selftest", selftest_suite, ALL_ISAS | AND_LISTS},
    {"integers-oracle", integers_oracle_suite, NO_ENGINE},
    {"integers", integers_suite, ALL_ENGINES},
    {"graphs-oracle", graphs_oracle_suite, NO_ENGINE},
    {"graphs", graphs_suite, ALL_ENGINES | AND_LISTS},
    {"compiling-oracle", compiling_suite, NO_ENGINE},
    {"devices", devices_suite, ALL_ENGINES},
    {"reproducible", reproducible_suite, ALL_ISAS | AND_LISTS},
    {"lists", lists_suite, ONE_A_DEVICE},
    {"kernels", kernels_suite, GPU_ENGINES},
    {"gpu", gpu_suite, GPU_ENGINES},
};

static bool takes(const struct suite *suite, const test_engine *candidate) {
    const int need = suite->need & ~AND_LISTS;
    if (candidate->list)
        return suite->need & AND_LISTS;
    if (need == ALL_ISAS || candidate->narrow)
        return need == ALL_ISAS;
    return need == ALL_ENGINES || (need == GPU_ENGINES && candidate->gpu) ||
           (need == ONE_A_DEVICE && !candidate->fused && !candidate->exact);
}

static void list(void) {
    for (const struct suite *suite = suites; suite < suites + COUNT(suites); suite++) {
        if (suite->need == NO_ENGINE)
            printf("%s\n", suite->name);
        for (size_t i = 0; i < COUNT(engines); i++)
            if (takes(suite, &engines[i]))
                printf("%s %s\n", suite->name, engines[i].name);
    }
}

/* Only the absence of a GPU or of instructions skips. Any other failure to open is left for the suite to report. */
static bool hardware_is_missing(void) {
    return (engine->gpu || engine->narrow) &&
           open_status("insecure-test", engine->device, engine->gpu ? "" : engine->options) == TFHEX_ERROR_UNAVAILABLE;
}

static const char *pattern = "*";
static size_t tests_matched;

/* The linker sends every group of tests through here, since CMocka does not say how many its filter let through. */
typedef int group_runner(const char *, const struct CMUnitTest *, size_t, CMFixtureFunction, CMFixtureFunction);
group_runner __real__cmocka_run_group_tests, __wrap__cmocka_run_group_tests;

int __wrap__cmocka_run_group_tests(const char *group, const struct CMUnitTest *const tests, const size_t count,
                                   CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    for (size_t i = 0; i < count; i++)
        tests_matched += fnmatch(pattern, tests[i].name, 0) == 0;
    return __real__cmocka_run_group_tests(group, tests, count, set_up, tear_down);
}

static int run(const struct suite *suite) {
    const int failures = hardware_is_missing() ? skipped(tfhex_last_error()) : suite->run();
    end_test(NULL);
    if (failures == 0 && tests_matched == 0) {
        (void)fprintf(stderr, "%s has no test on %s that matches %s\n", suite->name, engine->name, pattern);
        return EXIT_USAGE;
    }
    return failures == SKIPPED ? EXIT_SKIPPED : failures != 0;
}

int main(int argc, char **argv) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        list();
        return 0;
    }
    for (size_t i = 0; i < COUNT(engines); i++)
        if (strcmp(argc > 2 ? argv[2] : "cpu", engines[i].name) == 0)
            engine = &engines[i];
    if (argc > 3)
        cmocka_set_test_filter(pattern = argv[3]);
    for (const struct suite *suite = suites; argc > 1 && engine && suite < suites + COUNT(suites); suite++)
        if (strcmp(argv[1], suite->name) == 0 && (suite->need == NO_ENGINE || takes(suite, engine)))
            return run(suite);
    (void)fputs("Usage: tfhex-tests SUITE [ENGINE [PATTERN]], as listed by tfhex-tests --list\n", stderr);
    return EXIT_USAGE;
}
