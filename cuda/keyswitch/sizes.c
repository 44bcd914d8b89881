/* The rows that a keyswitch decomposes at a time, and the length of a block's sums. */
#include "cuda/keyswitch/sizes.h"

enum {
    DIGIT_BYTES = 32 << 20,
    MAX_DEPTH = 1 << 17, /* 2^17 * 64 * 255 < 2^31 */
    MOST_SHARING = 16,
    BLOCK_OVERHEAD = 768, /* filling the pipeline and storing the sums take as long as this many digits */
};

size_t tfx_select_keyswitch_rows(tfx_keyswitch shape, size_t rows, size_t room) {
    return tfx_select_chunk(rows, keyswitch_digits(shape), smaller(DIGIT_BYTES, room), TFX_KS_ROWS);
}

/* Several blocks share each tile's sum if that fills the multiprocessors better: a narrow batch has few tiles. */
size_t tfx_select_keyswitch_depth(tfx_keyswitch shape, tfx_gpu_traits gpu, size_t rows) {
    const size_t tiles = divide_up(rows, TFX_KS_ROWS) * divide_up(keyswitch_columns(shape), TFX_KS_COLUMNS);
    const size_t digits = keyswitch_digits(shape), fewest = divide_up(digits, MAX_DEPTH);
    size_t best = 0, best_time = SIZE_MAX;
    for (size_t sharing = fewest; sharing < fewest + MOST_SHARING; sharing++) {
        const size_t depth = divide_up(digits / TFX_KS_DEPTH, sharing) * TFX_KS_DEPTH;
        const size_t time = divide_up(tiles * sharing, gpu.multiprocessors) * (depth + BLOCK_OVERHEAD);
        if (time < best_time)
            best = depth, best_time = time;
    }
    return best;
}
