/* One device's work on a chunk: its operands go up, are computed on, and come back as results. */
#include "cli/compute/worker.h"

#include "cli/compute/computations.h"
#include "cli/console/report.h"
#include "cli/console/support.h"

#include <stdlib.h>

workspace worker_open(const task *what, tfhex_context *context) {
    workspace self = {.task = what, .context = context};
    must(tfhex_stream_new(&self.stream, context));
    if (what->kind == RUNNING_CIRCUIT)
        compile_circuit(&self);
    if (what->kind == RUNNING_GRAPH)
        compile_graph(&self);
    return self;
}

void worker_close(workspace *self) {
    free_batches(self);
    free((void *)self->batches);
    tfhex_table_free(self->table);
    tfhex_table_free(self->identity);
    tfhex_program_free(self->program);
    tfhex_circuit_free(self->circuit);
    tfhex_stream_free(self->stream);
    tfhex_context_free(self->context);
}

static tfhex_status keep_last(workspace *self, tfhex_batch *batch, size_t rows) {
    tfhex_term *terms = allocate(rows, sizeof *terms);
    for (size_t row = 0; row < rows; row++)
        terms[row] = (tfhex_term){row, 1, batch, tfhex_batch_rows(batch) - rows + row};
    const tfhex_status status = tfhex_linear(self->stream, batch, rows, terms, rows);
    free(terms);
    return status;
}

/* TFHE-rs's cast key leaves rows under the small key, from where only a lookup leads back. */
static tfhex_status refresh(workspace *self, tfhex_batch *batch) {
    if (!self->identity) {
        const size_t space = tfhex_params_space(tfhex_context_params(self->context));
        uint64_t *entries = allocate(space, sizeof *entries);
        for (size_t x = 0; x < space; x++)
            entries[x] = x;
        const tfhex_status status = tfhex_table_new(&self->identity, self->context, entries, space);
        free(entries);
        TRY(status);
    }
    return tfhex_lookup(self->stream, batch, batch, self->identity);
}

static tfhex_status upload(workspace *self, tfhex_batch *batch, const tfhex_ciphertext *slice, shape given,
                           size_t count) {
    const size_t rows = (given.count == 1 ? 1 : count) * given.rows;
    TRY(tfhex_batch_assign(self->stream, batch, slice));
    if (tfhex_batch_rows(batch) > rows)
        TRY(keep_last(self, batch, rows));
    if ((has_type(given.type) || self->task->kind == RUNNING_GRAPH) && tfhex_batch_kind(batch) != TFHEX_LWE)
        TRY(refresh(self, batch));
    return tfhex_batch_set_type(batch, given.type);
}

static tfhex_status compute(workspace *self, chunk *part, tfhex_batch **in, tfhex_batch **out) {
    static computation *const computations[] = {[LOOKING_UP] = compute_lookup,
                                                [CALCULATING] = compute_calc,
                                                [RUNNING_CIRCUIT] = compute_circuit,
                                                [RUNNING_GRAPH] = compute_graph};
    const task *what = self->task;
    for (size_t i = 0; i < what->operand_count; i++)
        TRY(upload(self, in[i] = spare_batch(self), part->operands[i], what->shapes[i], part->count));
    for (size_t i = 0; i < what->result_count; i++)
        out[i] = what->kind == PACKING ? in[i] : spare_batch(self);
    if (what->kind != PACKING)
        TRY(computations[what->kind](self, out, in, part->first, part->count));
    for (size_t i = 0; i < what->result_count; i++) {
        if (what->pack && !what->total)
            TRY(tfhex_pack(self->stream, out[i], out[i]));
        TRY(tfhex_batch_download(self->stream, &part->results[i], out[i]));
    }
    return TFHEX_OK;
}

tfhex_status worker_compute(workspace *self, chunk *part) {
    const size_t operand_count = self->task->operand_count;
    tfhex_batch **batches = (tfhex_batch **)allocate(operand_count + self->task->result_count, sizeof *batches);
    const tfhex_status status = compute(self, part, batches, batches + operand_count);
    free((void *)batches);
    self->taken = 0;
    if (status != TFHEX_OK)
        free_batches(self);
    return status;
}
