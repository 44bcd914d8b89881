/* The rows that a keyswitch decomposes at a time, and the length of a block's sums. */
#include "cuda/keyswitch/sizes.h"

enum {
    DIGIT_BYTES = 32 << 20,
    MAX_DEPTH = 1 << 17, /* 2^17 * 64 * 255 < 2^31 */
    MIN_DEPTH = 512,     /* shallower blocks spend their time filling the pipeline */
};

size_t tfx_select_keyswitch_rows(tfx_keyswitch shape, size_t rows, size_t room) {
    return tfx_select_chunk(rows, keyswitch_digits(shape), smaller(DIGIT_BYTES, room), TFX_KS_ROWS);
}

size_t tfx_select_keyswitch_depth(tfx_keyswitch shape, tfx_gpu_traits gpu, size_t rows) {
    const size_t tiles = divide_up(rows, TFX_KS_ROWS) * divide_up(shape.width, TFX_KS_WORDS);
    const size_t digits = keyswitch_digits(shape);
    /* A narrow batch has fewer tiles than the GPU has multiprocessors, so several blocks share each tile's sum. */
    const size_t sharing = smaller(gpu.multiprocessors / tiles, digits / MIN_DEPTH);
    const size_t depth = divide_up(digits / TFX_KS_DEPTH, at_least_one(sharing)) * TFX_KS_DEPTH;
    return smaller(depth, MAX_DEPTH);
}
