/* Defines PATH, with vectors of 2^LANE_BITS lanes. */
#include "cpu/vector/key.h"
#include "cpu/vector/keyswitch.h"
#include "cpu/vector/product.h"

const tfx_path PATH = {PATH_NAME, LANES, prepare_key, multiply_row, multiply_by_bundles, keyswitch_rows};
