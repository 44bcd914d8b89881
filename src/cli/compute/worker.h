/* A worker: one device, or one list of devices, that computes the chunks of a task. */
#ifndef CLI_COMPUTE_WORKER_H
#define CLI_COMPUTE_WORKER_H

#include "cli/compute/workspace.h"

/* Prepares for a task, which must outlive the worker. It takes over the context. */
workspace worker_open(const task *what, tfhex_context *context);

/* Frees all that the worker holds, with its context. */
void worker_close(workspace *self);

/* Fills the chunk's results, which are the caller's to free even on failure. */
tfhex_status worker_compute(workspace *self, chunk *part);

#endif
