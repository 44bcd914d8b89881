// A tiling says how a cluster kernel spreads a step's transforms over the threads of one block, or of a cluster of 2, 4
// or 8. The threads' roles, the layout of shared memory and the barriers all follow from its few numbers, at compile
// time.
//
// Both transforms work in place, one bit of a value's index at a time: forward from the top, and back from the bottom.
// A tiling cuts the index into fields of WIDTH bits with a gap below each, and a last field of whatever remains:
//
//     Tiling<Shape2048, 1, 1, 3, 0, 1, 1>     9 8 7 | 6 | 5 4 3 | 2 | 1 0
//
// In a pass, a thread holds the values that differ in one field, and does that field's stages in registers. Between
// passes, values change threads through tiles in shared memory. The passes go down the fields and back up. The middle
// one, on the last field, multiplies by the key between its two halves.
//
// A gap's stages are done while loading: neighbouring lanes read the same values, and each forms its own sum of them.
// For one bit that is free, because shared memory serves such loads at twice the rate.
//
// In a cluster, the first CUT passes and the last CUT are on the outer side. There a block has one polynomial, or those
// of its coefficients whose indices agree in their lowest RESIDUE_BITS. The passes between are on the inner side, where
// a block has a range of positions of all the polynomials, as the product with the key needs. So values cross between
// blocks once in each transform. A block's number in its cluster is its rank.
#ifndef TFX_CUDA_FUSED_CLUSTER_TILING_CUH
#define TFX_CUDA_FUSED_CLUSTER_TILING_CUH

#include "cuda/fused/common/layout.cuh"

namespace tfx::fused {

// Neighbouring bits of an index.
struct Range {
    int low, bits;

    TFX_EVERYWHERE constexpr bool has(int bit) const { return bit >= low && bit < low + bits; }
};

// The bit of an element that each bit of a thread's number stands for.
struct ThreadBits {
    int at[16] = {}, count = 0;

    TFX_EVERYWHERE constexpr int find(int bit) const {
        int i = 0;
        while (i < count && at[i] != bit)
            i++;
        return i;
    }

    TFX_EVERYWHERE constexpr void add(int bit) {
        if (find(bit) == count)
            at[count++] = bit;
    }

    // The bank bit (common/layout.cuh) of an element's bit. The bit above the index, which tells two polynomials
    // apart, gets bank bit 1: in the tilings in use, that is the one that the other bits of eight lanes most often
    // miss.
    TFX_EVERYWHERE static constexpr int bank_bit_of(int bit, int index_bits) {
        return bit < index_bits ? bank_bit(bit) : 1;
    }

    // Reorders the five bits of a lane's number so that the lowest cycle through the bank bits, as far as they can.
    // Eight neighbouring lanes then do not conflict.
    TFX_EVERYWHERE constexpr void avoid_conflicts(int index_bits) {
        for (int i = 1; i < 4; i++)
            for (int j = i; j < 5 && j < count; j++)
                if (bank_bit_of(at[j], index_bits) == (bank_bit_of(at[0], index_bits) + i) % 3) {
                    const int chosen = at[j];
                    for (; j > i; j--)
                        at[j] = at[j - 1];
                    at[i] = chosen;
                    break;
                }
    }
};

enum class Side { OUTER, INNER };

// Who has to wait for whom, between one pass's stores and the next one's loads.
enum class Scope { WARP, BLOCK, CLUSTER };

// An element names a value: its index, and above that its unit, which is row * POLYS + polynomial.
template <class Shape_, int CLUSTER_, int ROWS_, int WIDTH_, int CUT, int... GAPS>
struct Tiling {
    using Shape = Shape_;
    static constexpr int CLUSTER = CLUSTER_, ROWS = ROWS_, WIDTH = WIDTH_, BITS = Shape::BITS;
    static constexpr int MIDDLE = sizeof...(GAPS), LAST = 2 * MIDDLE;
    static constexpr int THREADS = (ROWS * Shape::POLYS * Shape::POINTS >> WIDTH) / CLUSTER;
    static constexpr int RANK_BITS = CLUSTER == 8 ? 3 : CLUSTER / 2, RESIDUE_BITS = CLUSTER / 4;

    // Which field a pass works on, counting from the top.
    TFX_EVERYWHERE static constexpr int depth(int pass) { return pass <= MIDDLE ? pass : LAST - pass; }

    TFX_EVERYWHERE static constexpr Range field_of(int pass) {
        const int gaps[] = {GAPS...};
        int top = BITS;
        for (int i = 0; i < depth(pass); i++)
            top -= WIDTH + gaps[i];
        return pass == MIDDLE ? Range{0, top} : Range{top - WIDTH, WIDTH};
    }

    // The gap whose stages a pass does while it loads: above its field going forward, and below it going back.
    TFX_EVERYWHERE static constexpr Range gap_of(int pass) {
        const int gaps[] = {0, GAPS...};
        const Range own = field_of(pass);
        if (pass <= MIDDLE)
            return {own.low + own.bits, gaps[pass]};
        return {own.low - gaps[depth(pass) + 1], gaps[depth(pass) + 1]};
    }

    TFX_EVERYWHERE static constexpr Side side_of(int pass) { return depth(pass) < CUT ? Side::OUTER : Side::INNER; }

    // The index's bits that are the same throughout a block.
    TFX_EVERYWHERE static constexpr Range shared_by(Side side) {
        return side == Side::OUTER ? Range{0, RESIDUE_BITS} : Range{BITS - RANK_BITS, RANK_BITS};
    }

    TFX_EVERYWHERE static constexpr int units_on(Side side) { return side == Side::OUTER ? 1 : ROWS * Shape::POLYS; }

    // The block that holds an element.
    TFX_EVERYWHERE static constexpr unsigned rank_of(Side side, unsigned element) {
        if (side == Side::OUTER)
            return element >> BITS << RESIDUE_BITS | field(element, 0, RESIDUE_BITS);
        return field(element, BITS - RANK_BITS, RANK_BITS);
    }

    // The order in which threads take an index's bits. The residue bits come last, so that neighbouring lanes send to
    // the same block.
    TFX_EVERYWHERE static constexpr int in_order(int i) { return (i + RESIDUE_BITS) % BITS; }

    // Which elements each thread has in a pass.
    //
    // Lanes take the gap, then low bits. Warps take what they take in the middle pass, so that data stays in a warp.
    // The accumulator stays in registers, so the first pass has the last one's threads.
    TFX_EVERYWHERE static constexpr ThreadBits thread_bits(int pass) {
        if (pass == 0)
            return thread_bits(LAST);
        const ThreadBits middle = pass == MIDDLE ? ThreadBits{} : thread_bits(MIDDLE);
        ThreadBits bits;
        for (int i = 0; i < gap_of(pass).bits; i++)
            bits.add(gap_of(pass).low + i);
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < BITS; i++) {
                const int bit = in_order(i), in_middle = middle.find(bit);
                const bool of_warps = in_middle >= 5 && in_middle < middle.count;
                if (!field_of(pass).has(bit) && !shared_by(side_of(pass)).has(bit) && (round == 1 || !of_warps))
                    bits.add(bit);
            }
            if (Shape::POLYS == 2 && pass != MIDDLE && side_of(pass) == Side::INNER)
                bits.add(BITS);
        }
        bits.avoid_conflicts(BITS);
        return bits;
    }

    // Threads that are this far apart do the same to different units. In the middle pass, there are no others at work.
    TFX_EVERYWHERE static constexpr int span(int pass) { return 1 << thread_bits(pass).count; }

    // A thread's element whose field is 0.
    template <int PASS>
    TFX_EVERYWHERE static constexpr unsigned first_element(unsigned thread, unsigned rank) {
        constexpr ThreadBits MAP = thread_bits(PASS);
        constexpr bool HAS_POLY = MAP.find(BITS) < MAP.count;
        unsigned element = thread >> MAP.count << (BITS + HAS_POLY);
#pragma unroll
        for (int i = 0; i < MAP.count; i++)
            element |= field(thread, i, 1) << MAP.at[i];
        if (side_of(PASS) == Side::OUTER)
            return element | rank >> RESIDUE_BITS << BITS | field(rank, 0, RESIDUE_BITS);
        return element | rank << (BITS - RANK_BITS);
    }

    // The bank bit of an element's bit, or -1 if that bit never tells apart lanes that shared memory serves together.
    TFX_EVERYWHERE static constexpr int needed_bank_bit(Side side, int bit) {
        for (int pass = 1; pass <= LAST; pass++) {
            const ThreadBits bits = thread_bits(pass);
            if (side_of(pass) == side && bits.find(bit) < (gap_of(pass).bits ? 4 : 3))
                return ThreadBits::bank_bit_of(bit, BITS);
        }
        return -1;
    }

    // The addresses of the elements in a block's tile. Between blocks, values travel 64 aligned bytes at a time, so a
    // cluster's tiles have no padding, and begin with the bits of the sender's lanes. Cycling through the bank bits
    // pads least.
    TFX_EVERYWHERE static constexpr AddressMap addresses(Side side) {
        ThreadBits order = thread_bits(CLUSTER == 1 ? 0 : side == Side::INNER ? CUT - 1 : LAST - CUT);
        order.count = CLUSTER == 1 ? 0 : 5;
        for (int bit = 0; bit < BITS; bit++)
            order.add(bit);
        AddressMap addresses{CLUSTER == 1};
        for (int round = 0; round < 3 * BITS; round++)
            for (int i = 0; i < order.count; i++) {
                const int bit = order.at[i];
                if (bit < BITS && bank_bit(bit) == round % 3 && !shared_by(side).has(bit) && !addresses.strides[bit]) {
                    addresses.append(bit, needed_bank_bit(side, bit));
                    break;
                }
            }
        for (int bit = BITS; 1 << (bit - BITS) < units_on(side); bit++)
            addresses.append(bit, needed_bank_bit(side, bit));
        return addresses;
    }

    // The values in a tile, which has one gadget level of all the block's polynomials.
    TFX_EVERYWHERE static constexpr int extent(Side side) {
        return (addresses(side).of((units_on(side) << BITS) - 1) | 7) + 1;
    }

    // Which threads read what a pass stores. After the last pass comes the rotation, which can take a word to any
    // thread of its polynomial.
    TFX_EVERYWHERE static constexpr Scope scope_after(int pass) {
        if (pass == LAST)
            return RESIDUE_BITS ? Scope::CLUSTER : Shape::POINTS >> WIDTH <= 32 ? Scope::WARP : Scope::BLOCK;
        if (side_of(pass) != side_of(pass + 1))
            return Scope::CLUSTER;
        const ThreadBits from = thread_bits(pass), to = thread_bits(pass + 1);
        bool same = from.count == to.count && (depth(pass) + depth(pass + 1) < LAST - 1 || span(MIDDLE) == THREADS);
        for (int i = 5; i < from.count; i++)
            same = same && from.at[i] == to.at[i];
        return same ? Scope::WARP : Scope::BLOCK;
    }

    TFX_EVERYWHERE static constexpr bool is_valid() {
        const bool divides = field_of(MIDDLE).bits >= 0 && span(MIDDLE) <= THREADS && THREADS % 32 == 0;
        if (CLUSTER == 1)
            return divides && CUT == 0;
        return divides && Shape::POLYS == 2 && ROWS == 1 && CUT >= 1 && CUT <= MIDDLE &&
               gap_of(CUT).low >= RESIDUE_BITS && field_of(CUT - 1).low <= BITS - RANK_BITS;
    }
};

} // namespace tfx::fused

#endif
