/* The search for the cheapest split of a batch. */
#include "cuda/fused/common/waves.h"

#include "cuda/runtime/select.h"

static size_t cost_of(tfx_wave wave, size_t rows) {
    return divide_up(rows, wave.rows) * wave.cost + rows * wave.row_cost;
}

/* Each kernel either takes all the rows, or takes its full waves and leaves the rest to narrower ones. */
tfx_choice tfx_select_kernel(const tfx_wave *kernels, size_t count, size_t rows) { /* NOLINT(misc-no-recursion) */
    tfx_choice best = {0, rows, SIZE_MAX};
    for (size_t i = 0; i < count; i++) {
        const size_t rest = rows % kernels[i].rows;
        tfx_choice choice = {i, rows, cost_of(kernels[i], rows)};
        if (rest && rest < rows && i + 1 < count) {
            const size_t split =
                cost_of(kernels[i], rows - rest) + tfx_select_kernel(kernels + i + 1, count - i - 1, rest).cost;
            if (split < choice.cost)
                choice = (tfx_choice){i, rows - rest, split};
        }
        if (choice.cost < best.cost)
            best = choice;
    }
    return best;
}
