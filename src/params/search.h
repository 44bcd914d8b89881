/* The cost by which tfhex_params_search ranks sets. */
#ifndef TFX_PARAMS_SEARCH_H
#define TFX_PARAMS_SEARCH_H

#include "params/params.h"

/* A lookup's share of a wide batch on an H100, in seconds. It is a fit to docs/performance.md. */
double tfx_lookup_cost(const tfhex_params *params);

#endif
