/*
 * Products. Their terms are found in one of two ways, and are then one sum of columns (columns.c).
 *
 * The schoolbook has two terms for each pair of digits, which take a lookup each unless a digit is public:
 *
 *     a * b = the sum over i and j of (a_i b_j mod B) B^(i + j) + floor(a_i b_j / B) B^(i + j + 1)
 *
 * In base 4, Booth's recoding has one term for each pair, which about halves the lookups and the sum. It writes b as
 * the sum of d_j 4^j, with each d_j from -2 to 2. A row d_j a is then 0, a or 2a, or the complement of one of them plus
 * 1, so its digits have no carries. Both d_j and digit i of 2a depend on a *window* of three bits: a digit, and the top
 * bit of the digit below.
 *
 * A term thus depends on 8 windows of a and 6 kinds of row, but a lookup has only 16 entries. Two things make it fit.
 * Adding 16 to the input turns an entry t into 3 - t, which is the complement (see program/lookups.c). And cases with
 * the same digit can share an entry. So one level maps each window of a to a code u, and each of b to a code v, and a
 * term is DIGITS[u + v]. The codes are one solution of a backtracking search.
 */
#include "integer/number.h"

#include "base/memory.h"

#include <stdlib.h>

enum { BOOTH_BASE = 4, BOOTH_SPACE = 16 };

/* On a GPU, a narrow level takes about as long as this many lookups add to a wide one. */
enum { LOOKUPS_PER_LEVEL = 40 };

/*
 * For a window w = 2 digit + bit, DIGITS[WINDOW_CODES[w] + FACTOR_CODES[k]] is that digit of k a. So it is 0, w / 2 and
 * w % 4 for k = 0, 1 and 2.
 */
static const int64_t WINDOW_CODES[] = {0, 1, 2, 4, 6, 3, 5, 8}, FACTOR_CODES[] = {0, 7, 8};
static const int64_t DIGITS[BOOTH_SPACE] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 1, 3, 2, 0, 3};

static int64_t booth_digit(int64_t codes) {
    return codes / BOOTH_SPACE % 2 ? BOOTH_BASE - 1 - DIGITS[codes % BOOTH_SPACE] : DIGITS[codes % BOOTH_SPACE];
}

/* The code of d = -2 w_2 + w_1 + w_0, for a window with those bits. */
static int64_t factor_code(int64_t window) {
    const int64_t negative = window / 4, factor = window / 2 % 2 + window % 2 - 2 * negative;
    return FACTOR_CODES[llabs(factor)] + negative * BOOTH_SPACE;
}

static tfx_value code_at(const tfx_radix *on, tfx_number x, size_t i, bool is_factor) {
    return PAIR_LOOKUP(on, digit, x.digits[i], below, i ? x.digits[i - 1] : TFX_ZERO,
                       is_factor ? factor_code(2 * digit + below / 2) : WINDOW_CODES[2 * digit + below / 2]);
}

/*
 * Writes a row of `width` digits for each digit of b, and then one that holds the 1 of each negation. Here a and b are
 * signed, so a row that is longer than a ends in a digit of 0 or -1.
 */
static void booth(const tfx_radix *on, tfx_number *rows, tfx_number a, tfx_number b, size_t width) {
    const tfx_number codes = tfx_resize(on, a, smaller(a.count + 1, width), true);
    for (size_t i = codes.count; i-- > 0;)
        codes.digits[i] = code_at(on, codes, i, false);
    const tfx_number ones = rows[b.count] = number_new(on, b.count);
    for (size_t j = 0; j < ones.count; j++) {
        const tfx_value factor = code_at(on, b, j, true);
        ones.digits[j] = tfx_sign(on, (tfx_number){b.digits, j + 1});
        const tfx_number row = rows[j] = number_new(on, smaller(j + codes.count, width));
        for (size_t i = 0; i + j < row.count; i++) {
            const tfx_value both = GRAPH_SUM(on->graph, 0, {1, codes.digits[i]}, {1, factor});
            row.digits[i + j] = GRAPH_LOOKUP(on->graph, x, both, i < a.count ? booth_digit(x) : -(booth_digit(x) / 2));
        }
    }
}

/* Writes a row of low digits and one of high digits for each digit of b that is no public 0, and counts them. */
static size_t schoolbook(const tfx_radix *on, tfx_number *rows, tfx_number a, tfx_number b) {
    size_t count = 0;
    for (size_t j = 0; j < b.count; j++) {
        if (b.digits[j] == TFX_ZERO)
            continue;
        const tfx_number low = rows[count++] = number_new(on, a.count), high = rows[count++] = number_new(on, a.count);
        for (size_t i = j; i < high.count; i++) {
            if (a.digits[i - j] == TFX_ZERO)
                continue;
            const tfx_pair pair = tfx_pack(on, a.digits[i - j], b.digits[j]);
            low.digits[i] =
                GRAPH_LOOKUP(on->graph, x, pair.packed, pair_part(pair, x, 0) * pair_part(pair, x, 1) % on->base);
            if (i + 1 < high.count)
                high.digits[i + 1] =
                    GRAPH_LOOKUP(on->graph, x, pair.packed, pair_part(pair, x, 0) * pair_part(pair, x, 1) / on->base);
        }
    }
    return count;
}

/* The pairs of digits that reach the product, and in which neither is a public 0. */
static size_t count_pairs(tfx_number a, tfx_number b) {
    size_t pairs = 0;
    for (size_t i = 0, below = 0; i < a.count; i++) {
        below += a.digits[i] != TFX_ZERO;
        pairs += digit_of(b, a.count - 1 - i) != TFX_ZERO ? below : 0;
    }
    return pairs;
}

/* The schoolbook's lookups of two encrypted digits. */
static size_t schoolbook_lookups(const tfx_radix *on, tfx_number a, tfx_number b) {
    size_t lookups = 0;
    for (size_t j = 0; j < b.count; j++) {
        const tfx_value_bounds y = tfx_graph_bounds(on->graph, b.digits[j]);
        for (size_t i = j; y.min < y.max && i < a.count; i++) {
            const tfx_value_bounds x = tfx_graph_bounds(on->graph, a.digits[i - j]);
            lookups += x.min == x.max ? 0 : i + 1 < a.count && x.max * y.max >= on->base ? 2 : 1;
        }
    }
    return lookups;
}

/* Booth's lookups. Its codes take a level, which matters where carries take few. */
static size_t booth_lookups(const tfx_radix *on, tfx_number a, tfx_number b, size_t width) {
    size_t lookups = a.count + 2 * b.count + (on->tree ? LOOKUPS_PER_LEVEL : 0);
    for (size_t j = 0; j < b.count; j++)
        lookups += smaller(a.count + 1, width - j);
    return lookups;
}

tfx_number *tfx_partial_products(const tfx_radix *on, tfx_number a, tfx_number b, size_t *count) {
    tfx_number *rows = NULL;
    *count = 0;
    if (!a.count || !b.count || !tfx_may_multiply(on, count_pairs(a, b)) ||
        !tfx_graph_note(on->graph, ALLOCATE(rows, 2 * b.count)))
        return rows;
    const tfx_number x = tfx_trim(on, a, true), y = tfx_trim(on, b, true);
    if (on->base == BOOTH_BASE && on->space == BOOTH_SPACE &&
        booth_lookups(on, x, y, a.count) < schoolbook_lookups(on, a, b)) {
        booth(on, rows, x, y, a.count);
        *count = y.count + 1;
    } else {
        *count = schoolbook(on, rows, a, b);
    }
    return rows;
}

tfx_number tfx_multiply(const tfx_radix *on, tfx_number a, tfx_number b) {
    size_t count = 0;
    tfx_number *rows = tfx_partial_products(on, a, b, &count);
    const tfx_number product = tfx_add_all(on, rows, count, a.count);
    free(rows);
    return product;
}

/* For each digit, a value that is 0 only if the digit is the one that extends x upwards. */
static tfx_number significant(const tfx_radix *on, tfx_number x, bool is_signed) {
    const tfx_value negative = is_signed ? tfx_sign(on, x) : TFX_ZERO;
    const tfx_number flags = number_new(on, x.count);
    for (size_t i = 0; i < flags.count; i++)
        flags.digits[i] =
            is_signed ? PAIR_LOOKUP(on, s, negative, digit, x.digits[i], digit != s * (on->base - 1)) : x.digits[i];
    return flags;
}

/* If the highest significant digits are at i and j, the magnitudes lie from B^i to B^(i + 1), and likewise for j. */
tfx_value tfx_product_is_long(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    const tfx_number of_a = significant(on, a, is_signed), of_b = significant(on, b, is_signed);
    const tfx_number flags = number_new(on, of_b.count);
    for (size_t j = 1; j < flags.count; j++) {
        if (of_b.digits[j] == TFX_ZERO)
            continue;
        const tfx_value reaches = tfx_any(on, of_a.digits + of_a.count - j, j);
        flags.digits[j] = PAIR_LOOKUP(on, x, reaches, y, of_b.digits[j], x && y);
    }
    return tfx_any(on, flags.digits, flags.count);
}
