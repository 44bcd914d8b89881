/* Vectors of 128 bits, which every x86-64 and aarch64 has. Elsewhere the compiler takes them apart. */
#define ISA tfx_portable_isa
#define ISA_NAME "portable"
#define LANE_BITS 1
#include "backend/cpu/vector/isa.h"
