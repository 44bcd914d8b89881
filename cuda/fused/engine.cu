// The fused engine on the host: it lays out the key and the roots, and launches the kernels that suit a batch.
#include "engine.cuh"

namespace tfx::fused {
namespace {

template <class Shape>
tfhex_status place_spectra(tfx_queue *queue, const double *spectra, size_t first, size_t count) {
    using Layout = KeyLayout<Shape, false>;
    auto *keys = const_cast<double2 *>(engine_of(queue).job.keys);
    return for_each(queue, count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t poly = first + index / Shape::POINTS, p = index % Shape::POINTS;
        Layout::at(keys + poly / Shape::KEY_POLYS * Layout::VALUES, 0, unsigned(p), int(poly % Shape::KEY_POLYS)) =
            key_value<Shape>(spectra + index / Shape::POINTS * Shape::SIZE, p);
    });
}

// What the GPU runs at once with this kernel, which may be no rows.
tfhex_status measure_wave(tfx_wave &wave, const Gpu &gpu, const Kernel &kernel) {
    int count = 0;
    wave.cost = kernel.cost;
    TRY(allow_shared_bytes(kernel.function, kernel.shared_bytes));
    if (kernel.cluster > 1) {
        const Launch config({kernel.cluster, kernel.cluster}, kernel.threads, kernel.shared_bytes, nullptr);
        TRY(check(cudaOccupancyMaxActiveClusters(&count, kernel.function, &config), "loading a kernel"));
    } else {
        TRY(check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel.function, int(kernel.threads),
                                                                kernel.shared_bytes),
                  "loading a kernel"));
        wave.cost *= unsigned(count);
        count *= int(gpu.traits.multiprocessors);
    }
    wave.rows = size_t(count) * kernel.rows;
    return TFHEX_OK;
}

tfhex_status load_kernels(Engine &engine, const Gpu &gpu) {
    for (Kernel kernel : kernels_for(gpu.params).at) {
        if (!kernel.function || !tfx_select_usable(gpu.traits, kernel.staged, kernel.shared_bytes))
            continue;
        if (kernel.staged) // any other block on its multiprocessor would slow the whole chain of steps
            kernel.shared_bytes = gpu.traits.shared_bytes;
        tfx_wave wave{};
        TRY(measure_wave(wave, gpu, kernel));
        engine.kernels[engine.count] = kernel;
        engine.waves[engine.count] = wave;
        engine.count += wave.rows > 0;
    }
    REQUIRE(engine.count, TFHEX_ERROR_UNSUPPORTED, "no fused kernel for %s fits on the %s; use engine=cufft",
            gpu.params.name, gpu.hardware);
    return TFHEX_OK;
}

// The bootstrap key's buffer has these ahead of the steps.
tfhex_status load_tables(tfx_queue *queue, size_t key_values) {
    Gpu &gpu = gpu_of(queue);
    const size_t roots = 2 * gpu.shape.size, values = 2 * roots + sizeof(TeamTables) / sizeof(double2);
    TRY(tfx_buffer_reserve(&gpu, &gpu.bootstrap_key, values + key_values, sizeof(double2)));
    const auto *device = static_cast<const double2 *>(gpu.bootstrap_key.data);
    Job &job = engine_of(queue).job;
    job.roots = {device, reinterpret_cast<const Twiddle *>(device + roots)};
    job.team_tables = reinterpret_cast<const TeamTables *>(device + 2 * roots);
    job.keys = device + values;

    double2 *host = nullptr;
    TRY(ALLOCATE(host, values));
    make_roots(host, reinterpret_cast<Twiddle *>(host + roots), int(gpu.shape.size));
    make_twiddles(*reinterpret_cast<TeamTables *>(host + 2 * roots));
    const tfhex_status status = copy(queue, gpu.bootstrap_key.data, host, values * sizeof *host);
    free(host);
    return status;
}

} // namespace

tfhex_status limit_to_build(tfx_gpu_traits &traits) {
    cudaFuncAttributes attributes{};
    TRY(check(cudaFuncGetAttributes(&attributes, team_kernel<1, 0>(0).function), "loading a kernel"));
    traits.capability = unsigned(smaller(traits.capability, size_t(attributes.ptxVersion)));
    return TFHEX_OK;
}

tfhex_status prepare(tfx_queue *queue, const uint64_t *key) {
    Gpu &gpu = gpu_of(queue);
    Engine *engine = nullptr;
    TRY(ALLOCATE(engine, 1));
    gpu.engine_state = engine;
    engine->job.n = gpu.params.lwe_dimension;
    engine->job.steps = unsigned(rotation_steps(&gpu.params));
    engine->job.base_log = gpu.params.bootstrap.base_log;
    make_twiddles(engine->constants);
    TRY(load_kernels(*engine, gpu));
    gpu.wave = engine->waves[0].rows;
    if (gpu.params.grouping > 1) {
        TRY(load_tables(queue, bootstrap_key_ggsws(&gpu.params) * product_key_doubles(gpu.shape) / 2));
        return prepare_bundling(queue, key);
    }
    return with_shape(gpu.params, [&](auto shape) {
        TRY(load_tables(queue, size_t(engine->job.steps) * KeyLayout<decltype(shape), false>::VALUES));
        return upload_bootstrap_key(queue, key, place_spectra<decltype(shape)>);
    });
}

tfhex_status launch_rotation(tfx_queue *queue, const Kernel &kernel, const Job &job) {
    const Grid grid = {unsigned(divide_up(job.rows, kernel.rows)) * kernel.cluster, kernel.cluster};
    return launch(kernel.function, grid, kernel.threads, kernel.shared_bytes, queue, job, engine_of(queue).constants);
}

size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room) {
    return gpu.params.grouping > 1 ? multibit_bytes(gpu, plan_multibit(gpu, rows, room)) : 0;
}

size_t rotation_cost(const Gpu &gpu, size_t rows) {
    constexpr size_t BUNDLING = 20; // a row's, in the units of kernels.cu
    const Engine &engine = *static_cast<const Engine *>(gpu.engine_state);
    const tfx_share share = tfx_select_share(engine.waves, engine.count, rows);
    const Kernel &kernel = engine.kernels[share.kernel];
    const bool hidden = kernel.staged && tfx_select_overlap(&gpu.params, gpu.traits, {rows, SIZE_MAX}, kernel.cluster);
    return share.cost + (gpu.params.grouping > 1 && !hidden ? BUNDLING * rows : 0);
}

tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    const Engine &engine = engine_of(queue);
    Gpu &gpu = gpu_of(queue);
    const bool multibit = gpu.params.grouping > 1;
    const tfx_pass pass = multibit ? plan_multibit(gpu, rows, tfx_queue_room(queue)) : tfx_pass{rows, 0};
    if (multibit)
        TRY(tfx_buffer_reserve(&gpu, &queue->scratch, multibit_bytes(gpu, pass), 1));
    for (size_t done = 0; done < rows;) {
        const tfx_share share = tfx_select_share(engine.waves, engine.count, smaller(pass.rows, rows - done));
        Job job = engine.job;
        job.rotations = rotations + done;
        job.switched = switched + done * (job.n + 1);
        job.rows = share.rows;
        const Kernel &kernel = engine.kernels[share.kernel];
        TRY(multibit ? rotate_multibit(queue, kernel, job, pass.budget) : launch_rotation(queue, kernel, job));
        done += share.rows;
    }
    return TFHEX_OK;
}

} // namespace tfx::fused
