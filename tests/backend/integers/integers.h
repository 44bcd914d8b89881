/* Operations on integers against the clear. Most cases run on the oracle, and those of engines.c on each engine. */
#ifndef TESTS_INTEGERS_H
#define TESTS_INTEGERS_H

#include "clear.h"
#include "oracle.h"

/* A batch, and what it should hold. */
typedef struct vector {
    clear values;
    tfhex_batch *batch;
} vector;

/* ---- forms.c: the same values, as they can reach an operation ---- */

typedef enum form {
    FRESH,
    TRIVIAL,
    LOOKED_UP, /* with the noise of a lookup */
    NOISY,     /* with more, up to all that a lookup bears */
    NARROW,    /* each row's range is some interval around its digit */
    CARRYING,  /* a sum of vectors, whose digits reach up to the end of the message space */
    FORMS
} form;

vector present(clear values, form how);

static inline vector fresh(clear values) { return present(values, FRESH); }

/* A vector for results. */
static inline vector blank(void) { return (vector){.batch = empty()}; }

/* ---- checks.c: each makes a call, and fails unless its outputs have the right type, values and bounds ---- */

/* Says what is being checked, if it fails. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

void check_vector(vector x, const char *what);

/* `b` is ignored by unary operations. An output may be an operand. */
void check_apply(vector *out, tfhex_operation operation, vector a, vector b);
void check_plain(vector *out, tfhex_operation operation, vector a, clear b);
void check_overflowing(vector *out, vector *overflow, tfhex_operation operation, vector a, vector b);
void check_with_clear(vector *out, vector *overflow, tfhex_operation operation, vector in, bool clear_first,
                      clear values);
void check_multiply_divide(vector *out, vector a, vector b, vector c);
void check_find(vector *place, vector *found, vector in, vector value, tfhex_type type);
void check_divide(vector *quotient, vector *remainder, vector a, vector b);
void check_select(vector *out, vector condition, vector if_true, vector if_false);
void check_cast(vector *out, vector in, tfhex_type type);
void check_sum(vector *out, vector in);

/* Every call that takes two vectors of one type. */
void check_every_call(vector a, vector b);

/* ---- arithmetic.c ---- */

/* Runs the check with each way to carry, on every type of these widths that the set has. */
void for_each_type(const char *set, const uint32_t *bits, size_t count, void (*check)(tfhex_type type));

/* ---- suite.c ---- */

/* The options that force each way to carry. */
extern const char *const strategies[2];

/* Frees all that the test holds, with `us`, and makes `us` an oracle. */
void use_oracle(const char *set, const char *options);

/* Frees the same. */
int end_party(void **state);

#define ORACLE_CASES(X)                                                                                                \
    X(the_reference_agrees_with_c)                                                                                     \
    X(the_oracle_shows_a_misaligned_table)                                                                             \
    X(all_small_values)                                                                                                \
    X(edge_and_random_values)                                                                                          \
    X(the_greatest_widths)                                                                                             \
    X(other_sets)                                                                                                      \
    X(custom_sets)                                                                                                     \
    X(weak_sets_take_the_blame)                                                                                        \
    X(clear_operands)                                                                                                  \
    X(clear_divisors)                                                                                                  \
    X(clear_operands_on_either_side)                                                                                   \
    X(clear_values_beyond_the_type)                                                                                    \
    X(bit_counts)                                                                                                      \
    X(products_at_the_brink)                                                                                           \
    X(recoded_products)                                                                                                \
    X(divided_products)                                                                                                \
    X(searches)                                                                                                        \
    X(shift_amounts)                                                                                                   \
    X(casts)                                                                                                           \
    X(sums)                                                                                                            \
    X(operands_in_every_form)                                                                                          \
    X(random_programs)                                                                                                 \
    X(one_value_serves_all)                                                                                            \
    X(empty_vectors)                                                                                                   \
    X(outputs_may_be_operands)                                                                                         \
    X(public_key_operands)                                                                                             \
    X(refusals_change_nothing)                                                                                         \
    X(doubtful_rows_are_never_misread)                                                                                 \
    X(graphs_reach_every_call)                                                                                         \
    X(wide_work_is_refused_at_once)                                                                                    \
    X(levels_do_not_wait)                                                                                              \
    X(instances_share_launches)                                                                                        \
    X(caps_give_the_answer_or_a_refusal)                                                                               \
    X(the_strategy_suits_the_instances) X(clear_operands_cost_less) X(the_manual_has_the_costs)

#define DECLARE(name) void name(void **state);
ORACLE_CASES(DECLARE) DECLARE(real_bootstraps)

#endif
