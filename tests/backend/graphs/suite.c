/* The two suites of graphs: many on the oracle, and a few with real keys on each engine. */
#include "graphs.h"

#include "runtime/context.h"

#include <malloc.h>

static const extent SMALL = {12, 4, 3}, USUAL = {STEPS, 8, 4};

/* An oracle that finds wide levels cheap, as a GPU does, so that `auto` mixes ripples and trees. */
static const char *const options[] = {"carries=ripple", "carries=tree", "engine=exact", "engine=exact"};

static size_t scaled(size_t count) { return getenv("TFHEX_TEST_LARGE") ? 20 * count : count; }

/* A graph depends on its number alone, so that a failure can be found again. */
static void begin_graph(const char *set, size_t number) {
    use_oracle(set, options[number % COUNT(options)]);
    seed_test_data(setting("TFHEX_TEST_SEED", 1) << 32 | number);
    describe("graph %zu with %s", number, options[number % COUNT(options)]);
}

static void check_random(const char *set, extent most, size_t count) {
    for (size_t number = 0; number < scaled(count); number++) {
        begin_graph(set, number);
        sample *s = random_sample(most, random_width(6));
        if (random_below(2))
            save_and_load(s);
        check_sample(s, random_below(2) ? s->instances : random_width(1000));
    }
}

void random_graphs(void **state) {
    check_random("4bit", SMALL, 1000);
    check_random("4bit-turbo", USUAL, 600);
}

/* No output asks for the carries on the way, so they pile up to the end of the message space and of the noise budget.
 */
void long_chains_of_sums(void **state) {
    static const tfhex_operation sums[] = {TFHEX_ADD, TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_NEGATE, TFHEX_BIT_NOT};
    for (size_t number = 0; number < scaled(8 * OPERATIONS); number++) {
        begin_graph(number % 3 ? "4bit" : "2bit", number);
        const tfhex_type type = random_below(2) ? SIGNED(12) : UNSIGNED(12);
        sample *s = sample_new(EDGES);
        twin_input(s, clear_edges(type), 1);
        twin_input(s, clear_partners(clear_edges(type)), 1);
        twin_constant(s, clear_random(type, 1));
        for (size_t steps = random_width(24); steps-- > 0;) {
            const tfhex_operation operation = sums[random_below(COUNT(sums))];
            twin *a = &s->twins[s->count - random_width(3)], *b = &s->twins[random_below(s->count)];
            twin_apply(s, operation, a, is_unary(operation) ? NULL : b);
        }
        const tfhex_operation last = (tfhex_operation)(number / 8 % OPERATIONS);
        twin_output(s, twin_apply(s, last, &s->twins[s->count - 1], is_unary(last) ? NULL : &s->twins[s->count - 2]));
        check_sample(s, 1);
    }
}

void wide_types_and_long_vectors(void **state) {
    check_random("4bit", (extent){STEPS, 48, 2}, 32);
    check_random("4bit", (extent){STEPS, 3, 40}, 32);
    for (size_t number = 0; number < COUNT(options); number++) {
        begin_graph("4bit-turbo", number);
        check_sample(ledger_sample(number % 2 ? UNSIGNED(64) : SIGNED(64), 5), 1);
    }
}

void graphs_in_other_sets(void **state) {
    static const char *const sets[] = {"2bit", "4bit-gaussian", "6bit", "8bit"};
    for (size_t i = 0; i < COUNT(sets); i++)
        check_random(sets[i], (extent){STEPS, 4, 3}, 100);
}

/* Each run reads what the last one wrote, with the two batches crossed. */
void a_program_runs_again_in_place(void **state) {
    begin_graph("4bit", 2);
    sample *s = sample_new(3);
    twin *a = twin_input(s, clear_random(UNSIGNED(16), 6), 2), *b = twin_input(s, clear_random(UNSIGNED(16), 6), 2);
    twin_output(s, twin_apply(s, TFHEX_ADD, a, b));
    twin_output(s, a);
    trial t = trial_new(s, 1);
    t.outputs = t.inputs;
    clear older = b->values, newer = a->values;
    for (size_t run = 0; run < 5; run++) {
        OK(trial_run(t));
        s->outputs[0]->values = clear_apply(TFHEX_ADD, newer, older);
        s->outputs[1]->values = older = newer;
        newer = s->outputs[0]->values;
        trial_check(t);
    }
}

/* The oracle counts apart from the library. */
void a_program_costs_what_it_says(void **state) {
    for (size_t number = 0; number < scaled(100); number++) {
        begin_graph("4bit", number);
        const trial t = trial_new(random_sample(SMALL, random_width(8)), 1);
        tfhex_stream_free(us.stream); /* and with it the scratch space that the inputs took */
        OK(tfhex_stream_new(&us.stream, us.context));
        const size_t instances = t.sample->instances, memory = tfhex_context_memory(us.context);
        const uint64_t bootstraps = tfhex_context_bootstraps(us.context), levels = tfhex_context_levels(us.context);
        oracle_count(&us);
        OK(trial_run(t));
        const oracle_counts counts = oracle_count(&us);
        assert_int_equal(counts.bootstraps, instances * tfhex_program_bootstraps(t.program));
        assert_int_equal(counts.levels, tfhex_program_depth(t.program));
        assert_int_equal(counts.stalls, 0);
        assert_int_equal(tfhex_context_bootstraps(us.context) - bootstraps, counts.bootstraps);
        assert_int_equal(tfhex_context_levels(us.context) - levels, counts.levels);
        assert_in_range(tfhex_context_memory(us.context) - memory, 1, tfhex_program_memory(t.program, instances));
    }
}

/* The cap rises until the run is taken, and a refusal must leave the outputs empty. */
void graphs_under_caps(void **state) {
    size_t refusals = 0, chunked = 0;
    for (size_t number = 0; number < scaled(24); number++) {
        begin_graph("4bit", number);
        const trial t = trial_new(random_sample(SMALL, 23), 1);
        tfx_device *device = us.context->device;
        const size_t memory = tfhex_context_memory(us.context), uncapped = device->cap;
        tfhex_status status = TFHEX_ERROR_MEMORY;
        for (size_t room = 1 << 12; status == TFHEX_ERROR_MEMORY; room += room / 4) {
            assert_true(room < 2 * tfhex_program_memory(t.program, t.sample->instances));
            for (size_t i = 0; i < t.sample->output_count; i++)
                assert_int_equal(tfhex_batch_rows(t.outputs[i]), 0);
            device->cap = memory + room;
            oracle_count(&us);
            status = trial_run(t);
            assert_true(tfhex_context_memory(us.context) <= device->cap);
            refusals += status != TFHEX_OK;
        }
        OK(status);
        chunked += oracle_count(&us).levels > tfhex_program_depth(t.program);
        device->cap = uncapped;
        trial_check(t);
    }
    assert_true(refusals > 0 && chunked > 0);
}

/* A program that is compiled with little room has narrower levels, and the same answers. */
void graphs_compiled_under_caps(void **state) {
    size_t narrowed = 0;
    for (size_t number = 0; number < scaled(100); number++) {
        begin_graph("4bit", number);
        trial t = trial_new(random_sample(USUAL, random_width(3)), 1);
        tfx_device *device = us.context->device;
        const size_t depth = tfhex_program_depth(t.program), uncapped = device->cap;
        device->cap = tfhex_context_memory(us.context) + tfhex_program_memory(t.program, 1) / random_width(16);
        OK(tfhex_graph_compile(&t.program, us.context, t.sample->graph, 1));
        narrowed += tfhex_program_depth(keep_program(t.program)) > depth;
        device->cap = uncapped;
        OK(trial_run(t));
        trial_check(t);
    }
    assert_true(narrowed > 0);
}

void graphs_on_several_devices(void **state) {
    size_t on_peers = 0;
    for (size_t number = 0; number < scaled(16); number++) {
        begin_graph("4bit", number);
        end_party(NULL);
        us = oracle_list("4bit", number % 2 ? "cpu,cpu" : "cpu,cpu,cpu", strategies[number / 2 % 2]);
        const trial t = trial_new(random_sample(SMALL, random_width(6)), 1);
        oracle_count(&us);
        OK(trial_run(t));
        const oracle_counts counts = oracle_count(&us);
        assert_int_equal(counts.bootstraps + counts.on_peers,
                         t.sample->instances * tfhex_program_bootstraps(t.program));
        on_peers += counts.on_peers;
        trial_check(t);
    }
    assert_true(on_peers > 0);
}

#define ENTRY(name) cmocka_unit_test_teardown(name, end_party),

int graphs_oracle_suite(void) {
    const struct CMUnitTest cases[] = {GRAPH_CASES(ENTRY)};
    /* Otherwise half the time goes on mapping memory that was just given back. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    return cmocka_run_group_tests_name("graphs on the oracle", cases, NULL, NULL);
}

int graphs_suite(void) {
    const struct CMUnitTest cases[] = {ENTRY(graphs_with_real_bootstraps)};
    return cmocka_run_group_tests_name("graphs", cases, NULL, NULL);
}
