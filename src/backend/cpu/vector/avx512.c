/* The build compiles this for AVX-512 F and DQ. */
#define PATH tfx_avx512_path
#define PATH_NAME "avx512"
#define LANE_BITS 3
#include "backend/cpu/vector/path.h"
