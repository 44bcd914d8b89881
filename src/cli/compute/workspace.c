/* A worker's pool of batches, and the cost of its program. */
#include "cli/compute/workspace.h"

#include "cli/console/report.h"
#include "cli/console/support.h"

tfhex_batch *spare_batch(workspace *self) {
    if (self->taken == self->batch_count) {
        self->batches = (tfhex_batch **)reallocate((void *)self->batches, ++self->batch_count, sizeof *self->batches);
        must(tfhex_batch_new(self->stream, &self->batches[self->taken], TFHEX_LWE, 0));
    }
    return self->batches[self->taken++];
}

void report_program(const workspace *self) {
    const size_t instances = self->task->chunk_size;
    const size_t bytes = tfhex_context_memory(self->context) + tfhex_program_memory(self->program, instances);
    note("each instance takes %zu bootstraps%s, at a depth of %zu; with the key, %zu at a time take %.1f MB of memory",
         tfhex_program_bootstraps(self->program), tfhex_circuit_initial_state(self->circuit) ? " a cycle" : "",
         tfhex_program_depth(self->program), instances, (double)bytes * 1e-6);
}

void free_batches(workspace *self) {
    while (self->batch_count)
        tfhex_batch_free(self->batches[--self->batch_count]);
}
