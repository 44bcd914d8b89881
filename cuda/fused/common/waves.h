/* Splits a batch among kernels of different widths, so that it takes the least time. */
#ifndef TFX_CUDA_FUSED_COMMON_WAVES_H
#define TFX_CUDA_FUSED_COMMON_WAVES_H

#include <stddef.h>

/*
 * A wave is the rows that a kernel runs at once on the whole GPU. Its time hardly depends on whether it has them all.
 * Costs are nanoseconds for a whole blind rotation, so kernels compare even if their keys have different steps.
 */
typedef struct tfx_wave {
    size_t rows;
    size_t cost;     /* of a wave */
    size_t row_cost; /* of each row, on top of that */
} tfx_wave;

typedef struct tfx_choice {
    size_t kernel, rows;
    size_t cost; /* of the whole batch */
} tfx_choice;

/*
 * The first launch of the quickest way to run `rows`. A kernel leaves rows only to those after it in the list, which
 * should therefore go from the widest to the narrowest.
 */
tfx_choice tfx_select_kernel(const tfx_wave *kernels, size_t count, size_t rows);

#endif
