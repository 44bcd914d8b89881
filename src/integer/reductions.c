/*
 * The least or greatest of n numbers is a tournament of ceil(log2 n) rounds. Each match is one comparison, which then
 * chooses both the number and its place. The right side wins only if it is strictly better, so a tie goes to the first.
 * The graph drops whichever of the two is not asked for, and shares the comparisons if both are.
 *
 * The other reductions start from a flag for each number, which is 1 if it is not zero. All are set if none is clear,
 * and a count is the sum of the flags.
 */
#include "integer/reductions.h"

#include "base/memory.h"

#include <stdlib.h>

tfx_number tfx_calm(const tfx_radix *on, tfx_number x, size_t count) {
    const tfx_number calm = number_new(on, count);
    for (size_t i = 0; i < calm.count; i++) {
        const tfx_value digit = digit_of(x, i);
        calm.digits[i] = 2 * tfx_graph_bounds(on->graph, digit).weight > on->budget ? tfx_clean(on, digit) : digit;
    }
    return calm;
}

/* The digits that a number up to `most` needs. */
static size_t digits_for(const tfx_radix *on, size_t most) { return floor_log2(most) / on->digit_bits + 1; }

/* Plays the tournament in place, so that the winner and its place come first. */
static void play(const tfx_builder *builder, tfx_number *values, tfx_number *places, size_t count, bool greatest) {
    const tfx_radix *on = &builder->on, counting = tfx_radix_for(builder, builder->result_types[0]);
    for (size_t gap = 1; gap < count; gap *= 2)
        for (size_t left = 0, right = gap; right < count; left += 2 * gap, right += 2 * gap) {
            const tfx_value wins =
                tfx_less(on, values[greatest ? left : right], values[greatest ? right : left], builder->is_signed);
            values[left] = tfx_calm(on, tfx_choose(on, wins, values[right], values[left]), values[left].count);
            places[left] =
                tfx_calm(&counting, tfx_choose(&counting, wins, places[right], places[left]), places[left].count);
        }
}

/* `numbers` has room for a place after each of the `count` values. */
static tfx_number extreme(const tfx_builder *builder, tfhex_reduction reduction, tfx_number *numbers, size_t count) {
    const tfx_radix on = tfx_radix_for(builder, builder->result_types[0]);
    const bool placed = reduction == TFHEX_REDUCE_ARGMIN || reduction == TFHEX_REDUCE_ARGMAX;
    tfx_number *places = numbers + count;
    for (size_t i = 0; placed && i < count; i++)
        places[i] = tfx_public(&on, (int64_t)i, digits_for(&on, count - 1));
    play(builder, numbers, places, count, reduction == TFHEX_REDUCE_MAX || reduction == TFHEX_REDUCE_ARGMAX);
    return placed ? places[0] : numbers[0];
}

static tfx_number from_flags(const tfx_builder *builder, tfhex_reduction reduction, const tfx_number *values,
                             size_t count) {
    const tfx_radix *on = &builder->on, counting = tfx_radix_for(builder, builder->result_types[0]);
    const tfx_number flags = number_new(on, count);
    for (size_t i = 0; i < flags.count; i++) {
        const tfx_value set = tfx_any(on, values[i].digits, values[i].count);
        flags.digits[i] = reduction == TFHEX_REDUCE_ALL ? GRAPH_SUM(on->graph, 1, {-1, set}) : set;
    }
    if (reduction == TFHEX_REDUCE_COUNT)
        return tfx_tally(&counting, number_new(on, digits_for(&counting, count)), flags);
    const tfx_value any = tfx_any(on, flags.digits, flags.count);
    if (flags.count)
        flags.digits[0] = reduction == TFHEX_REDUCE_ALL ? GRAPH_SUM(on->graph, 1, {-1, any}) : any;
    return (tfx_number){flags.digits, smaller(flags.count, 1)};
}

void tfx_recipe_reduce(tfx_builder *builder, tfhex_reduction reduction) {
    const size_t each = builder->operand_types[0].bits / builder->on.digit_bits,
                 count = builder->operands[0].count / each;
    tfx_number *numbers = NULL;
    if (!count || !tfx_graph_note(builder->on.graph, ALLOCATE(numbers, 2 * count)))
        return;
    for (size_t i = 0; i < count; i++)
        numbers[i] = (tfx_number){builder->operands[0].digits + i * each, each};
    builder->results[0] = reduction <= TFHEX_REDUCE_ARGMAX ? extreme(builder, reduction, numbers, count)
                                                           : from_flags(builder, reduction, numbers, count);
    free(numbers);
}
