/* The levels and bootstraps that graphs come to. */
#include "compiling.h"

static void record_transfer(tfhex_value *from, tfhex_value *to, tfhex_value amount) {
    tfhex_value zero = TFHEX_NO_VALUE;
    OK(tfhex_graph_constant(recorded, &zero, U64, (uint64_t[]){0}, 1));
    OK(tfhex_graph_select(recorded, &amount, new_operation(TFHEX_GREATER_EQUAL, *from, amount), amount, zero));
    *from = new_operation(TFHEX_SUBTRACT, *from, amount);
    *to = new_operation(TFHEX_ADD, *to, amount);
}

static void clear_transfer(clear *from, clear *to, clear amount) {
    amount = clear_select(clear_apply(TFHEX_GREATER_EQUAL, *from, amount), amount, CLEAR(U64, 0));
    *from = clear_apply(TFHEX_SUBTRACT, *from, amount);
    *to = clear_apply(TFHEX_ADD, *to, amount);
}

/* Six transfers in three dependent waves, beside the greatest of eight bids. */
void a_ledgers_block_shares_its_levels(void **state) {
    enum { ACCOUNTS = 8, TRANSFERS = 6, BIDS = 8 };
    static const size_t ends[TRANSFERS][2] = {{0, 1}, {2, 3}, {5, 6}, {1, 4}, {3, 0}, {4, 2}};
    use_gpu_costs("");
    tfhex_value balances[ACCOUNTS], best = TFHEX_NO_VALUE;
    clear in[ACCOUNTS + TRANSFERS + 1], out[ACCOUNTS + 1];
    for (size_t i = 0; i < ACCOUNTS; i++) {
        balances[i] = new_input(U64, 1);
        in[i] = out[i] = clear_random(U64, 1);
    }
    for (size_t i = 0; i < TRANSFERS; i++) {
        record_transfer(&balances[ends[i][0]], &balances[ends[i][1]], new_input(U64, 1));
        clear_transfer(&out[ends[i][0]], &out[ends[i][1]], in[ACCOUNTS + i] = clear_random(U64, 1));
    }
    const clear bids = in[ACCOUNTS + TRANSFERS] = clear_random(U64, BIDS);
    out[ACCOUNTS] = slice(bids, 0, 1);
    for (size_t i = 1; i < BIDS; i++)
        out[ACCOUNTS] = clear_apply(TFHEX_MAX, out[ACCOUNTS], slice(bids, i, 1));
    OK(tfhex_graph_reduce(recorded, &best, TFHEX_REDUCE_MAX, new_input(U64, BIDS), 0, U64));
    for (size_t i = 0; i < ACCOUNTS; i++)
        new_output(balances[i]);
    new_output(best);
    const oracle_counts cost = build_for(1);
    print_message("%zu bootstraps in %zu levels\n", cost.bootstraps, cost.levels);
    assert_true(cost.levels <= 32 && cost.bootstraps <= 2200);
    check_run(out, in, 1);
}

/* Alone it takes few levels, in bulk few bootstraps, and either program runs on any number. */
void a_transfer_suits_its_instances(void **state) {
    enum { RUN = 5 };
    use_gpu_costs("");
    tfhex_value from = new_input(U64, 1), to = new_input(U64, 1);
    record_transfer(&from, &to, new_input(U64, 1));
    new_output(from);
    new_output(to);
    const clear in[] = {clear_random(U64, RUN), clear_random(U64, RUN), clear_random(U64, 1)};
    clear out[] = {in[0], in[1]};
    clear_transfer(&out[0], &out[1], in[2]);
    assert_true(build_for(1).levels <= 10);
    check_run(out, in, RUN);
    assert_true(build_for(1000).bootstraps <= 128);
    check_run(out, in, RUN);
}

static void record_part(size_t part) {
    tfhex_value value = TFHEX_NO_VALUE;
    if (part == 0) {
        value = new_operation(TFHEX_MULTIPLY, new_input(SIGNED(16), 1), new_input(SIGNED(16), 1));
    } else if (part == 1) {
        value = new_operation(TFHEX_LESS, new_input(U64, 3), new_input(U64, 1));
    } else if (part == 2) {
        OK(tfhex_graph_gate(recorded, &value, TFHEX_GATE_AND, new_input(WIRES(5), 1), new_input(WIRES(5), 1), 0));
    } else {
        OK(tfhex_graph_input_rows(recorded, &value, 0, 3, 7, NULL));
        OK(tfhex_graph_lookup(recorded, &value, value, (int64_t[]){0, 1, 4, 9}, 4));
    }
    new_output(value);
}

void work_of_every_kind_shares_levels(void **state) {
    enum { PARTS = 4 };
    use_gpu_costs("carries=tree");
    size_t deepest = 0, bootstraps = 0;
    for (size_t part = 0; part < PARTS; part++) {
        record_part(part);
        const oracle_counts alone = build_for(1);
        assert_true(alone.levels > 0);
        deepest = alone.levels > deepest ? alone.levels : deepest;
        bootstraps += alone.bootstraps;
        begin_graph();
    }
    for (size_t part = 0; part < PARTS; part++)
        record_part(part);
    const oracle_counts together = build_for(1);
    assert_int_equal(together.levels, deepest);
    assert_int_equal(together.bootstraps, bootstraps);
}

/* A loop that adds and subtracts eight values. */
void sums_propagate_their_carries_once(void **state) {
    enum { TERMS = 8 };
    use_gpu_costs("carries=tree");
    new_output(new_operation(TFHEX_ADD, new_input(U64, 1), new_input(U64, 1)));
    const oracle_counts one = build_for(1);
    begin_graph();
    clear in[TERMS] = {clear_random(U64, 1)}, out = in[0];
    tfhex_value total = new_input(U64, 1);
    for (size_t i = 1; i < TERMS; i++) {
        const tfhex_operation operation = i % 3 ? TFHEX_ADD : TFHEX_SUBTRACT;
        total = new_operation(operation, total, new_input(U64, 1));
        out = clear_apply(operation, out, in[i] = clear_random(U64, 1));
    }
    new_output(total);
    const oracle_counts all = build_for(1);
    assert_true(all.levels < 2 * one.levels && all.bootstraps < (TERMS - 1) * one.bootstraps / 2);
    check_run(&out, in, 1);
}

static const tfhex_type u32 = {TFHEX_UNSIGNED, 32};

static oracle_counts divide_beside_sums(const char *options, size_t sums) {
    use_gpu_costs(options);
    const tfhex_value dividend = new_input(u32, 1);
    new_output(new_operation(TFHEX_DIVIDE, dividend, new_input(u32, 1)));
    if (sums) {
        const tfhex_value terms = new_input(U64, sums);
        new_output(new_operation(TFHEX_ADD, terms, new_input(U64, 1)));
    }
    return build_for(1);
}

/* The division is deep and takes trees. The sums have its levels to spare, so each takes a bootstrap a digit. */
void carries_ripple_where_other_work_fills_the_levels(void **state) {
    enum { SUMS = 10, DIGITS = 32 };
    const oracle_counts alone = divide_beside_sums("carries=tree", 0), both = divide_beside_sums("", SUMS);
    assert_int_equal(both.levels, alone.levels);
    assert_int_equal(both.bootstraps, alone.bootstraps + (size_t)SUMS * DIGITS);
    const clear a = clear_random(u32, 1), in[] = {a, clear_partners(a), clear_random(U64, SUMS), clear_random(U64, 1)};
    check_run((clear[]){clear_apply(TFHEX_DIVIDE, in[0], in[1]), clear_apply(TFHEX_ADD, in[2], in[3])}, in, 1);
}

/* The flag is ready after most of the levels of a wider division, and the sums that read it still have enough left. */
static oracle_counts add_a_late_flag(size_t sums) {
    use_gpu_costs("");
    const tfhex_value wide = new_input(U64, 1), narrow = new_input(UNSIGNED(48), 1);
    new_output(new_operation(TFHEX_DIVIDE, wide, new_input(U64, 1)));
    tfhex_value late = new_operation(TFHEX_DIVIDE, narrow, new_input(UNSIGNED(48), 1)), flag = TFHEX_NO_VALUE;
    OK(tfhex_graph_overflowing(recorded, &late, &flag, TFHEX_ADD, late, narrow));
    OK(tfhex_graph_cast(recorded, &flag, flag, U64));
    new_output(new_operation(TFHEX_ADD, flag, new_input(U64, sums)));
    return build_for(1);
}

void carries_ripple_after_a_second_result(void **state) {
    const oracle_counts few = add_a_late_flag(1), more = add_a_late_flag(3);
    assert_int_equal(more.levels, few.levels);
    assert_int_equal(more.bootstraps, few.bootstraps + (size_t)2 * 32);
}
