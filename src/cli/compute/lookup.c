/* One chunk of tfhex lookup. An untyped row takes one lookup; a typed value takes a tree of them. */
#include "cli/compute/computations.h"

/* Digits take fewer bootstraps, so they are tried first. A set that refuses them once goes bit by bit from then on. */
static tfhex_status look_up_values(workspace *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries) {
    const tfhex_status status = self->program ? TFHEX_ERROR_RANGE : look_up_digits(self, out, in, entries);
    return status == TFHEX_ERROR_RANGE || status == TFHEX_ERROR_NOISE ? look_up_bits(self, out, in, entries) : status;
}

tfhex_status compute_lookup(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    (void)first, (void)count;
    const task *what = self->task;
    if (has_type(what->shapes->type))
        return look_up_values(self, *out, *in, what->data);
    if (!self->table)
        TRY(tfhex_table_new(&self->table, self->context, what->data, what->data_size / sizeof(uint64_t)));
    return tfhex_lookup(self->stream, *out, *in, self->table);
}
