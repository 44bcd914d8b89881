// Gadget products of any shape, around cuFFT's batched transforms, and blind rotations made of them:
//
//     out = base + sum over terms of digit(in, term) * key[term]     in Z[X] / (X^N + 1), modulo 2^64
//
// Coefficients j and j + N/2 make one complex value, which is twisted by exp(i pi j / N) so that a cyclic transform of
// N/2 points is negacyclic. A product is five launches: decompose, transform, multiply, transform back, accumulate.
// Each thread has one complex position of one polynomial. Every stage passes through device memory, so this is several
// times slower than a fused kernel, but it asks nothing of the shape. Rows go in chunks, to bound the scratch space.
//
// The key's words are split into limbs (math/limbs.h). The exact engine takes limbs so narrow that every sum rounds to
// the right integer; the cufft engine takes only as many as keep the rounding error within the noise model.
//
// A multi-bit step's bundle differs from row to row, so it is never stored: the multiply launch sums it as it goes.
#include "cuda/cufft/products.cuh"

#include "cuda/cufft/plans.cuh"
#include "cuda/runtime/complex.cuh"
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::cufft {
namespace {

constexpr size_t SCRATCH_BYTES = 256 << 20;

// A thread's polynomial and position.
struct Position {
    size_t poly, j, points;

    __device__ Position(size_t index, size_t size) : j(index & (size / 2 - 1)), points(size / 2) {
        poly = index >> (__ffs(int(points)) - 1);
    }

    // z^power, with z = exp(i pi / N).
    __device__ double2 root(double power) const {
        double2 value;
        sincospi(power / double(2 * points), &value.y, &value.x);
        return value;
    }

    __device__ double2 twist(double sign) const { return root(sign * double(j)); }

    // X^power in a twisted cuFFT spectrum, whose position j is the value at z^(1 - 4j).
    __device__ double2 monomial(size_t power) const { return root(double(power * (1 - 4 * j) & (4 * points - 1))); }
};

// The rotations of each row, from its modulus-switched mask. Null words mean none. A classic step rotates its input by
// one word, and a multi-bit step rotates each of its keys by a sum of several.
struct Powers {
    const uint64_t *words;
    size_t stride;
    unsigned shift, grouping;

    __device__ bool bundled() const { return grouping > 1; }

    __device__ size_t of(size_t row) const { return words && !bundled() ? words[row * stride] >> shift : 0; }

    __device__ size_t of_key(size_t row, unsigned pattern) const {
        return group_word(words + row * stride, grouping, pattern, uint64_t(1) << shift) >> shift;
    }
};

// The plans and scratch space for chunks of up to `items` products. A shorter chunk transforms a stale tail too,
// which nothing reads.
struct Workspace {
    tfx_queue *queue;
    cufftHandle forward, inverse;
    double2 *digits; // [item][slot][polynomial]
    double2 *sums;   // [item][polynomial][limb]
    void *extra;
};

size_t item_bytes(tfx_product_shape shape) {
    return (product_terms(shape) + shape.polys * shape.limbs.count) * shape.size * sizeof(double);
}

size_t accumulator_bytes(tfx_product_shape shape) { return shape.polys * shape.size * sizeof(uint64_t); }

size_t rotation_rows(tfx_product_shape shape, size_t rows, size_t room) {
    return tfx_select_chunk(rows, item_bytes(shape) + accumulator_bytes(shape), smaller(SCRATCH_BYTES, room), 1);
}

tfhex_status workspace_new(Workspace &work, tfx_queue *handle, tfx_product_shape shape, size_t items,
                           size_t extra_bytes) {
    Queue &queue = queue_of(handle);
    const size_t points = shape.size / 2, digits = items * product_terms(shape);
    const size_t sums = items * shape.polys * shape.limbs.count;
    work.queue = handle;
    TRY(tfx_buffer_reserve(queue.device, &queue.scratch, items * item_bytes(shape) + extra_bytes, 1));
    TRY(transform_plan(queue, work.forward, points, digits));
    TRY(transform_plan(queue, work.inverse, points, sums));
    work.digits = static_cast<double2 *>(queue.scratch.data);
    work.sums = work.digits + digits * points;
    work.extra = work.sums + sums * points;
    return TFHEX_OK;
}

// Splits key polynomials into limbs and transforms them, divided by N/2 as the inverse needs.
tfhex_status transform_keys(tfx_queue *queue, tfx_product_shape shape, cufftHandle plan, double2 *spectra,
                            const uint64_t *words, size_t polys) {
    TRY(for_each(queue, polys * shape.size / 2, [=] __device__(size_t index) {
        const Position at(index, shape.size);
        const uint64_t *poly = words + at.poly * shape.size;
        const double2 twist = at.twist(1), scaled = {twist.x / double(at.points), twist.y / double(at.points)};
        for (unsigned limb = 0; limb < shape.limbs.count; limb++)
            spectra[(at.poly * shape.limbs.count + limb) * at.points + at.j] = multiply(
                {limb_split(shape.limbs, poly[at.j], limb), limb_split(shape.limbs, poly[at.j + at.points], limb)},
                scaled);
    }));
    return transform(queue_of(queue), plan, spectra, CUFFT_FORWARD);
}

tfhex_status decompose(Workspace work, const tfx_products &job, Powers powers) {
    const tfx_product_shape shape = job.shape;
    return for_each(work.queue, job.count * shape.polys * shape.size / 2, [=] __device__(size_t index) {
        const Position at(index, shape.size);
        const size_t item = unsigned(at.poly) / unsigned(shape.polys), first = at.poly * shape.size;
        const auto rounded = [&](size_t j) {
            const uint64_t word = rotated_coefficient(job.in + first, shape.size, powers.of(item), j);
            const uint64_t operand = job.base ? word - job.base[first + j] : word;
            return gadget_round(shape.gadget, powers.bundled() ? bundle_input_word(shape, operand) : operand);
        };
        int64_t re = rounded(at.j), im = rounded(at.j + at.points);
        const double2 twist = at.twist(1);
        double2 *digit = work.digits + (item * (product_terms(shape) - shape.polys) + at.poly) * at.points + at.j;
        for (unsigned slot = 0; slot < shape.gadget.levels; slot++, digit += shape.polys * at.points)
            *digit = multiply(
                {double(gadget_next_digit(shape.gadget, &re)), double(gadget_next_digit(shape.gadget, &im))}, twist);
    });
}

tfhex_status multiply_by_keys(Workspace work, const tfx_products &job, Powers powers, const double2 *keys) {
    const size_t size = job.shape.size, terms = product_terms(job.shape);
    const auto outputs = unsigned(job.shape.polys * job.shape.limbs.count), share = unsigned(job.share);
    return for_each(work.queue, job.count * outputs * size / 2, [=] __device__(size_t index) {
        const Position at(index, size);
        const unsigned item = unsigned(at.poly) / outputs, output = unsigned(at.poly) % outputs;
        const double2 *digit = work.digits + item * terms * at.points + at.j;
        const double2 *key = keys + (item / share * terms * outputs + output) * at.points + at.j;
        const auto product = [&](size_t ggsw) {
            double2 sum = {0, 0};
            for (size_t term = 0; term < terms; term++)
                sum = multiply_add(digit[term * at.points], key[(ggsw * terms + term) * outputs * at.points], sum);
            return sum;
        };
        double2 sum = product(0); // the pattern 0 selects no word
        for (unsigned pattern = 1; powers.bundled() && pattern < 1U << powers.grouping; pattern++)
            sum = multiply_add(at.monomial(powers.of_key(item, pattern)), product(pattern), sum);
        work.sums[index] = sum;
    });
}

tfhex_status accumulate(Workspace work, const tfx_products &job) {
    const tfx_product_shape shape = job.shape;
    return for_each(work.queue, job.count * shape.polys * shape.size / 2, [=] __device__(size_t index) {
        const Position at(index, shape.size);
        const size_t low = at.poly * shape.size + at.j, high = low + at.points;
        const double2 untwist = at.twist(-1);
        uint64_t re = job.base ? job.base[low] : 0, im = job.base ? job.base[high] : 0;
        for (unsigned limb = 0; limb < shape.limbs.count; limb++) {
            const double2 value = multiply(work.sums[(at.poly * shape.limbs.count + limb) * at.points + at.j], untwist);
            re += limb_join(shape.limbs, value.x, limb);
            im += limb_join(shape.limbs, value.y, limb);
        }
        job.out[low] = re;
        job.out[high] = im;
    });
}

// One chunk. The job's own keys are ignored in favour of their spectra.
tfhex_status gadget_products(Workspace work, const tfx_products &job, Powers powers, const double2 *keys) {
    TRY(decompose(work, job, powers));
    TRY(transform(queue_of(work.queue), work.forward, work.digits, CUFFT_FORWARD));
    TRY(multiply_by_keys(work, job, powers, keys));
    TRY(transform(queue_of(work.queue), work.inverse, work.sums, CUFFT_INVERSE));
    return accumulate(work, job);
}

tfhex_status rotate_chunk(Workspace work, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    const Gpu &gpu = gpu_of(work.queue);
    const size_t n = gpu.params.lwe_dimension, size = gpu.shape.size, width = gpu.shape.polys * size;
    const unsigned shift = floor_log2(switch_unit(&gpu.params));
    auto *accumulators = static_cast<uint64_t *>(work.extra);
    TRY(for_each(work.queue, rows * width, [=] __device__(size_t index) {
        const size_t row = index / width, j = index % size;
        const size_t start = 0 - (Powers{switched + n, n + 1, shift, 1}.of(row) + rotations[row].shift);
        accumulators[index] = rotated_coefficient(rotations[row].table + (index % width - j), size, start, j);
    }));

    const unsigned grouping = gpu.params.grouping;
    const uint64_t *base = grouping == 1 ? accumulators : nullptr;
    const tfx_products step = {gpu.shape, accumulators, accumulators, base, nullptr, rows, rows};
    const auto *key = static_cast<const double2 *>(gpu.bootstrap_key.data);
    for (size_t i = 0; i < n; i += grouping, key += step_ggsws(&gpu.params) * product_key_doubles(gpu.shape) / 2)
        TRY(gadget_products(work, step, {switched + i, n + 1, shift, grouping}, key));

    return for_each(work.queue, rows * size, [=] __device__(size_t index) {
        const size_t row = index / size;
        const tfx_rotation rotation = rotations[row];
        for (size_t i = index % size; i < rotation_output_words(rotation, size, width - size); i += size)
            rotation.out[i] = rotation_output_word(rotation, accumulators + row * width, size, width - size, i);
    });
}

// From the host's order of positions to that of Position::monomial.
tfhex_status place_spectra(tfx_queue *queue, const tfhex_params &, double2 *prepared, KeyChunk<double> chunk) {
    const tfx_product_shape shape = gpu_of(queue).shape;
    const size_t points = shape.size / 2;
    const unsigned bits = floor_log2(points);
    double2 *key = prepared + chunk.first * shape.limbs.count * points;
    return for_each(queue, chunk.count * shape.limbs.count * points, [=] __device__(size_t index) {
        const Position at(index, shape.size);
        const double *value = chunk.words + at.poly * shape.size + bit_reverse(0 - at.j, bits);
        key[index] = {value[0], value[points]};
    });
}

} // namespace

tfhex_status prepare(tfx_queue *queue, const BootstrapKey &key) {
    Gpu &gpu = gpu_of(queue);
    TRY(transforms_load(queue_of(queue))); // if cuFFT is missing, say so now
    const size_t values = bootstrap_key_ggsws(&key.params) * product_key_doubles(gpu.shape) / 2;
    return upload_bootstrap_key(queue, gpu.bootstrap_key, values, key, place_spectra);
}

size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room) {
    return rotation_rows(gpu.shape, rows, room) * (item_bytes(gpu.shape) + accumulator_bytes(gpu.shape));
}

tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    const Gpu &gpu = gpu_of(queue);
    const size_t chunk = rotation_rows(gpu.shape, rows, tfx_queue_room(queue));
    Workspace work{};
    TRY(workspace_new(work, queue, gpu.shape, chunk, chunk * accumulator_bytes(gpu.shape)));
    for (size_t first = 0; first < rows; first += chunk)
        TRY(rotate_chunk(work, rotations + first, switched + first * (gpu.params.lwe_dimension + 1),
                         smaller(chunk, rows - first)));
    return TFHEX_OK;
}

tfhex_status products(tfx_queue *queue, const tfx_products *job) {
    const tfx_product_shape shape = job->shape;
    const size_t key_bytes = product_key_doubles(shape) * sizeof(double), key_polys = product_key_polys(shape);
    const bool one_key = job->share == job->count;
    const size_t room = tfx_queue_room(queue), for_items = room - (one_key ? smaller(room, key_bytes) : 0);
    const size_t chunk = tfx_select_chunk(job->count, item_bytes(shape) + key_bytes / job->share,
                                          smaller(SCRATCH_BYTES, for_items), one_key ? 1 : job->share);
    const size_t most_keys = divide_up(chunk, job->share);
    Workspace work{};
    cufftHandle key_plan = 0;
    TRY(workspace_new(work, queue, shape, chunk, most_keys * key_bytes));
    TRY(transform_plan(queue_of(queue), key_plan, shape.size / 2, most_keys * key_polys * shape.limbs.count));
    auto *spectra = static_cast<double2 *>(work.extra);

    for (size_t first = 0; first < job->count; first += chunk) {
        const size_t offset = first * shape.polys * shape.size, count = smaller(chunk, job->count - first);
        const tfx_products part = {
            shape, job->out + offset,         job->in + offset, job->base ? job->base + offset : nullptr, nullptr,
            count, smaller(job->share, count)};
        if (first == 0 || !one_key)
            TRY(transform_keys(queue, shape, key_plan, spectra, job->keys + first / job->share * key_polys * shape.size,
                               divide_up(count, job->share) * key_polys));
        TRY(gadget_products(work, part, {}, spectra));
    }
    return TFHEX_OK;
}

} // namespace tfx::cufft
