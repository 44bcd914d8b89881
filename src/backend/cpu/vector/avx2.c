/* The build compiles this for AVX2 and FMA. */
#define ISA tfx_avx2_isa
#define ISA_NAME "avx2"
#define LANE_BITS 2
#include "backend/cpu/vector/isa.h"
