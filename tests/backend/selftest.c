/* tfhex_selftest, as a caller meets it. */
#include "backend/faults/faults.h"

static void a_sound_engine_passes(void **state) { OK(tfhex_selftest(engine->device, engine->options)); }

static void bad_arguments_are_refused(void **state) {
    REFUSED(ARGUMENT, "`device` is null", tfhex_selftest(NULL, ""));
    REFUSED(ARGUMENT, "no device", tfhex_selftest("tpu", NULL));
    REFUSED(ARGUMENT, "no engine", tfhex_selftest("cpu", "engine=steam"));
    REFUSED(UNSUPPORTED, "does not run on", tfhex_selftest("cpu", "engine=fused"));
}

/* It keeps nothing, so a second try would show nothing more. */
static void test_once(void) {
    if (engine->gpu)
        forgive_next_step(); /* a large transfer does without its own queue */
    step_begin(NULL);
    (void)step_again(tfhex_selftest(engine->device, engine->options), NULL, __FILE__, __LINE__);
}

static void it_survives_each_failure(void **state) {
    fail_some_allocations("the self-test", test_once, engine->gpu ? 2 : 6);
}

int selftest_suite(void) {
    const struct CMUnitTest tests[] = {TEST(a_sound_engine_passes), TEST(bad_arguments_are_refused),
                                       cmocka_unit_test_teardown(it_survives_each_failure, ledger_close)};
    return cmocka_run_group_tests_name("selftest", tests, NULL, NULL);
}
