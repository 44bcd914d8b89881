/*
 * The graph of a product or a quotient grows with the square of the width. Within these limits, planning one takes
 * under 5 seconds and 1 GB. Past them it is refused before any of it is built. docs/integers.md has the widths that
 * they come to.
 */
#include "integer/number.h"

enum {
    MOST_PAIRS = 530000,      /* a product of 1,026 digits, which is one of 1,024 with its overflow flag */
    MOST_SUBTRACTED = 270000, /* a long division of 1,024 bits in 512 digits */

    /* These are of the bits times the digits. */
    MOST_BY_PUBLIC = 1 << 22,
    MOST_SCALED = 1 << 17,
    MOST_SCALED_BY_CONSTANT = 1 << 19
};

static tfhex_status check_size(const char *work, size_t size, const char *unit, size_t limit) {
    REQUIRE(size <= limit, TFHEX_ERROR_LIMIT,
            "%s is too large to plan: it has %zu %s, over the limit of %zu; use a narrower type", work, size, unit,
            limit);
    return TFHEX_OK;
}

static bool within(const tfx_radix *on, const char *work, size_t size, const char *unit, size_t limit) {
    return !tfx_graph_status(on->graph) && tfx_graph_note(on->graph, check_size(work, size, unit, limit));
}

/* In a long division, planning the tables of a wide digit takes so long that it counts as one for each two bits. */
static size_t narrow_digits(const tfx_radix *on, size_t digits) { return digits * larger(on->digit_bits, 2) / 2; }

bool tfx_may_multiply(const tfx_radix *on, size_t pairs) {
    return within(on, "this product", pairs, "pairs of digits", MOST_PAIRS);
}

bool tfx_may_divide(const tfx_radix *on, size_t digits) {
    return within(on, "this long division", narrow_digits(on, digits), "digits of up to two bits to subtract",
                  MOST_SUBTRACTED);
}

bool tfx_may_divide_by_public(const tfx_radix *on, size_t digits) {
    return within(on, "this division", digits * on->digit_bits * digits, "bits times digits", MOST_BY_PUBLIC);
}

bool tfx_may_multiply_divide(const tfx_radix *on, size_t digits, bool by_constant) {
    return within(on, "this product with its division", narrow_digits(on, digits * on->digit_bits * digits),
                  "bits times digits of up to two bits", by_constant ? MOST_SCALED_BY_CONSTANT : MOST_SCALED);
}
