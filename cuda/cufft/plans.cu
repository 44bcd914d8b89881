// Loads cuFFT, and keeps the eight plans that each queue has used last.
#include "cuda/cufft/plans.cuh"

#include <cstdio>

namespace tfx {

struct Transforms {
    void *library;
    decltype(&cufftCreate) create;
    decltype(&cufftSetAutoAllocation) set_auto_allocation;
    decltype(&cufftMakePlan1d) make_plan;
    decltype(&cufftSetStream) set_stream;
    decltype(&cufftSetWorkArea) set_work_area;
    decltype(&cufftExecZ2Z) execute;
    decltype(&cufftDestroy) destroy;

    struct Plan {
        size_t points, count;
        uint64_t last_use; // 0 for an empty place
        cufftHandle handle;
    } plans[8];
    uint64_t uses;
    tfx_buffer work_area; // shared by the plans, which run one after another
};

namespace {

tfhex_status check_cufft(cufftResult result, const char *doing) {
    if (result == CUFFT_SUCCESS)
        return TFHEX_OK;
    (void)cudaGetLastError();
    // cuFFT also calls a lack of memory for its kernels or tables an internal error.
    size_t available = 0, total = 0;
    const bool nearly_full = cudaMemGetInfo(&available, &total) == cudaSuccess && available < (32 << 20);
    REQUIRE(result != CUFFT_ALLOC_FAILED && !nearly_full, TFHEX_ERROR_MEMORY,
            "the GPU ran out of memory while cuFFT was %s; free some, or use a smaller batch", doing);
    return FAIL(TFHEX_ERROR_DEVICE, "cuFFT failed with error %d while %s", int(result), doing);
}

// TFHEX_CUFFT names the file. Without it: the loader's path, then the toolkit that built the library.
void *open_library() {
    constexpr int FLAGS = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
    const char *chosen = secure_getenv("TFHEX_CUFFT");
    if (chosen && *chosen)
        return dlopen(chosen, FLAGS);
    char path[sizeof TFX_CUDA_LIBRARY_DIR + 32];
    (void)snprintf(path, sizeof path, "%s/libcufft.so.%d", TFX_CUDA_LIBRARY_DIR, CUFFT_VER_MAJOR);
    void *library = dlopen(strrchr(path, '/') + 1, FLAGS);
    return library ? library : dlopen(path, FLAGS);
}

tfhex_status set_up(Queue &queue, cufftHandle plan, size_t points, size_t count, size_t &work_bytes) {
    const Transforms &cufft = *queue.transforms;
    TRY(check_cufft(cufft.set_auto_allocation(plan, 0), "planning"));
    TRY(check_cufft(cufft.make_plan(plan, int(points), CUFFT_Z2Z, int(count), &work_bytes), "planning"));
    return check_cufft(cufft.set_stream(plan, queue.stream), "planning");
}

tfhex_status replace(Queue &queue, Transforms::Plan &place, size_t points, size_t count) {
    Transforms &cufft = *queue.transforms;
    if (place.last_use) {
        TRY(check(cudaStreamSynchronize(queue.stream), "running a stream's work"));
        (void)cufft.destroy(place.handle);
    }
    place = {points, count, 0, 0};
    TRY(check_cufft(cufft.create(&place.handle), "planning"));
    size_t work_bytes = 0;
    tfhex_status status = set_up(queue, place.handle, points, count, work_bytes);
    if (status == TFHEX_OK && work_bytes > cufft.work_area.bytes) { // the old area stays for the other plans if need be
        tfx_buffer larger{};
        status = tfx_buffer_reserve(queue.device, &larger, work_bytes, 1);
        if (status == TFHEX_OK) {
            tfx_buffer_release(queue.device, &cufft.work_area);
            cufft.work_area = larger;
        }
    }
    if (status != TFHEX_OK)
        (void)cufft.destroy(place.handle);
    return status;
}

} // namespace

tfhex_status transforms_load(Queue &queue) {
    if (queue.transforms)
        return TFHEX_OK;
    TRY(ALLOCATE(queue.transforms, 1));
    Transforms &cufft = *queue.transforms;
    void *library = cufft.library = open_library();
    if (library && find_symbol(library, cufft.create, "cufftCreate") &&
        find_symbol(library, cufft.set_auto_allocation, "cufftSetAutoAllocation") &&
        find_symbol(library, cufft.make_plan, "cufftMakePlan1d") &&
        find_symbol(library, cufft.set_stream, "cufftSetStream") &&
        find_symbol(library, cufft.set_work_area, "cufftSetWorkArea") &&
        find_symbol(library, cufft.execute, "cufftExecZ2Z") && find_symbol(library, cufft.destroy, "cufftDestroy"))
        return TFHEX_OK;
    tfx_set_message("this needs cuFFT, which did not load (%.200s); install libcufft.so.%d, or name its file in "
                    "TFHEX_CUFFT",
                    dlerror(), CUFFT_VER_MAJOR);
    transforms_free(queue);
    return TFHEX_ERROR_UNAVAILABLE;
}

tfhex_status transform_plan(Queue &queue, cufftHandle &plan, size_t points, size_t count) {
    TRY(transforms_load(queue));
    Transforms::Plan *found = nullptr, *oldest = queue.transforms->plans;
    for (Transforms::Plan &place : queue.transforms->plans) {
        if (place.last_use && place.points == points && place.count == count)
            found = &place;
        if (place.last_use < oldest->last_use)
            oldest = &place;
    }
    if (!found) {
        TRY(replace(queue, *oldest, points, count));
        found = oldest;
    }
    found->last_use = ++queue.transforms->uses;
    plan = found->handle;
    return TFHEX_OK;
}

tfhex_status transform(Queue &queue, cufftHandle plan, double2 *data, int direction) {
    const Transforms &cufft = *queue.transforms;
    if (cufft.work_area.data)
        TRY(check_cufft(cufft.set_work_area(plan, cufft.work_area.data), "transforming"));
    return check_cufft(cufft.execute(plan, data, data, direction), "transforming");
}

void transforms_free(Queue &queue) {
    Transforms *cufft = queue.transforms;
    if (!cufft)
        return;
    for (const Transforms::Plan &place : cufft->plans)
        if (place.last_use)
            (void)cufft->destroy(place.handle);
    tfx_buffer_release(queue.device, &cufft->work_area);
    if (cufft->library)
        (void)dlclose(cufft->library);
    free(cufft);
    queue.transforms = nullptr;
}

} // namespace tfx
