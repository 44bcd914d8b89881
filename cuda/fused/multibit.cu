// A multi-bit rotation: bundle some steps, run them, and repeat.
//
// If the rotation leaves multiprocessors free, they bundle its next steps meanwhile. That kernel may start once all the
// rotation's blocks have, and no kernel ever waits for one that comes after it, so no mix of streams can deadlock.
#include "engine.cuh"

namespace tfx::fused {
namespace {

struct Scratch {
    size_t bundle_bytes, accumulator_bytes, power_bytes;

    Scratch(const Gpu &gpu, tfx_pass pass)
        : bundle_bytes(tfx_select_bundle_bytes(&gpu.params, pass)),
          accumulator_bytes(pass.rows * gpu.shape.polys * gpu.shape.size * sizeof(uint64_t)),
          power_bytes(powers_count(gpu.params, pass.rows) * sizeof(uint16_t)) {}
};

} // namespace

// Powers come in whole tiles of rows, so one row's are set aside for the padding.
tfx_pass plan_multibit(const Gpu &gpu, size_t rows, size_t room) {
    const Scratch one(gpu, {1, 0});
    const size_t row_bytes = one.accumulator_bytes + bootstrap_key_ggsws(&gpu.params) * sizeof(uint16_t);
    const size_t wave = static_cast<const Engine *>(gpu.engine_state)->waves[0].rows;
    return tfx_select_pass(&gpu.params, wave, rows, row_bytes, room - smaller(room, one.power_bytes));
}

size_t multibit_bytes(const Gpu &gpu, tfx_pass pass) {
    const Scratch sizes(gpu, pass);
    return sizes.bundle_bytes + sizes.accumulator_bytes + sizes.power_bytes;
}

tfhex_status rotate_multibit(tfx_queue *queue, const Kernel &kernel, const Job &job, size_t budget) {
    const Gpu &gpu = gpu_of(queue);
    const tfx_pass pass = {job.rows, budget};
    const Scratch sizes(gpu, pass);
    char *memory = static_cast<char *>(queue_of(queue).scratch.data);
    auto *bundles = reinterpret_cast<double2 *>(memory);
    auto *accumulators = reinterpret_cast<uint64_t *>(memory + sizes.bundle_bytes);
    auto *powers = reinterpret_cast<uint16_t *>(memory + sizes.bundle_bytes + sizes.accumulator_bytes);
    TRY(list_powers(queue, powers, job.switched, job.rows));

    const bool overlap = kernel.staged && tfx_select_overlap(&gpu.params, gpu.traits, pass, kernel.cluster);
    for (size_t done = 0; done < job.steps;) {
        Job leg = job;
        leg.steps = unsigned(tfx_select_leg(&gpu.params, pass, done, overlap));
        leg.resume = done ? accumulators : nullptr;
        leg.suspend = done + leg.steps < job.steps ? accumulators : nullptr;
        double2 *own = bundles + (overlap ? done * job.rows * product_key_doubles(gpu.shape) / 2 : 0);
        leg.keys = own;
        TRY(bundle(queue, {own, powers, job.rows, done, leg.steps,
                           overlap && done ? unsigned(job.rows) * kernel.cluster : 0}));
        TRY(launch_rotation(queue, kernel, leg));
        done += leg.steps;
    }
    return TFHEX_OK;
}

} // namespace tfx::fused
