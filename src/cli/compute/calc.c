/* One chunk of tfhex calc: a single call of tfhex/integer.h. */
#include "cli/compute/computations.h"

/* The words of a clear operand that belong to one chunk. */
typedef struct clear_part {
    tfhex_type type;
    const uint64_t *words;
    size_t count;
} clear_part;

static clear_part part_of(const task *what, clear_side which, size_t first, size_t count) {
    const clear_list list = what->clear[which];
    const size_t words = value_words(list.type);
    const uint64_t *all = (const uint64_t *)what->data + list.offset;
    return list.count == 1 ? (clear_part){list.type, all, words}
                           : (clear_part){list.type, all + first * words, count * words};
}

/* A chunk's place counts from the start of the file. Where it has none, all bits stay set, so the least is the first.
 */
static tfhex_status find_place(workspace *self, tfhex_batch *place, const tfhex_batch **in, uint64_t first) {
    tfhex_batch *found = spare_batch(self), *moved = spare_batch(self);
    TRY(tfhex_integer_find(self->stream, place, found, in[0], in[1], self->task->type));
    if (!first)
        return TFHEX_OK;
    TRY(tfhex_integer_apply_clear(self->stream, moved, NULL, TFHEX_ADD, place, 0, (tfhex_type){TFHEX_UNSIGNED, 64},
                                  &first, 1));
    return tfhex_integer_select(self->stream, place, found, moved, place);
}

static tfhex_status compute_on_batches(workspace *self, tfhex_batch **out, const tfhex_batch **in, size_t first) {
    const task *what = self->task;
    switch (what->form) {
    case SELECT:
        return tfhex_integer_select(self->stream, *out, in[0], in[1], in[2]);
    case TERNARY:
        return tfhex_integer_multiply_divide(self->stream, *out, in[0], in[1], in[2]);
    case CAST:
        return tfhex_integer_cast(self->stream, *out, in[0], what->type);
    case SUM:
        return tfhex_integer_sum(self->stream, *out, in[0]);
    case FIND:
        return find_place(self, *out, in, first);
    case CONTAINS:
        return tfhex_integer_find(self->stream, spare_batch(self), *out, in[0], in[1], (tfhex_type){TFHEX_WIRES, 64});
    default:
        if (what->result_count == 1)
            return tfhex_integer_apply(self->stream, *out, what->operation, in[0], in[1]);
        if (what->operation == TFHEX_DIVIDE)
            return tfhex_integer_divide(self->stream, out[0], out[1], in[0], in[1]);
        return tfhex_integer_overflowing(self->stream, out[0], out[1], what->operation, in[0], in[1]);
    }
}

/* A clear value may lie beyond the type, so it is compared first, and the search is then for a flag that is set. */
static tfhex_status search_clear(workspace *self, tfhex_batch **out, const tfhex_batch *in, clear_part clear,
                                 size_t first) {
    tfhex_batch *flags = spare_batch(self), *set = spare_batch(self);
    TRY(tfhex_integer_apply_clear(self->stream, flags, NULL, TFHEX_EQUAL, in, 0, clear.type, clear.words, clear.count));
    TRY(tfhex_integer_trivial(self->stream, set, tfhex_batch_type(flags), &(uint64_t){1}, 1));
    return compute_on_batches(self, out, (const tfhex_batch *[3]){flags, set}, first);
}

/* Comparisons and shifts take clear values beyond their type. For the others, those become trivial ciphertexts. */
tfhex_status compute_calc(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    const task *what = self->task;
    const size_t before = has_type(what->clear[FIRST].type);
    const tfhex_batch *all[3] = {NULL};
    for (size_t i = 0; i < what->operand_count; i++)
        all[before + i] = in[i];
    for (clear_side which = FIRST; which <= LAST; which++) {
        if (!has_type(what->clear[which].type))
            continue;
        const clear_part clear = part_of(what, which, first, count);
        if (searches(what->form))
            return search_clear(self, out, *in, clear, first);
        if (what->form == COMPARISON || what->form == SHIFT)
            return tfhex_integer_apply_clear(self->stream, *out, NULL, what->operation, *in, which == FIRST, clear.type,
                                             clear.words, clear.count);
        tfhex_batch *trivial = spare_batch(self);
        TRY(tfhex_integer_trivial(self->stream, trivial, clear.type, clear.words, clear.count));
        all[which == FIRST ? 0 : what->form == SELECT || what->form == TERNARY ? 2 : 1] = trivial;
    }
    return compute_on_batches(self, out, all, first);
}
