#include "base/version.h"

const char *tfhex_version(void) { return TFX_VERSION; }
