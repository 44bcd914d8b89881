/* The suite for compiling, and the helpers that its files share. */
#include "compiling.h"

#include "runtime/context.h"

tfhex_graph *recorded;
tfhex_program *built;

static void end_graph(void) {
    tfhex_graph_free(recorded);
    tfhex_program_free(built);
    recorded = NULL;
    built = NULL;
}

void begin_graph(void) {
    end_graph();
    OK(tfhex_graph_new(&recorded));
}

/* A level has a fixed time of about 40 rows. */
static double gpu_cost(const tfx_device *device, size_t rows) { return 40 + (double)rows; }

void use_gpu_costs(const char *options) {
    begin_graph();
    use_oracle("4bit-turbo", options);
    ((tfx_backend *)us.context->device->backend)->lookup_cost = gpu_cost; /* it is the oracle's own copy */
    us.context->device->wave = 132;
}

tfhex_value new_input(tfhex_type type, size_t length) {
    tfhex_value value = TFHEX_NO_VALUE;
    OK(tfhex_graph_input(recorded, &value, type, length, NULL));
    return value;
}

tfhex_value new_operation(tfhex_operation operation, tfhex_value a, tfhex_value b) {
    OK(tfhex_graph_apply(recorded, &a, operation, a, b));
    return a;
}

void new_output(tfhex_value value) { OK(tfhex_graph_output(recorded, value, NULL)); }

tfhex_status try_building(size_t instances) {
    tfhex_program_free(built);
    return tfhex_graph_compile(&built, us.context, recorded, instances);
}

oracle_counts build_for(size_t instances) {
    OK(try_building(instances));
    return (oracle_counts){.bootstraps = tfhex_program_bootstraps(built), .levels = tfhex_program_depth(built)};
}

void check_run(const clear *outputs, const clear *inputs, size_t instances) {
    enum { MOST = 16 };
    const size_t input_count = tfhex_graph_inputs(recorded), output_count = tfhex_graph_outputs(recorded);
    const tfhex_batch *in[MOST];
    tfhex_batch *out[MOST];
    assert_true(input_count <= MOST && output_count <= MOST);
    for (size_t i = 0; i < input_count; i++)
        in[i] = present(inputs[i], LOOKED_UP).batch;
    for (size_t i = 0; i < output_count; i++)
        out[i] = empty();
    const uint64_t bootstraps = tfhex_context_bootstraps(us.context), levels = tfhex_context_levels(us.context);
    oracle_count(&us);
    OK(tfhex_program_run(us.stream, out, output_count, built, in, input_count));
    const oracle_counts seen = oracle_count(&us);
    assert_int_equal(seen.bootstraps, instances * tfhex_program_bootstraps(built));
    assert_int_equal(seen.levels, tfhex_program_depth(built));
    assert_int_equal(tfhex_context_bootstraps(us.context) - bootstraps, seen.bootstraps);
    assert_int_equal(tfhex_context_levels(us.context) - levels, seen.levels);
    for (size_t i = 0; i < output_count; i++)
        check_vector((vector){outputs[i], out[i]}, "an output");
}

static int seed_compiling(void **state) {
    seed_test_data(setting("TFHEX_TEST_SEED", 1));
    return 0;
}

static int end_compiling(void **state) {
    end_graph();
    return end_party(state);
}

#define ENTRY(name) cmocka_unit_test_setup_teardown(name, seed_compiling, end_compiling),

int compiling_suite(void) {
    const struct CMUnitTest cases[] = {COMPILING_CASES(ENTRY)};
    return cmocka_run_group_tests_name("compiling", cases, NULL, NULL);
}
