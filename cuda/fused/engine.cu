// The fused engine on the host. It only chooses among the families' descriptions of their kernels.
#include "cuda/fused/engine.cuh"

#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/horner/family.cuh"
#include "cuda/fused/warp_pair/family.cuh"
#include "cuda/runtime/launch.cuh"

namespace tfx {
namespace fused {
namespace {

// From those for the widest batches to those for the narrowest, as tfx_select_kernel wants their kernels.
constexpr const Family *FAMILIES[] = {&WARP_PAIR_FAMILY, &CLUSTER_FAMILY, &HORNER_FAMILY, &BUNDLED_FAMILY};
constexpr size_t FAMILY_COUNT = std::extent_v<decltype(FAMILIES)>, MOST_KERNELS = FAMILY_COUNT * Kernels::MOST;

} // namespace
} // namespace fused

struct FusedEngine {
    fused::Constants constants;

    // The kernels that run on this GPU, with the wave of each and the number of its bootstrap key.
    size_t count;
    fused::LoadedKernel kernels[fused::MOST_KERNELS];
    tfx_wave waves[fused::MOST_KERNELS];
    size_t keys[fused::MOST_KERNELS];

    // The keys and tables in device memory, each under the function that made it and the key that it is for.
    struct Prepared {
        fused::Prepare *maker;
        size_t key;
        tfx_buffer buffer;
    } prepared[2 * fused::FAMILY_COUNT];
};

namespace fused {
namespace {

// Of the keys that a family supports, it takes the one with the fewest steps. With none, this is keys.count.
size_t key_for(const Family &family, const BootstrapKeys &keys) {
    size_t best = keys.count;
    for (size_t i = 0; i < keys.count; i++)
        if (family.supports(keys.at[i].params) &&
            (best == keys.count || rotation_steps(&keys.at[i].params) < rotation_steps(&keys.at[best].params)))
            best = i;
    return best;
}

// What the GPU runs at once with this kernel, which may be no rows. A part of a GPU, such as MIG makes, may have no
// room for a cluster, or may refuse the question.
tfhex_status measure_wave(tfx_wave &wave, const Gpu &gpu, const Kernel &kernel, size_t steps) {
    const void *function = kernel.function;
    int count = 0;
    size_t cost = steps * kernel.cost;
    TRY(allow_shared_bytes(function, kernel.shared_bytes));
    if (kernel.cluster > 1) {
        const Launch config({kernel.cluster, kernel.cluster}, kernel.threads, kernel.shared_bytes, nullptr);
        if (cudaOccupancyMaxActiveClusters(&count, function, &config) != cudaSuccess) {
            (void)cudaGetLastError();
            count = 0;
        }
    } else {
        TRY(check(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, function, int(kernel.threads), kernel.shared_bytes),
            "loading a kernel"));
        cost *= size_t(count);
        count *= int(gpu.traits.multiprocessors);
    }
    if (kernel.bundling)
        wave = tfx_bundling_wave(gpu.traits.cooperative ? size_t(count) : 0, cost, steps * kernel.bundling);
    else
        wave = {size_t(count) * kernel.rows, cost, 0, 0};
    return TFHEX_OK;
}

// Families differ in their arithmetic, so reproducible results take only the first that has kernels. Otherwise all are
// wanted, unless there is a memory cap and a later one lays out the same key in another way.
bool is_wanted(const Gpu &gpu, const Family &family, const BootstrapKeys &keys) {
    if (gpu.reproducible)
        return gpu.fused->count == 0;
    bool later = false, copied = false;
    for (const Family *other : FAMILIES) {
        copied |= later && other->prepare_key != family.prepare_key && key_for(*other, keys) == key_for(family, keys);
        later |= other == &family;
    }
    return !(copied && (gpu.first ? gpu.first->cap : gpu.cap));
}

// Adds those of a family's kernels that the GPU runs.
tfhex_status load_family(Gpu &gpu, const Family &family, const BootstrapKeys &keys) {
    FusedEngine &engine = *gpu.fused;
    const size_t key = key_for(family, keys);
    if (key == keys.count)
        return TFHEX_OK;
    const tfhex_params &params = keys.at[key].params;
    Kernels kernels{};
    TRY(family.list(kernels, params));
    for (Kernel kernel : kernels.at) {
        if (!kernel.function || !tfx_select_usable(gpu.traits, kernel.staged, kernel.cluster, kernel.shared_bytes))
            continue;
        if (gpu.reproducible && kernel.arithmetic != Arithmetic::CANONICAL)
            continue;
        if (kernel.staged) // any other block on its multiprocessor would slow the whole chain of steps
            kernel.shared_bytes = gpu.traits.shared_bytes;
        tfx_wave wave{};
        TRY(measure_wave(wave, gpu, kernel, rotation_steps(&params)));
        if (wave.rows == 0)
            continue;
        engine.kernels[engine.count] = {kernel, &family, params, wave, nullptr, nullptr, &engine.constants};
        engine.waves[engine.count] = wave;
        engine.keys[engine.count++] = key;
    }
    return TFHEX_OK;
}

// Finds what `maker` makes of a key, and has it made if no kernel has asked before.
tfhex_status find_prepared(tfx_queue *queue, const double2 *&data, Prepare *maker, const BootstrapKeys &keys,
                           size_t key) {
    FusedEngine::Prepared *entry = gpu_of(queue).fused->prepared;
    while (entry->maker && (entry->maker != maker || entry->key != key))
        entry++;
    if (!entry->maker) {
        *entry = {maker, key, {}};
        TRY(maker(queue, entry->buffer, keys.at[key]));
    }
    data = static_cast<const double2 *>(entry->buffer.data);
    return TFHEX_OK;
}

// What each kernel would need, were it given all of a batch.
struct Needs {
    Scratch of[MOST_KERNELS];
    size_t bytes = 0; // enough for any of them

    Needs(const FusedEngine &engine, size_t rows, size_t room) {
        for (size_t i = 0; i < engine.count; i++) {
            const LoadedKernel &kernel = engine.kernels[i];
            of[i] = kernel.family->scratch ? kernel.family->scratch(kernel, rows, room) : Scratch{0, rows};
            bytes = of[i].bytes > bytes ? of[i].bytes : bytes;
        }
    }
};

// The next launch. If the best kernel cannot take all its rows at once, another may be better for as many as it can.
tfx_choice choose(const FusedEngine &engine, const Needs &needs, size_t rows) {
    tfx_choice choice = tfx_select_kernel(engine.waves, engine.count, rows);
    while (choice.rows > needs.of[choice.kernel].rows)
        choice = tfx_select_kernel(engine.waves, engine.count, needs.of[choice.kernel].rows);
    return choice;
}

} // namespace

tfhex_status open(Gpu &gpu, const BootstrapKeys &keys) {
    TRY(ALLOCATE(gpu.fused, 1));
    make_twiddles(gpu.fused->constants);
    for (const Family *family : FAMILIES)
        if (is_wanted(gpu, *family, keys))
            TRY(load_family(gpu, *family, keys));
    if (gpu.fused->count)
        gpu.wave = gpu.fused->waves[0].rows;
    else
        close(gpu);
    return TFHEX_OK;
}

tfhex_status prepare(tfx_queue *queue, const BootstrapKeys &keys) {
    FusedEngine &engine = *gpu_of(queue).fused;
    for (size_t i = 0; i < engine.count; i++) {
        LoadedKernel &kernel = engine.kernels[i];
        TRY(find_prepared(queue, kernel.tables, kernel.family->prepare_tables, keys, engine.keys[i]));
        TRY(find_prepared(queue, kernel.key, kernel.family->prepare_key, keys, engine.keys[i]));
    }
    return TFHEX_OK;
}

void close(Gpu &gpu) {
    if (!gpu.fused)
        return;
    for (FusedEngine::Prepared &entry : gpu.fused->prepared)
        tfx_buffer_release(&gpu, &entry.buffer);
    free(gpu.fused);
    gpu.fused = nullptr;
}

size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room) { return Needs(*gpu.fused, rows, room).bytes; }

size_t rotation_cost(const Gpu &gpu, size_t rows) {
    return tfx_select_kernel(gpu.fused->waves, gpu.fused->count, rows).cost;
}

tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    const FusedEngine &engine = *gpu_of(queue).fused;
    const Needs needs(engine, rows, tfx_queue_room(queue));
    TRY(tfx_buffer_reserve(queue->device, &queue->scratch, needs.bytes, 1));
    for (size_t done = 0; done < rows;) {
        const tfx_choice choice = choose(engine, needs, rows - done);
        const LoadedKernel &kernel = engine.kernels[choice.kernel];
        const Rows part = Rows{rotations, switched, rows}.part(kernel.params, done, choice.rows);
        TRY(kernel.family->rotate(queue, kernel, part, needs.of[choice.kernel]));
        done += choice.rows;
    }
    return TFHEX_OK;
}

} // namespace fused
} // namespace tfx
