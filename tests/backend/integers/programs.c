/* Chains of random calls, whose results are each other's operands. TFHEX_TEST_SEED and TFHEX_TEST_PROGRAMS vary them.
 */
#include "integers.h"

#include "objects/type.h"

enum { REGISTERS = 4, STEPS = 30 };

static tfhex_type random_type(void) {
    tfhex_type type = {(tfhex_encoding)(TFHEX_UNSIGNED + random_below(3)), 0};
    type.bits = tfx_digit_bits(us.params, type) * (uint32_t)random_width(20);
    return type;
}

static vector random_vector(tfhex_type type, size_t count) {
    return present(clear_random(type, random_below(3) ? count : 1), (form)random_below(FORMS));
}

/* A register if it has that type, or a new vector, which may be close to it. */
static vector operand(vector from, tfhex_type type, size_t count) {
    if (!type_equal(from.values.type, type) || random_below(4) == 0)
        return random_vector(type, count);
    return random_below(3) ? from : present(clear_partners(from.values), (form)random_below(FORMS));
}

static void take_step(vector registers[REGISTERS], tfhex_type type, size_t count) {
    const size_t target = random_below(REGISTERS);
    vector *out = &registers[target], *second = &registers[(target + 1) % REGISTERS];
    const vector any = registers[random_below(REGISTERS)], a = operand(registers[random_below(REGISTERS)], type, count);
    const vector b = operand(any, type, count);
    const tfhex_operation operation = (tfhex_operation)random_below(OPERATIONS);
    const tfhex_operation flagged[] = {TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_MULTIPLY, TFHEX_NEGATE, TFHEX_ABS};
    switch (random_below(14)) {
    case 0:
        check_overflowing(out, second, flagged[random_below(COUNT(flagged))], a, b);
        break;
    case 1:
        check_divide(out, second, a, b);
        break;
    case 2:
        check_select(out, operand(*second, WIRES(1), count), a, b);
        break;
    case 3:
        check_cast(out, a, random_type());
        check_cast(out, *out, type);
        break;
    case 4:
        check_sum(out, a);
        break;
    case 5:
    case 6:
        check_plain(out, (tfhex_operation)random_below(TFHEX_NEGATE), a, b.values);
        break;
    case 7:
        check_multiply_divide(out, a, b, operand(*second, type, count));
        break;
    case 8:
        check_find(out, second, a, b.values.count == 1 ? b : fresh(slice(b.values, 0, 1)),
                   (tfhex_type){TFHEX_SIGNED, 12});
        break;
    default:
        check_apply(out, operation, a, is_shift(operation) ? any : b);
    }
}

void random_programs(void **state) {
    const char *const sets[] = {"4bit", "4bit",        "4bit-group4", "4bit-fast",
                                "2bit", "2bit-group4", "6bit",        "4bit-turbo"};
    const char *const options[] = {"carries=ripple", "carries=tree", "threads=128"};
    const uint64_t first = setting("TFHEX_TEST_SEED", 1), programs = setting("TFHEX_TEST_PROGRAMS", 42);
    for (uint64_t seed = first; seed < first + programs; seed++) {
        seed_test_data(seed);
        use_oracle(sets[seed % COUNT(sets)], options[seed % COUNT(options)]);
        describe("seed %llu", (unsigned long long)seed);
        const tfhex_type type = random_type();
        const size_t count = random_width(5);
        vector registers[REGISTERS];
        for (size_t i = 0; i < REGISTERS; i++)
            registers[i] = random_vector(type, count);
        for (size_t step = 0; step < STEPS; step++)
            take_step(registers, type, count);
    }
}
