/* What operations take: bootstraps, levels, waits and memory. */
#include "integers.h"

#include "runtime/call.h"

#include <stdio.h>

/* A GPU's kernels are at their best with some such number of rows. */
#define WIDE "threads=128"

static vector some(tfhex_type type, size_t count) { return present(clear_random(type, count), LOOKED_UP); }

static oracle_counts count_apply(tfhex_operation operation, tfhex_type type, size_t count) {
    const vector a = some(type, count), b = some(type, count);
    vector out = blank();
    oracle_count(&us);
    check_apply(&out, operation, a, b);
    return oracle_count(&us);
}

void levels_do_not_wait(void **state) {
    for (size_t strategy = 0; strategy < COUNT(strategies); strategy++)
        for (tfhex_operation operation = 0; operation < OPERATIONS; operation++) {
            use_oracle("4bit", strategies[strategy]); /* whose stream has no scratch space yet */
            const vector a = fresh(clear_random(SIGNED(16), 5));
            vector out = blank();
            check_apply(&out, operation, a, fresh(clear_partners(a.values)));
            assert_int_equal(oracle_count(&us).stalls, 0);
        }
}

void instances_share_launches(void **state) {
    use_oracle("4bit", "carries=ripple");
    const tfhex_operation operations[] = {TFHEX_ADD, TFHEX_LESS, TFHEX_MULTIPLY, TFHEX_DIVIDE};
    for (size_t i = 0; i < COUNT(operations); i++) {
        const oracle_counts one = count_apply(operations[i], UNSIGNED(16), 1);
        const oracle_counts many = count_apply(operations[i], UNSIGNED(16), 50);
        assert_int_equal(many.levels, one.levels);
        assert_int_equal(many.bootstraps, 50 * one.bootstraps);
    }
}

void caps_give_the_answer_or_a_refusal(void **state) {
    use_oracle("4bit", "carries=tree");
    const size_t levels = count_apply(TFHEX_MULTIPLY, UNSIGNED(16), 1).levels;
    size_t refusals = 0, chunked = 0;
    for (size_t room = 1 << 16; room < 1 << 27; room += room / 2) {
        use_oracle("4bit", "carries=tree");
        tfx_device *device = us.context->device;
        const vector a = fresh(clear_random(UNSIGNED(16), 23)), b = fresh(clear_random(UNSIGNED(16), 23));
        device->cap = tfhex_context_memory(us.context) + room;
        const tfhex_status status = tfhex_integer_apply(us.stream, a.batch, TFHEX_MULTIPLY, a.batch, b.batch);
        assert_true(status == TFHEX_OK || (status == TFHEX_ERROR_MEMORY && !chunked));
        assert_true(tfhex_context_peak_memory(us.context) <= device->cap);
        refusals += status != TFHEX_OK;
        chunked += oracle_count(&us).levels > levels;
        check_vector((vector){status ? a.values : clear_apply(TFHEX_MULTIPLY, a.values, b.values), a.batch}, "a");
    }
    assert_true(refusals > 0 && chunked > 1);
}

static oracle_counts count_add(const char *options, size_t count) {
    use_oracle("4bit", options);
    return count_apply(TFHEX_ADD, UNSIGNED(64), count);
}

void the_strategy_suits_the_instances(void **state) {
    enum { MANY = 256 };
    const oracle_counts tree = count_add(WIDE " carries=tree", 1), ripple = count_add(WIDE " carries=ripple", 1);
    assert_true(tree.levels <= 7 && ripple.bootstraps <= 64 && ripple.bootstraps < tree.bootstraps);
    assert_int_equal(count_add(WIDE, 1).levels, tree.levels);
    assert_int_equal(count_add(WIDE, MANY).bootstraps, MANY * ripple.bootstraps);
    assert_int_equal(count_add("threads=1 carries=auto", 1).bootstraps, ripple.bootstraps);
}

static oracle_counts count_clear(tfhex_operation operation, vector a, clear b) {
    vector out = blank();
    oracle_count(&us);
    check_with_clear(&out, NULL, operation, a, false, b);
    return oracle_count(&us);
}

void clear_operands_cost_less(void **state) {
    use_oracle("4bit-turbo", "carries=tree");
    for (tfhex_encoding encoding = TFHEX_UNSIGNED; encoding <= TFHEX_SIGNED; encoding++) {
        const tfhex_type type = {encoding, 64};
        const vector a = some(type, 1), many = some(type, 20);
        const oracle_counts equal = count_apply(TFHEX_EQUAL, type, 1), less = count_apply(TFHEX_LESS, type, 1);
        for (size_t i = 0; i < 20; i++)
            assert_true(3 * count_clear(TFHEX_EQUAL, a, clear_random(type, 1)).bootstraps < 2 * equal.bootstraps);
        assert_true(count_clear(TFHEX_EQUAL, many, clear_random(type, 20)).bootstraps < 20 * equal.bootstraps);
        assert_true(count_clear(TFHEX_LESS, a, CLEAR(SIGNED(300), 1001)).bootstraps <= less.bootstraps);
        assert_int_equal(count_clear(TFHEX_LESS, a, (clear){UNSIGNED(65), 1, (uint64_t[]){0, 1}}).bootstraps, 0);
        for (tfhex_operation operation = TFHEX_DIVIDE; operation <= TFHEX_REMAINDER; operation++) {
            const oracle_counts counts = count_clear(operation, a, CLEAR(type, 1001));
            assert_true(counts.levels <= 24 && counts.bootstraps < 600);
        }
    }
}

typedef enum special { NONE, CLEAR_B, OVERFLOWING, SELECT, SUM, SCALED, FIND } special;

static const struct manual_row {
    const char *name;
    tfhex_operation operation;
    special special;
} manual[] = {
    {"add", TFHEX_ADD, NONE},
    {"add, with overflow", TFHEX_ADD, OVERFLOWING},
    {"subtract", TFHEX_SUBTRACT, NONE},
    {"negate", TFHEX_NEGATE, NONE},
    {"multiply", TFHEX_MULTIPLY, NONE},
    {"multiply, with overflow", TFHEX_MULTIPLY, OVERFLOWING},
    {"divide", TFHEX_DIVIDE, NONE},
    {"equal", TFHEX_EQUAL, NONE},
    {"less", TFHEX_LESS, NONE},
    {"min", TFHEX_MIN, NONE},
    {"select", 0, SELECT},
    {"and", TFHEX_BIT_AND, NONE},
    {"not", TFHEX_BIT_NOT, NONE},
    {"shift left", TFHEX_SHIFT_LEFT, NONE},
    {"unbounded shift left", TFHEX_UNBOUNDED_SHIFT_LEFT, NONE},
    {"count ones", TFHEX_COUNT_ONES, NONE},
    {"leading zeros", TFHEX_LEADING_ZEROS, NONE},
    {"ilog2", TFHEX_ILOG2, NONE},
    {"reverse bits", TFHEX_REVERSE_BITS, NONE},
    {"sum of 100", 0, SUM},
    {"find among 100", 0, FIND},
    {"add a clear 1001", TFHEX_ADD, CLEAR_B},
    {"multiply by a clear 1001", TFHEX_MULTIPLY, CLEAR_B},
    {"divide by a clear 1001", TFHEX_DIVIDE, CLEAR_B},
    {"remainder by a clear 1001", TFHEX_REMAINDER, CLEAR_B},
    {"multiply, and divide by a clear 1001", 0, SCALED},
    {"equal to a clear 1001", TFHEX_EQUAL, CLEAR_B},
    {"shift left by a clear 1001", TFHEX_SHIFT_LEFT, CLEAR_B},
};

static oracle_counts count_row(struct manual_row row) {
    const tfhex_type u64 = UNSIGNED(64);
    const vector a = some(u64, row.special == SUM || row.special == FIND ? 100 : 1), b = some(u64, 1),
                 condition = some(WIRES(1), 1);
    vector out = blank(), overflow = blank();
    oracle_count(&us);
    if (row.special == CLEAR_B)
        check_plain(&out, row.operation, a, CLEAR(u64, 1001));
    else if (row.special == OVERFLOWING)
        check_overflowing(&out, &overflow, row.operation, a, b);
    else if (row.special == SELECT)
        check_select(&out, condition, a, b);
    else if (row.special == SUM)
        check_sum(&out, a);
    else if (row.special == SCALED)
        check_multiply_divide(&out, a, b, present(CLEAR(u64, 1001), TRIVIAL));
    else if (row.special == FIND)
        check_find(&out, &overflow, a, b, u64);
    else
        check_apply(&out, row.operation, a, b);
    return oracle_count(&us);
}

/* It prints the rows that docs/integers.md should have. These are counted with the set's own shape. */
void the_manual_has_the_costs(void **state) {
    static char text[1 << 16];
    FILE *file = fopen(INTEGERS_MANUAL, "re");
    const size_t length = file ? fread(text, 1, sizeof text - 1, file) : 0;
    assert_true(file && fclose(file) == 0 && length > 0);

    size_t missing = 0;
    for (const struct manual_row *row = manual; row < manual + COUNT(manual); row++) {
        oracle_counts counts[COUNT(strategies)];
        for (size_t strategy = 0; strategy < COUNT(strategies); strategy++) {
            end_party(NULL);
            us = oracle_new("4bit", strategies[strategy]);
            counts[strategy] = count_row(*row);
        }
        char line[100];
        (void)snprintf(line, sizeof line, "| %s | %zu | %zu | %zu | %zu |\n", row->name, counts[0].bootstraps,
                       counts[0].levels, counts[1].bootstraps, counts[1].levels);
        print_message("%s", line);
        missing += !strstr(text, line);
    }
    assert_int_equal(missing, 0);
}
