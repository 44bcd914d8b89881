/* The build compiles this for AVX2 and FMA. */
#define PATH tfx_avx2_path
#define PATH_NAME "avx2"
#define LANE_BITS 2
#include "backend/cpu/vector/path.h"
