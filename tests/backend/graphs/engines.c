/* Real bootstraps. The fused kernels take wide values in real sets; other engines take small ones. */
#include "graphs.h"

static void check_random(extent most, size_t instances, uint64_t number) {
    seed_test_data(setting("TFHEX_TEST_SEED", 1) << 32 | number);
    describe("graph %u", (unsigned)number);
    sample *s = random_sample(most, instances);
    save_and_load(s);
    check_sample(s, instances);
    end_test(NULL);
}

static void check_fused(void) {
    for (size_t number = 0; number < 6; number++)
        check_random((extent){STEPS, 8, 4}, number % 2 ? 20 : 1, number);
    describe("the ledger");
    check_sample(ledger_sample(UNSIGNED(64), 1), 1);
    check_sample(ledger_sample(SIGNED(64), 9), 9);
}

void graphs_with_real_bootstraps(void **state) {
    static const char *const real[] = {"4bit", "4bit-turbo", NULL}, *const insecure[] = {"insecure-test", NULL};
    for (const char *const *set = engine->gpu ? real : insecure; *set; set++) {
        end_party(NULL);
        if (!engine_takes(*set))
            continue;
        us = party_new(*set);
        check_random((extent){STEPS, 2, 2}, 2, 100);
        if (engine->fused)
            check_fused();
        else if (!engine->exact) /* which is slow, and shares all but its products with the others */
            check_sample(ledger_sample(UNSIGNED(8), 1), 1);
    }
}
