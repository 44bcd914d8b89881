/* One chunk of tfhex calc: a single call of tfhex/integer.h, with any clear operand as a trivial ciphertext. */
#include "cli/compute/computations.h"

tfhex_status compute_calc(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    const task *what = self->task;
    const tfhex_batch *all[3] = {NULL};
    for (size_t i = 0; i < what->operand_count; i++)
        all[i] = in[i];
    if (what->data_size) {
        const size_t words = value_words(what->type);
        const bool single = what->data_size == words * sizeof(uint64_t);
        tfhex_batch *clear = spare_batch(self);
        TRY(tfhex_integer_trivial(self->stream, clear, what->type,
                                  (uint64_t *)what->data + (single ? 0 : first * words),
                                  single ? words : count * words));
        all[what->operand_count] = clear;
    }
    if (what->form == SELECT)
        return tfhex_integer_select(self->stream, *out, all[0], all[1], all[2]);
    if (what->form == CAST)
        return tfhex_integer_cast(self->stream, *out, all[0], what->type);
    if (what->form == SUM)
        return tfhex_integer_sum(self->stream, *out, all[0]);
    if (what->result_count == 1)
        return tfhex_integer_apply(self->stream, *out, what->operation, all[0], all[1]);
    if (what->operation == TFHEX_DIVIDE)
        return tfhex_integer_divide(self->stream, out[0], out[1], all[0], all[1]);
    return tfhex_integer_overflowing(self->stream, out[0], out[1], what->operation, all[0], all[1]);
}
