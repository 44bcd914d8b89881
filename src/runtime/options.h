/* A context's options, from their text. */
#ifndef TFX_RUNTIME_OPTIONS_H
#define TFX_RUNTIME_OPTIONS_H

#include "backend/backend.h"

/* Sets all of `options`: as `given` says, and otherwise to the defaults. */
tfhex_status tfx_options_read(tfx_options *options, const char *given);

#endif
