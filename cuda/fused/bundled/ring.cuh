// The ring through which bundles pass from the blocks that make them to the blocks that apply them.
//
// Step s has slot s % slots, which holds a bundle for each row. The ring is small enough to stay in the L2 cache, so
// bundles cost no bandwidth of device memory. Both sides report their progress a group of steps at a time, which is a
// quarter of the ring, or one step. A group has two counters:
//
//   made    counts its finished tasks. Its bundles are read once it has them all.
//   taken   counts the blocks that have read all their bundles up to its end. Its slots are written once all have.
//
// Each side waits for the other, so all blocks must be running at once. A cooperative launch promises that. Given it,
// a ring of two groups or more cannot deadlock, because a block reports one group as taken before it asks for the next.
#ifndef TFX_CUDA_FUSED_BUNDLED_RING_CUH
#define TFX_CUDA_FUSED_BUNDLED_RING_CUH

#include "cuda/fused/common/rotation.cuh"

namespace tfx::fused {

// A warp's task is four polynomials at four neighbouring positions of one step's bundles, for all rows.
template <class Shape>
constexpr unsigned TASKS = Shape::POINTS * Shape::KEY_POLYS / 16;

struct Ring {
    double2 *bundles; // [slot][row]
    ptx::Counter *made, *taken;
    unsigned steps, rows;
    unsigned slots, inverse; // the second is 2^32 / slots, rounded up, which spares dividing
    unsigned group_log;      // log2 of the steps in a group, which divide the slots
    unsigned readers;        // the blocks that apply bundles, which are the first of the grid

    template <class Shape>
    __device__ double2 *bundle(unsigned step, unsigned row) const {
        return bundles + ((step - __umulhi(step, inverse) * slots) * rows + row) * KeyLayout<Shape, true>::VALUES;
    }

    __device__ unsigned group_of(unsigned step) const { return step >> group_log; }
    __device__ bool starts_group(unsigned step) const { return (step & ((1U << group_log) - 1)) == 0; }

    // The counter that frees a step's slot. Step 0 is never reported alone.
    __device__ ptx::Counter &freeing(unsigned step) const { return taken[group_of(max(step, slots + 1) - slots)]; }

    // Returns once the step's slot may be written. `seen` is an earlier peek at that counter.
    __device__ void wait_for_slot(unsigned step, unsigned seen) const {
        if (step >= slots)
            freeing(step).wait_until_read(readers, seen);
    }
};

// The ring as the source of a cluster kernel's keys. ClassicKeys in cluster/kernel.cuh says when each call comes.
template <class Shape>
class RingKeys {
  public:
    static constexpr bool BUNDLED = true;

    __device__ explicit RingKeys(const Ring &ring) : ring(ring) {}

    __device__ const double2 *of(unsigned step, unsigned row) const { return ring.bundle<Shape>(step, row); }

    // Reading a counter takes a third of a step or more, so the answer is sent for early.
    __device__ void look_ahead(unsigned step) {
        if (ring.starts_group(step) && step < ring.steps)
            seen = ring.made[ring.group_of(step)].peek();
    }

    __device__ void wait_for(unsigned step) const {
        if (ring.starts_group(step))
            ring.made[ring.group_of(step)].wait_until_written(
                min(1U << ring.group_log, ring.steps - step) * TASKS<Shape>, seen);
    }

    // `finish` waits until the block has read the step's bundle.
    template <class Finish>
    __device__ void release(unsigned step, Finish finish) const {
        if (!ring.starts_group(step + 1))
            return;
        finish();
        ring.taken[ring.group_of(step)].count_read();
    }

  private:
    const Ring &ring;
    unsigned seen = 0;
};

} // namespace tfx::fused

#endif
