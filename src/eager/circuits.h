/* Compiling with a stated cost of a level, so that tests can make the covers of any device. */
#ifndef TFX_EAGER_CIRCUITS_H
#define TFX_EAGER_CIRCUITS_H

#include "tfhex/circuit.h"

/* tfhex_program_new, as if a level took as long as `level_cost` bootstraps of every instance. */
tfhex_status tfx_program_new(tfhex_program **program, const tfhex_context *context, const tfhex_circuit *circuit,
                             size_t instances, double level_cost);

#endif
