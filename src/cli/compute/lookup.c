/* One chunk of tfhex lookup. An untyped row takes one lookup; a typed value takes the tree of them in radix.c. */
#include "cli/compute/computations.h"

tfhex_status compute_lookup(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    (void)first, (void)count;
    const task *what = self->task;
    if (has_type(what->shapes->type))
        return look_up_values(self, *out, *in, what->data);
    if (!self->table)
        TRY(tfhex_table_new(&self->table, self->context, what->data, what->data_size / sizeof(uint64_t)));
    return tfhex_lookup(self->stream, *out, *in, self->table);
}
