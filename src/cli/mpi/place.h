/* How the ranks on one machine divide its GPUs and cores. */
#ifndef CLI_MPI_PLACE_H
#define CLI_MPI_PLACE_H

#include "cli/compute/context.h"

/* Finds this rank's placement. It is a collective call: every rank makes it, once MPI is initialised. */
placement find_place(void);

#endif
