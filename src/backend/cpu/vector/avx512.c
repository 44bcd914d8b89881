/* The build compiles this for AVX-512 F and DQ. */
#define ISA tfx_avx512_isa
#define ISA_NAME "avx512"
#define LANE_BITS 3
#include "backend/cpu/vector/isa.h"
