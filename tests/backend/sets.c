/* Whole sets, the built-in ones at full size: every input of several tables, and the heaviest sum that each allows. */
#include "support.h"

#include "params/params.h"

enum { TABLES = 3 };

/* The sets that take a CPU seconds a lookup get a sample of their inputs there. */
static void check_set(const char *set, size_t most_on_cpu) {
    if (!engine_takes(set))
        skip();
    us = party_new(set);
    const size_t all = TABLES * us.space, rows = engine->gpu || all < most_on_cpu ? all : most_on_cpu;
    uint64_t *entries = random_values(all, us.space);
    for (uint64_t x = 0; x < us.space; x++) {
        entries[x] = x;
        entries[us.space + x] = (x * x + 3) % us.space;
    }
    const tfhex_table *made[TABLES], **tables = (const tfhex_table **)scratch(rows, sizeof(const tfhex_table *));
    for (size_t i = 0; i < TABLES; i++)
        made[i] = table_of(entries + i * us.space, us.space);
    uint64_t *values = scratch(rows, sizeof *values), *wanted = scratch(rows, sizeof *wanted);
    for (size_t row = 0; row < rows; row++) {
        const size_t entry = row * (all - 1) / (rows - 1);
        tables[row] = made[entry / us.space];
        values[row] = entry % us.space;
        wanted[row] = entries[entry];
    }
    tfhex_batch *x = encrypt(TFHEX_LWE, values, rows, us.space - 1);
    OK(tfhex_lookup_each(us.stream, x, x, tables, rows));
    HOLDS(x, wanted, rows);

    /* Row 0 holds the identity of 0, with a bootstrap's noise. */
    const tfhex_term heaviest[] = {{0, (int64_t)figure(us.params, "max_weight"), x, 0}, {0, 1, NULL, 0}};
    OK(tfhex_linear(us.stream, x, 1, heaviest, 2));
    OK(tfhex_batch_assume_range(x, 0, 1, 0, 1));
    OK(tfhex_lookup(us.stream, x, x, made[1]));
    HOLDS(x, &entries[us.space + 1], 1);
    party_free(&us);
}

static void set_4bit(void **state) { check_set("4bit", SIZE_MAX); }

static void set_4bit_gaussian(void **state) { check_set("4bit-gaussian", SIZE_MAX); }

static void set_2bit(void **state) { check_set("2bit", SIZE_MAX); }

static void set_6bit(void **state) { check_set("6bit", getenv("TFHEX_TEST_LARGE") ? SIZE_MAX : 4); }

static void set_8bit(void **state) {
    if (!getenv("TFHEX_TEST_LARGE")) {
        print_message("8bit needs up to 48 GB of memory; set TFHEX_TEST_LARGE=1 to run it\n");
        skip();
    }
    check_set("8bit", 16);
}

static void small_multi_bit_sets(void **state) {
    for (unsigned grouping = 2; grouping <= 5; grouping++)
        check_set(multi_bit_set(grouping, 6, 2048), SIZE_MAX);
}

static void check_large_set(const char *set, size_t most_on_cpu) {
    if (!at_full_size()) {
        print_message("%s has a large key; set TFHEX_TEST_LARGE=1 to run it on the CPU\n", set);
        skip();
    }
    check_set(set, most_on_cpu);
}

static void set_2bit_group4(void **state) { check_large_set("2bit-group4", SIZE_MAX); }

static void set_4bit_group4(void **state) { check_large_set("4bit-group4", SIZE_MAX); }

static void set_4bit_fast(void **state) { check_large_set("4bit-fast", SIZE_MAX); }

static void set_4bit_turbo(void **state) { check_large_set("4bit-turbo", SIZE_MAX); }

static void set_6bit_group4(void **state) { check_large_set("6bit-group4", 16); }

static void check_searched_set(uint32_t bits, uint64_t weight) {
    tfhex_params *params = NULL;
    char *text = scratch(TFX_PARAMS_TEXT_SIZE, 1);
    OK(tfhex_params_search(&params, bits, weight, -128));
    OK(tfx_params_print(text, params));
    tfhex_params_free(params);
    check_set(text, 16);
}

static void searched_sets(void **state) {
    if (!at_full_size()) {
        print_message("these sets have large keys; set TFHEX_TEST_LARGE=1 to run them on the CPU\n");
        skip();
    }
    check_searched_set(1, 2);
    check_searched_set(3, 20);
    check_searched_set(4, 100);
    check_searched_set(5, 5);
}

int sets_suite(void) {
    const struct CMUnitTest fused_sets[] = {TEST(set_4bit),        TEST(set_4bit_gaussian),    TEST(set_2bit),
                                            TEST(set_6bit),        TEST(small_multi_bit_sets), TEST(set_2bit_group4),
                                            TEST(set_4bit_group4), TEST(set_4bit_fast),        TEST(set_6bit_group4),
                                            TEST(set_4bit_turbo),  TEST(searched_sets)};
    const struct CMUnitTest other_sets[] = {TEST(set_8bit)};
    return cmocka_run_group_tests_name("sets that every engine takes", fused_sets, NULL, NULL) +
           (engine->fused ? 0 : cmocka_run_group_tests_name("other sets", other_sets, NULL, NULL));
}
