/* Putting the evaluation key on the device that the options choose. */
#ifndef CLI_COMPUTE_CONTEXT_H
#define CLI_COMPUTE_CONTEXT_H

#include "cli/console/arguments.h"

/* How a rank fits on a machine that it shares with other ranks. Outside MPI, both members are 0. */
typedef struct placement {
    size_t index;   /* its number on that machine, which chooses its GPU */
    size_t threads; /* its part of the machine's cores */
} placement;

/* Opens a context by --device, --threads and --memory, for the caller to free. It notes what "auto" chose. */
tfhex_context *open_context(const arguments *args, const tfhex_evalkey *key, placement place);

#endif
