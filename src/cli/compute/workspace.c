/* A worker's pool of batches. */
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

void free_batches(workspace *self) {
    while (self->batch_count)
        tfhex_batch_free(self->batches[--self->batch_count]);
}
