/* Splits a batch among kernels of different widths, so that it takes the least time. */
#ifndef TFX_CUDA_FUSED_COMMON_WAVES_H
#define TFX_CUDA_FUSED_COMMON_WAVES_H

#include <stddef.h>

enum { TFX_BUNDLE_ROWS = 8 }; /* bundles are made for this many rows at a time */

/*
 * A wave is the rows that a kernel runs at once on the whole GPU. Its time hardly depends on whether it has them all.
 * Costs are nanoseconds for a whole blind rotation, so kernels compare even if their keys have different steps.
 *
 * A kernel that makes bundles as it goes has a fixed number of places, each a cluster of blocks. A row takes one, and
 * the rest make the bundles, so more rows than a wave can run at once, though more slowly. Each launch is a round.
 */
typedef struct tfx_wave {
    size_t rows;
    size_t cost;     /* of a wave */
    size_t places;   /* 0 for any other kernel */
    size_t bundling; /* the time for one place to make one row's bundles */
} tfx_wave;

/* The wave of such a kernel: the round that takes the least time a row. It has no rows if there are not two places. */
tfx_wave tfx_bundling_wave(size_t places, size_t cost, size_t bundling);

/* The rows of the first round of the quickest way for it to run `rows`, which never exceed tfx_widest_round. */
size_t tfx_select_round(tfx_wave wave, size_t rows);
size_t tfx_widest_round(tfx_wave wave);

/* The places that a round takes. A narrow one leaves those that it has no use for to other streams. */
size_t tfx_select_places(tfx_wave wave, size_t rows);

typedef struct tfx_choice {
    size_t kernel, rows;
    size_t cost; /* of the whole batch */
} tfx_choice;

/*
 * The kernel that starts the quickest way to run `rows`, and the rows that it takes. A kernel leaves rows only to those
 * after it in the list, which should therefore go from the widest to the narrowest.
 */
tfx_choice tfx_select_kernel(const tfx_wave *kernels, size_t count, size_t rows);

#endif
