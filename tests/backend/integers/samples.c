/* Operands on which arithmetic goes wrong, if it ever does. */
#include "clear.h"

static void set_bit(clear x, size_t i, size_t bit) { value_at(x, i)[bit / 64] |= UINT64_C(1) << bit % 64; }

static void copy_value(clear to, size_t i, clear from, size_t j) {
    memcpy(value_at(to, i), value_at(from, j), value_words(to) * sizeof(uint64_t));
}

clear clear_edges(tfhex_type type) {
    const clear x = clear_zeros(type, EDGES);
    for (size_t bit = 0, top = type.bits - 1; bit <= top; bit++) {
        const bool halves[EDGES / 2] = {false, bit == 0, bit == top, bit == 0 || bit == top, bit % 2, bit < top / 2};
        for (size_t i = 0; i < EDGES / 2; i++) /* each, and its complement */
            set_bit(x, 2 * i + !halves[i], bit);
    }
    return clear_cast(x, type);
}

clear clear_random(tfhex_type type, size_t count) {
    const clear x = clear_zeros(type, count);
    for (size_t i = 0; i < count; i++) {
        const size_t length = random_below(2) ? type.bits : 1 + random_below(type.bits);
        const size_t run = random_below(2) ? 2 : 1 + random_width(type.bits);
        bool set = random_below(2);
        for (size_t bit = 0; bit < type.bits; bit++) {
            set ^= bit <= length && random_below(run) == 0;
            if (set)
                set_bit(x, i, bit);
        }
    }
    return clear_cast(x, type);
}

clear clear_partners(clear a) {
    const clear b = clear_random(a.type, a.count), flips = clear_zeros(a.type, a.count);
    for (size_t i = 0; i < a.count; i++)
        for (size_t left = random_below(3); left > 0; left--)
            set_bit(flips, i, random_below(a.type.bits));
    const clear near = clear_apply(TFHEX_BIT_XOR, a, flips);
    const clear kinds[] = {near, clear_apply(TFHEX_NEGATE, near, near), clear_apply(TFHEX_BIT_NOT, near, near)};
    for (size_t i = 0; i < a.count; i++)
        if (random_below(2))
            copy_value(b, i, kinds[random_below(COUNT(kinds))], i);
    return b;
}

void clear_pairs(clear *a, clear *b, clear x) {
    *a = clear_zeros(x.type, x.count * x.count);
    *b = clear_zeros(x.type, x.count * x.count);
    for (size_t i = 0; i < a->count; i++) {
        copy_value(*a, i, x, i / x.count);
        copy_value(*b, i, x, i % x.count);
    }
}

clear clear_every(tfhex_type type) {
    int64_t *numbers = scratch((size_t)1 << type.bits, sizeof *numbers);
    for (int64_t i = 0; i >> type.bits == 0; i++)
        numbers[i] = i;
    return clear_of(type, numbers, (size_t)1 << type.bits);
}

clear clear_joined(clear a, clear b) {
    const clear both = clear_zeros(a.type, a.count + b.count);
    memcpy(both.words, a.words, all_words(a) * sizeof *a.words);
    memcpy(both.words + all_words(a), b.words, all_words(b) * sizeof *b.words);
    return both;
}
