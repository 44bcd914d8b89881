/*
 * Compiles the kernels for one instruction set. The file that includes this defines ISA, the name of their table,
 * ISA_NAME, as the option spells it, and LANE_BITS, the logarithm of the doubles in a vector.
 */
#include "backend/cpu/vector/key.h"
#include "backend/cpu/vector/keyswitch.h"
#include "backend/cpu/vector/product.h"

const tfx_isa ISA = {ISA_NAME, LANES, prepare_key, multiply_row, multiply_by_bundles, keyswitch_rows};
