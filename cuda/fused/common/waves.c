/* The search for the cheapest split of a batch. */
#include "cuda/fused/common/waves.h"

#include "cuda/runtime/select.h"

enum { ROUND_COST = 12000 }; /* to start a round, and to make its first bundles */

static size_t bundling_time(tfx_wave wave, size_t rows) {
    return wave.bundling * divide_up(rows, TFX_BUNDLE_ROWS) * TFX_BUNDLE_ROWS;
}

/* A round goes at the pace of its slower side. */
static size_t round_cost(tfx_wave wave, size_t rows) {
    return ROUND_COST + larger(wave.cost, bundling_time(wave, rows) / (wave.places - rows));
}

/* Few rows hide little of the time that a task waits for its key, so they get three times the places that work needs.
 */
size_t tfx_select_places(tfx_wave wave, size_t rows) {
    return smaller(wave.places, rows + divide_up(3 * bundling_time(wave, rows), wave.cost));
}

tfx_wave tfx_bundling_wave(size_t places, size_t cost, size_t bundling) {
    tfx_wave wave = {0, cost, places, bundling};
    for (size_t rows = 1; rows < places; rows++)
        if (!wave.rows || round_cost(wave, rows) * wave.rows < round_cost(wave, wave.rows) * rows)
            wave.rows = rows;
    return wave;
}

/* With less than half of a wave's places left to make bundles, two rounds are quicker than one. */
size_t tfx_widest_round(tfx_wave wave) { return wave.rows + (wave.places - wave.rows) / 2; }

/* Full waves, and then either a narrow round, or none because some of the waves are made wider. */
static size_t rounds_cost(tfx_wave wave, size_t rows, size_t *first) {
    const size_t full = rows / wave.rows, rest = rows % wave.rows, wave_cost = round_cost(wave, wave.rows);
    size_t best = full * wave_cost + (rest ? round_cost(wave, rest) : 0);
    *first = smaller(rows, wave.rows);
    for (size_t wider = 1; rest && wider <= smaller(full, divide_up(rest, TFX_BUNDLE_ROWS)); wider++) {
        const size_t width = wave.rows + divide_up(rest, wider);
        if (width > tfx_widest_round(wave))
            continue;
        const size_t cost = (full - wider) * wave_cost + wider * round_cost(wave, width);
        if (cost < best)
            best = cost, *first = width;
    }
    return best;
}

size_t tfx_select_round(tfx_wave wave, size_t rows) {
    size_t first = 0;
    (void)rounds_cost(wave, rows, &first);
    return first;
}

static size_t cost_of(tfx_wave wave, size_t rows) {
    size_t first = 0;
    return wave.places ? rounds_cost(wave, rows, &first) : divide_up(rows, wave.rows) * wave.cost;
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
