// Brings an evaluation key to the GPU without holding a second copy of it on either side. The key reaches the queue's
// scratch space a chunk at a time, and a kernel of the caller's moves each chunk into the layout that it wants.
#ifndef TFX_CUDA_RUNTIME_UPLOAD_CUH
#define TFX_CUDA_RUNTIME_UPLOAD_CUH

#include "cuda/runtime/transfer.cuh"

namespace tfx {

// Items `first` to `first + count` of a key, in device memory.
template <class Word>
struct KeyChunk {
    const Word *words;
    size_t first, count;
};

using PlaceKeyRows = tfhex_status(tfx_queue *queue, tfx_role role, KeyChunk<uint64_t> rows);
using PlaceSpectra = tfhex_status(tfx_queue *queue, const tfhex_params &params, double2 *prepared,
                                  KeyChunk<double> spectra);

// An item is a key row of the role's keyswitch key.
tfhex_status upload_keyswitch_key(tfx_queue *queue, tfx_role role, const uint64_t *key, PlaceKeyRows *place);

// An item is a polynomial, split into limbs as the engine wants and transformed by tfx_limbs_forward. That is done on
// the host, whose extended precision keeps the key's rounding out of the bootstrap's noise. `prepared` is first given
// room for `values` complex values.
tfhex_status upload_bootstrap_key(tfx_queue *queue, tfx_buffer &prepared, size_t values, const BootstrapKey &key,
                                  PlaceSpectra *place);

// Reserves `prepared` for `values` complex values, and copies there what fill(host memory) computes.
template <class Fill>
tfhex_status upload_table(tfx_queue *queue, tfx_buffer &prepared, size_t values, Fill fill) {
    TRY(tfx_buffer_reserve(queue->device, &prepared, values, sizeof(double2)));
    double2 *host = nullptr;
    TRY(ALLOCATE(host, values));
    fill(host);
    const tfhex_status status = copy_in(queue, prepared.data, host, values * sizeof *host);
    free(host);
    return status;
}

} // namespace tfx

#endif
