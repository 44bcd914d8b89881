/* tfhex_selftest, as a caller meets it. */
#include "support.h"

static void a_sound_engine_passes(void **state) { OK(tfhex_selftest(engine->device, engine->options)); }

static void bad_arguments_are_refused(void **state) {
    REFUSED(ARGUMENT, "`device` is null", tfhex_selftest(NULL, ""));
    REFUSED(ARGUMENT, "no device", tfhex_selftest("tpu", NULL));
    REFUSED(ARGUMENT, "no engine", tfhex_selftest("cpu", "engine=steam"));
    REFUSED(UNSUPPORTED, "does not run on", tfhex_selftest("cpu", "engine=fused"));
}

int selftest_suite(void) {
    const struct CMUnitTest tests[] = {TEST(a_sound_engine_passes), TEST(bad_arguments_are_refused)};
    return cmocka_run_group_tests_name("selftest", tests, NULL, NULL);
}
