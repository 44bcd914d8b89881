// The instructions that CUDA C++ does not reach.
#ifndef TFX_CUDA_RUNTIME_PTX_CUH
#define TFX_CUDA_RUNTIME_PTX_CUH

#include <cstdint>
#include <cuda_runtime.h>

namespace tfx::ptx {

// Whether this is being compiled for sm_90 or newer.
#if __CUDA_ARCH__ >= 900
constexpr bool IS_HOPPER = true;
#define TFX_WAIT "try_wait" // which sleeps for a while
#else
constexpr bool IS_HOPPER = false;
#define TFX_WAIT "test_wait"
#endif

// Whether the toolkit knows st.async, by which the blocks of a cluster send each other values. It came with PTX 8.1.
constexpr bool HAS_ASYNC_STORES = CUDART_VERSION >= 12010;

// Where a bulk copy writes. Before PTX 8.6 it had to name the cluster's shared memory, even for the block's own, and
// sm_120 makes that form a call with a large stack. Both forms give the same code for sm_90.
#if CUDART_VERSION >= 12080
#define TFX_OWN_SHARED "shared::cta"
#else
#define TFX_OWN_SHARED "shared::cluster"
#endif

__device__ inline unsigned shared_address(const void *pointer) { return unsigned(__cvta_generic_to_shared(pointer)); }

// threadIdx.x, read afresh, so that nothing that was derived from it has to stay in a register.
__device__ inline unsigned thread_index() {
    unsigned index = 0;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    return index;
}

// The same for the thread's lane in its warp.
__device__ inline unsigned lane_index() {
    unsigned index = 0;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(index));
    return index;
}

// The same for blockIdx.x.
__device__ inline unsigned block_index() {
    unsigned index = 0;
    asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(index));
    return index;
}

// The same value, of which the compiler no longer knows how it was made.
__device__ inline unsigned opaque(unsigned value) {
    asm("" : "+r"(value));
    return value;
}

template <class Value>
__device__ inline const Value *opaque(const Value *pointer) {
    asm volatile("" : "+l"(pointer));
    return pointer;
}

// A load of constant global memory that the L1 cache does not keep.
__device__ inline double2 load_once(const double2 *from) {
    double2 value;
    asm volatile("ld.global.nc.L1::no_allocate.v2.f64 {%0, %1}, [%2];" : "=d"(value.x), "=d"(value.y) : "l"(from));
    return value;
}

// Asks for global memory to be brought into the L2 cache. Before sm_90 it does nothing.
__device__ inline void prefetch(const void *from, unsigned bytes) {
    if constexpr (IS_HOPPER)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes));
}

// Completes the thread's loads from shared memory before any later bulk copy writes there. A barrier alone orders them
// only with other threads' accesses, and the copy can overtake a load whose value has not been used yet.
__device__ inline void finish_shared_loads() {
    if constexpr (IS_HOPPER)
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// A barrier for `THREADS` threads of the block. They may reach it at different places. Number 0 is that of
// __syncthreads.
template <int THREADS>
__device__ inline void barrier(unsigned id) {
    asm volatile("barrier.sync %0, %1;" ::"r"(id), "n"(THREADS) : "memory");
}

// The same for threads that all wait at one place. For a warp that may have diverged, ptxas 13.0 gives `barrier` a slow
// path, in which an H100 has raised an illegal instruction. This has no such path.
template <int THREADS>
__device__ inline void aligned_barrier(unsigned id) {
    asm volatile("barrier.sync.aligned %0, %1;" ::"r"(id), "n"(THREADS) : "memory");
}

// Counts the warp in at such a barrier, and goes on.
template <int THREADS>
__device__ inline void arrive(unsigned id) {
    asm volatile("barrier.arrive %0, %1;" ::"r"(id), "n"(THREADS) : "memory");
}

// For all threads of the cluster. Signals that they have initialised are then ready for each other.
__device__ inline void cluster_barrier() {
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

// by_re += re(a) * b and by_im += im(a) * b, for 8 x 4 matrices by a 4 x 8 one. Lane 4 g + t has entry (g, t) of `a`,
// as the halves of its two doubles, entry (t, g) of `b`, and entries (g, 2 t) and (g, 2 t + 1) of the sums.
__device__ inline void multiply_doubles(double2 &by_re, double2 &by_im, uint4 a, double b) {
#if __CUDA_ARCH__ >= 900
#define TFX_PRODUCTS                                                                                                   \
    "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {re, im}, {%8}, {%0, %1, %2, %3};"
#else
#define TFX_PRODUCTS                                                                                                   \
    "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {re}, {%8}, {%0, %1};"                                  \
    "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {im}, {%8}, {%2, %3};"
#endif
    asm("{ .reg .f64 re, im; mov.b64 re, {%4, %5}; mov.b64 im, {%6, %7};" TFX_PRODUCTS "}"
        : "+d"(by_re.x), "+d"(by_re.y), "+d"(by_im.x), "+d"(by_im.y)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "d"(b));
#undef TFX_PRODUCTS
}

// sum += a * b, for a 16 x 32 matrix of int8 and a 32 x 8 matrix of uint8, each spread over the warp.
__device__ inline void multiply_bytes(int (&sum)[4], uint4 a, unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

// A count in global memory, by which blocks that run at once tell each other how far they are.
class Counter {
  public:
    // Adds to the count, and makes what the thread has written, or has seen written, visible to whoever waits for that.
    __device__ void count_written(unsigned amount) {
        asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(&count), "r"(amount) : "memory");
    }

    // Counts one, to say that some data may be overwritten. The reads of it must have completed, so none need a fence.
    __device__ void count_read() { asm volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(&count) : "memory"); }

    // The count, which the thread does not wait for until it uses it.
    __device__ unsigned peek() const {
        unsigned seen = 0;
        asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(&count) : "memory");
        return seen;
    }

    // Waits until the count is `goal`, given an earlier peek at it. Stores are never made before the branch that leads
    // to them, so the thread's later ones cannot disturb the reads that were counted.
    __device__ void wait_until_read(unsigned goal, unsigned seen) const {
        while (seen < goal)
            seen = peek();
    }

    // Waits likewise. The thread's later loads and bulk copies then see all that was counted as written.
    __device__ void wait_until_written(unsigned goal, unsigned seen) const {
        wait_until_read(goal, seen);
        if constexpr (IS_HOPPER && CUDART_VERSION >= 12080)  // NOLINT(bugprone-branch-clone): it does not read assembly
            asm volatile("fence.acquire.gpu;" ::: "memory"); // PTX 8.6; unlike the other, it waits for no store
        else
            asm volatile("fence.acq_rel.gpu;" ::: "memory");
        if constexpr (IS_HOPPER)
            asm volatile("fence.proxy.async.global;" ::: "memory");
    }

  private:
    unsigned count = 0;
};

// A barrier in shared memory that counts arrivals and, from sm_90 on, bytes that other units bring. Before sm_90, a
// kernel may only `init`, `arrive` and `wait`.
class Signal {
  public:
    __device__ void init(unsigned arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&state)), "r"(arrivals) : "memory");
        if constexpr (IS_HOPPER)
            asm volatile("fence.proxy.async;" ::: "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(&state)) : "memory");
    }

    // Arrives, and keeps the round open until `bytes` have come too. Some may have come already.
    __device__ void expect(unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&state)), "r"(bytes)
                     : "memory");
    }

    // Stores to the same place in block `rank` of the cluster, and counts the bytes on that block's copy of the signal.
    __device__ void send(unsigned rank, void *place, uint2 value) {
        asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%2, %3}, [%1];"
                     :
                     : "r"(in_block(rank, place)), "r"(in_block(rank, &state)), "r"(value.x), "r"(value.y)
                     : "memory");
    }

    // Sends a complex value, unless it should `stay` in this block: then it is a plain store, which counts nothing.
    __device__ void send(unsigned rank, double2 *place, double2 value, bool stay) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %5, 0; @p st.shared.v2.f64 [%4], {%2, %3}; @!p "
                     "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 [%0], {%2, %3}, [%1]; }"
                     :
                     : "r"(in_block(rank, place)), "r"(in_block(rank, &state)), "d"(value.x), "d"(value.y),
                       "r"(shared_address(place)), "r"(unsigned(stay))
                     : "memory");
    }

    // Arrives, and has the copy engine complete the round once it has brought `bytes` from global memory.
    __device__ void fetch(void *to, const void *from, unsigned bytes) {
        expect(bytes);
        asm volatile("cp.async.bulk." TFX_OWN_SHARED ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                     :
                     : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(&state))
                     : "memory");
    }

    // The same for bytes that will not be read again, which the L2 cache then drops before any others.
    __device__ void fetch_once(void *to, const void *from, unsigned bytes) {
        expect(bytes);
        asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
                     "cp.async.bulk." TFX_OWN_SHARED ".global.mbarrier::complete_tx::bytes.L2::cache_hint"
                     " [%0], [%1], %2, [%3], policy; }"
                     :
                     : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(&state))
                     : "memory");
    }

    // Waits for the end of a round. Only its parity counts, so no thread may fall two rounds behind.
    __device__ void wait(unsigned round) {
        while (!is_over(round)) {
        }
    }

    // Waits for the end of a round whose bytes other blocks send.
    __device__ void wait_for_cluster(unsigned round) {
        while (!is_over_in_cluster(round)) {
        }
    }

  private:
    __device__ static unsigned in_block(unsigned rank, const void *place) {
        unsigned address = 0;
        asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(place)), "r"(rank));
        return address;
    }

    __device__ bool is_over(unsigned round) {
        unsigned over = 0;
        asm volatile("{ .reg .pred p; mbarrier." TFX_WAIT ".parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(over)
                     : "r"(shared_address(&state)), "r"(round & 1)
                     : "memory");
        return over != 0;
    }

    __device__ bool is_over_in_cluster(unsigned round) {
        unsigned over = 0;
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(over)
                     : "r"(shared_address(&state)), "r"(round & 1)
                     : "memory");
        return over != 0;
    }

    uint64_t state;
};

} // namespace tfx::ptx

#endif
