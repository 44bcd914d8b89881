/* The library's version, as a caller gets it at run time. */
#include "base/version.h"

const char *tfhex_version(void) { return TFX_VERSION; }
