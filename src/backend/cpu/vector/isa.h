/* Defines ISA, with vectors of 2^LANE_BITS lanes. */
#include "backend/cpu/vector/key.h"
#include "backend/cpu/vector/keyswitch.h"
#include "backend/cpu/vector/product.h"

const tfx_isa ISA = {ISA_NAME, LANES, prepare_key, multiply_row, multiply_by_bundles, keyswitch_rows};
