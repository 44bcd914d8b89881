// What only a GPU can show: the caller's streams and memory, overlap, wide batches, a full card and a missing cuFFT.
#include <cuda_runtime.h>

#include <cstdlib>
#include <cstring>

extern "C" {
#include "support.h"
}

#define CUDA(call) assert_int_equal(call, cudaSuccess)

namespace {

const uint64_t next[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0};

// Spins until the host lets it go, so that whatever is queued behind it has not run. It gives up after some seconds,
// so a call that waits for it fails its test rather than hanging.
__global__ void hold_kernel(const volatile int *released) {
    const long long start = clock64();
    while (!*released && clock64() - start < 10'000'000'000) {
    }
}

__global__ void add_to_bodies_kernel(uint64_t *words, size_t width, uint64_t amount) {
    words[threadIdx.x * width + width - 1] += amount;
}

void callers_bring_their_own_stream_and_memory(void **) {
    constexpr size_t ROWS = 5;
    const uint64_t *values = random_values(ROWS, 15);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, ROWS, 14);
    const size_t width = tfhex_batch_row_words(x);
    tfhex_bounds bounds = bounds_of(x, 0);
    bounds.max++;
    cudaStream_t own = nullptr;
    tfhex_stream *stream = nullptr;
    uint64_t *words = nullptr;
    CUDA(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
    CUDA(cudaMalloc(&words, ROWS * width * sizeof *words));
    OK(tfhex_stream_from_cuda(&stream, us.context, own));

    OK(tfhex_batch_read(stream, words, ROWS * width, x));
    add_to_bodies_kernel<<<1, ROWS, 0, own>>>(words, width, uint64_t(1) << 59);
    OK(tfhex_batch_write(stream, x, words, ROWS * width, &bounds, 1));
    OK(tfhex_lookup(stream, x, x, table_of(next, 16)));
    HOLDS(x, applied(next, applied(next, values, ROWS), ROWS), ROWS);

    cudaGraph_t graph = nullptr;
    CUDA(cudaStreamBeginCapture(own, cudaStreamCaptureModeRelaxed));
    REFUSED(UNSUPPORTED, "graph", tfhex_negate(stream, x, x));
    CUDA(cudaStreamEndCapture(own, &graph));
    CUDA(cudaGraphDestroy(graph));

    tfhex_stream_free(stream);
    CUDA(cudaStreamDestroy(own));
    CUDA(cudaFree(words));
    REFUSED(UNSUPPORTED, "cudaStreamPerThread", tfhex_stream_from_cuda(&stream, us.context, cudaStreamPerThread));
    OK(tfhex_stream_from_cuda(&stream, us.context, nullptr));
    OK(tfhex_negate(stream, x, x));
    OK(tfhex_stream_sync(stream));
    tfhex_stream_free(stream);
}

// Fills the words after a delay, so that whoever does not wait for it finds the old ones.
__global__ void fill_late_kernel(uint64_t *words, size_t count) {
    const long long start = clock64();
    while (clock64() - start < 100'000'000) {
    }
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        words[i] = i + 1;
}

// The write sees what the stream has put there, and not what the host puts there next. One row would fit in a kernel's
// argument, and 100 would not.
void pinned_memory_is_read_in_stream_order(void **) {
    cudaStream_t own = nullptr;
    tfhex_stream *stream = nullptr;
    CUDA(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
    OK(tfhex_stream_from_cuda(&stream, us.context, own));
    for (size_t rows = 1; rows <= 100; rows += 99) {
        const size_t count = 4 * rows;
        uint64_t *pinned = nullptr;
        tfhex_batch *x = nullptr;
        CUDA(cudaMallocHost(&pinned, count * sizeof *pinned));
        memset(pinned, 0, count * sizeof *pinned);
        OK(tfhex_batch_new_polynomials(stream, &x, 4, rows));
        fill_late_kernel<<<1, 32, 0, own>>>(pinned, count);
        OK(tfhex_batch_write(stream, keep_batch(x), pinned, count, nullptr, 0));
        memset(pinned, 0, count * sizeof *pinned);
        const uint64_t *words = words_of(x);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(words[i], i + 1);
        CUDA(cudaFreeHost(pinned));
    }
    tfhex_stream_free(stream);
    CUDA(cudaStreamDestroy(own));
}

// Runs queue(stream) and then verify() twice: to warm up, and with the stream held up until queue has returned.
template <class Queue, class Verify>
void while_held(Queue queue, Verify verify) {
    cudaStream_t own = nullptr;
    tfhex_stream *stream = nullptr;
    int *released = nullptr;
    CUDA(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
    CUDA(cudaMallocHost(&released, sizeof *released));
    OK(tfhex_stream_from_cuda(&stream, us.context, own));
    for (int held = 0; held < 2; held++) {
        *released = !held;
        hold_kernel<<<1, 1, 0, own>>>(released);
        cudaEvent_t passed = nullptr;
        CUDA(cudaEventCreate(&passed));
        CUDA(cudaEventRecord(passed, own));
        queue(stream);
        const cudaError_t state = cudaEventQuery(passed);
        *released = 1;
        assert_true(!held || state == cudaErrorNotReady);
        verify();
        CUDA(cudaStreamSynchronize(own));
        CUDA(cudaEventDestroy(passed));
    }
    tfhex_stream_free(stream);
    CUDA(cudaStreamDestroy(own));
    CUDA(cudaFreeHost(released));
}

// The row descriptions of 5 rows travel as a kernel's argument, and those of 70 through pinned memory.
void repeated_calls_only_queue(void **) {
    for (size_t rows = 5; rows <= 70; rows += 65) {
        const uint64_t *values = random_values(rows, 16);
        tfhex_batch *x = encrypt(TFHEX_LWE, values, rows, 15);
        const tfhex_ciphertext *input = download(x);
        const tfhex_table *table = table_of(next, 16);
        const auto queue = [&](tfhex_stream *stream) {
            OK(tfhex_batch_assign(stream, x, input));
            OK(tfhex_multiply_plain(stream, x, x, reinterpret_cast<const int64_t *>(next), 1));
            OK(tfhex_lookup(stream, x, x, table));
        };
        while_held(queue, [&] { HOLDS(x, applied(next, values, rows), rows); });
    }
}

void large_transfers_wait_only_for_their_batch(void **) {
    constexpr size_t ROWS = 200;
    const uint64_t *first = random_values(ROWS, 16), *second = random_values(ROWS, 16);
    tfhex_batch *gate = encrypt(TFHEX_LWE, next, 1, 15), *idle = empty(), *busy = empty(), *copied = empty();
    const tfhex_ciphertext *before = download(encrypt(TFHEX_LWE, first, ROWS, 15));
    const tfhex_ciphertext *after = download(encrypt(TFHEX_LWE, second, ROWS, 15));
    const auto *one = reinterpret_cast<const int64_t *>(next);
    const auto queue = [&](tfhex_stream *held) {
        OK(tfhex_batch_assign(us.stream, busy, before));
        OK(tfhex_multiply_plain(held, gate, gate, one, 1));
        OK(tfhex_multiply_plain(us.stream, gate, gate, one, 1)); // so our stream is held up too
        OK(tfhex_batch_assign(us.stream, idle, after));
        HOLDS(idle, second, ROWS);
        OK(tfhex_multiply_plain(us.stream, copied, busy, one, 1));
        OK(tfhex_batch_assign(us.stream, busy, after));
    };
    while_held(queue, [&] {
        HOLDS(copied, first, ROWS);
        HOLDS(busy, second, ROWS);
    });
}

// Rows of 32 bytes, on both sides of a kernel's argument, a thread's slice and a pinned segment.
void copies_of_any_size_are_whole(void **) {
    const size_t sizes[] = {1, 32, 33, (1 << 16) + 1, 1 << 19, (1 << 19) + 1, (3 << 19) + 5, 7};
    for (const size_t rows : sizes) {
        const uint64_t *words = random_words(4 * rows);
        tfhex_batch *x = nullptr;
        OK(tfhex_batch_new_polynomials(us.stream, &x, 4, rows));
        OK(tfhex_batch_write(us.stream, keep_batch(x), words, 4 * rows, nullptr, 0));
        assert_true(memcmp(words_of(x), words, 4 * rows * sizeof *words) == 0);
        end_test(nullptr);
    }
}

// Repeats 61 encryptions over the rows, on the device.
void check_width(size_t rows) {
    const uint64_t *pool = random_values(61, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, pool, 61, 15);
    auto *terms = static_cast<tfhex_term *>(scratch(rows, sizeof(tfhex_term)));
    auto *wanted = static_cast<uint64_t *>(scratch(rows, sizeof(uint64_t)));
    for (size_t row = 0; row < rows; row++) {
        terms[row] = {row, 1, x, row % 61};
        wanted[row] = next[pool[row % 61]];
    }
    OK(tfhex_linear(us.stream, x, rows, terms, rows));
    OK(tfhex_lookup(us.stream, x, x, table_of(next, 16)));
    HOLDS(x, wanted, rows);
    end_test(nullptr);
}

size_t multiprocessors() {
    int count = 0;
    CUDA(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
    return size_t(count);
}

void widths_around_a_wave_are_right(void **) {
    for (size_t wave = multiprocessors(); wave <= 4 * multiprocessors(); wave *= 2)
        for (size_t rows = wave - 1; rows <= wave + 1; rows++)
            check_width(rows);
    check_width(65537);
}

void batches_pass_4_gib(void **) { check_width((size_t(1) << 32) / (2049 * sizeof(uint64_t)) + 99); }

void products_pass_in_chunks(void **) {
    constexpr size_t ROWS = 2501;
    const size_t count = ROWS * us.size;
    const uint64_t *bits = random_values(ROWS, 2), *values = random_values(count, 16);
    auto *wanted = static_cast<uint64_t *>(scratch(count, sizeof(uint64_t)));
    auto *factors = static_cast<int64_t *>(scratch(count, sizeof(int64_t)));
    for (size_t i = 0; i < count; i++) {
        factors[i] = i % us.size == 0 ? int64_t(i / us.size % 3) - 1 : 0;
        wanted[i] = values[i] * bits[i / us.size] * uint64_t(factors[i - i % us.size]);
    }
    tfhex_batch *x = encrypt(TFHEX_GLWE, values, count, 15);
    OK(tfhex_external_product(us.stream, x, encrypt(TFHEX_GGSW, bits, ROWS, 1), x));
    OK(tfhex_external_product(us.stream, x, encrypt(TFHEX_GGSW, next, 1, 1), x));
    OK(tfhex_multiply_plain_polynomial(us.stream, x, x, factors, count));
    HOLDS(x, wanted, count);
}

void a_full_card_changes_nothing(void **) {
    constexpr size_t ROWS = 4000;
    const uint64_t *values = random_values(ROWS, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, ROWS, 15), *out = encrypt(TFHEX_LWE, next, 2, 15), *made = nullptr;
    const tfhex_table *table = table_of(next, 16);
    tfhex_stream *fresh = nullptr; // it has no scratch space yet
    tfhex_context *context = nullptr;
    OK(tfhex_stream_new(&fresh, us.context));
    tfhex_stream_free(fresh); // which releases the freed batches that the context could fall back on
    OK(tfhex_stream_new(&fresh, us.context));

    void *blocks[256];
    size_t count = 0;
    for (size_t bytes = size_t(1) << 38; bytes >= 1 << 20; bytes /= 2)
        while (count < COUNT(blocks) && cudaMalloc(&blocks[count], bytes) == cudaSuccess)
            count++;
    (void)cudaGetLastError();
    REFUSED(MEMORY, "out of memory", tfhex_lookup(fresh, out, x, table));
    REFUSED(MEMORY, "out of memory", tfhex_lookup(fresh, x, x, table));
    REFUSED(MEMORY, "out of memory", tfhex_keyswitch(fresh, x, x));
    REFUSED(MEMORY, "MiB are free", tfhex_batch_new(fresh, &made, TFHEX_LWE, ROWS));
    REFUSED(MEMORY, "out of memory", tfhex_context_new_with(&context, us.key, "auto", engine->options));
    assert_true(!made && !context);
    CUDA(cudaGetLastError());
    while (count > 0)
        CUDA(cudaFree(blocks[--count]));

    HOLDS(out, next, 2);
    HOLDS(x, values, ROWS);
    OK(tfhex_lookup(fresh, out, x, table));
    HOLDS(out, applied(next, values, ROWS), ROWS);
    tfhex_stream_free(fresh);
}

void a_missing_cufft_or_gpu_is_named(void **) {
    tfhex_context *context = nullptr;
    REFUSED(UNAVAILABLE, "there is no cuda:99", tfhex_context_new(&context, us.key, "cuda:99"));
    const uint64_t *values = random_values(us.size, 16);
    tfhex_batch *x = encrypt(TFHEX_GLWE, values, us.size, 15), *zero = encrypt(TFHEX_GGSW, next + 15, 1, 1);
    tfhex_stream *fresh = nullptr;
    OK(tfhex_stream_new(&fresh, us.context));

    setenv("TFHEX_CUFFT", "/nonexistent/libcufft.so", 1);
    REFUSED(UNAVAILABLE, "needs cuFFT", tfhex_external_product(fresh, x, zero, x));
    if (engine->fused)
        OK(tfhex_context_new_with(&context, us.key, "cuda", engine->options));
    else
        REFUSED(UNAVAILABLE, "/nonexistent/libcufft.so",
                tfhex_context_new_with(&context, us.key, "cuda", engine->options));
    unsetenv("TFHEX_CUFFT");

    HOLDS(x, values, us.size);
    OK(tfhex_external_product(fresh, x, zero, x));
    HOLDS(x, random_values(us.size, 1), us.size);
    tfhex_stream_free(fresh);
    tfhex_context_free(context);
}

} // namespace

int gpu_suite() {
    const CMUnitTest tests[] = {
        TEST(callers_bring_their_own_stream_and_memory),
        TEST(pinned_memory_is_read_in_stream_order),
        TEST(repeated_calls_only_queue),
        TEST(large_transfers_wait_only_for_their_batch),
        TEST(copies_of_any_size_are_whole),
        TEST(widths_around_a_wave_are_right),
        TEST(batches_pass_4_gib),
        TEST(products_pass_in_chunks),
        TEST(a_full_card_changes_nothing),
        TEST(a_missing_cufft_or_gpu_is_named),
    };
    us = party_new("insecure-test");
    const int failures = cmocka_run_group_tests_name("gpu", tests, nullptr, nullptr);
    party_free(&us);
    return failures;
}
