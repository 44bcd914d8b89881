/* The ring is as long as fits the cache, since spare slots absorb the unevenness of both sides. */
#include "cuda/fused/bundled/sizes.h"

enum {
    CACHED_BYTES = 30 << 20, /* an H100 has 50 MB of L2, in two halves that may each hold a copy of a line */
    LEAST_SLOTS = 2,
    STEPS_AT_ONCE = 3, /* for which bundles are being made, and whose keys pass through the cache meanwhile */
    MOST_SLOTS = 16,
    COUNTER_BYTES = 2 * sizeof(uint32_t),
};

size_t tfx_bundle_bytes(const tfhex_params *params) {
    return product_key_doubles(external_product_shape(params, false)) * sizeof(double);
}

/* A fit to groups of 4 and 5. The first term is mostly the L2 cache's, and the second the tensor cores'. */
unsigned tfx_bundling_cost(const tfhex_params *params) {
    return (unsigned)(tfx_bundle_bytes(params) / 1024 * (30 + 3 * step_ggsws(params) / 4));
}

static size_t other_bytes(const tfhex_params *params, size_t rows) {
    const size_t padded = divide_up(rows, TFX_BUNDLE_ROWS) * TFX_BUNDLE_ROWS;
    return padded * bootstrap_key_ggsws(params) * sizeof(uint16_t) + rotation_steps(params) * COUNTER_BYTES;
}

/* Short of room, slots go before rows do, since a narrow round leaves multiprocessors idle. */
tfx_ring_size tfx_select_ring(const tfhex_params *params, size_t rows, size_t room) {
    const size_t bundle = tfx_bundle_bytes(params);
    while (rows > 1 && LEAST_SLOTS * rows * bundle + other_bytes(params, rows) > room)
        rows--;
    const size_t slot = rows * bundle, other = other_bytes(params, rows);
    const size_t cached = CACHED_BYTES - smaller(CACHED_BYTES, STEPS_AT_ONCE * step_ggsws(params) * bundle);
    const size_t wanted = smaller(MOST_SLOTS * slot, larger((STEPS_AT_ONCE + 1) * slot, cached));
    const size_t bytes = larger(LEAST_SLOTS * slot, smaller(wanted, room - smaller(room, other)));
    return (tfx_ring_size){rows, (unsigned)(bytes / slot), bytes + other};
}
