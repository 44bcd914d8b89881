/* The cost by which tfhex_params_search ranks sets. */
#ifndef TFX_PARAMS_SEARCH_H
#define TFX_PARAMS_SEARCH_H

#include "params/params.h"

/* The seconds that one lookup adds to a wide batch on an H100. It is a fit to the peak rates in bench/results/. */
double tfx_lookup_cost(const tfhex_params *params);

#endif
