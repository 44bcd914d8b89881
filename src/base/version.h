/* TFX_VERSION, the version of tfhex/core.h as a string literal. */
#ifndef TFX_BASE_VERSION_H
#define TFX_BASE_VERSION_H

#include "tfhex/core.h"

#define TFX_QUOTE(x) #x
#define TFX_DOTTED(major, minor, patch) TFX_QUOTE(major) "." TFX_QUOTE(minor) "." TFX_QUOTE(patch)
#define TFX_VERSION TFX_DOTTED(TFHEX_VERSION_MAJOR, TFHEX_VERSION_MINOR, TFHEX_VERSION_PATCH)

#endif
