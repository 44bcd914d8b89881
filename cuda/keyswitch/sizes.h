/* How the tensor-core keyswitch cuts up its matrix product. */
#ifndef TFX_CUDA_KEYSWITCH_SIZES_H
#define TFX_CUDA_KEYSWITCH_SIZES_H

#include "cuda/runtime/select.h"

/* A block of the tensor-core keyswitch makes this many rows and columns of output, this many digits at a time. */
enum { TFX_KS_ROWS = 128, TFX_KS_COLUMNS = 32, TFX_KS_DEPTH = 64 };

/* A column is eight bytes of a key row: one word, or two that are rounded to 32 bits. */
TFX_INLINE size_t keyswitch_columns(tfx_keyswitch shape) { return divide_up(shape.width * shape.key_bits, 64); }

/* How many rows to decompose at a time: a multiple of TFX_KS_ROWS, whose digits fit `room` if any do. */
size_t tfx_select_keyswitch_rows(tfx_keyswitch shape, size_t rows, size_t room);

/* How many digits of a row one block sums: a multiple of TFX_KS_DEPTH, and too few to overflow int32. */
size_t tfx_select_keyswitch_depth(tfx_keyswitch shape, tfx_gpu_traits gpu, size_t rows);

#endif
