/* The noise of the sets that TFHE-rs publishes, which its server keys do not state. */
#ifndef TFX_PARAMS_PUBLISHED_H
#define TFX_PARAMS_PUBLISHED_H

#include "params/params.h"

/* If a listed set has these dimensions, gadgets and moduli, gives `params` its noise and returns true. */
bool tfx_take_published_noise(tfhex_params *params);

#endif
