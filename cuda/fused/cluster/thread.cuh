// One thread's part in a step (common/step.cuh), for any tiling of tiling.cuh.
//
// A thread keeps 2^WIDTH pairs of the accumulator's coefficients in registers. Pass 0 decomposes them and begins the
// forward transform, the middle pass multiplies by the key, and the last pass ends the inverse transform and updates
// the accumulator. A classic step then sends the accumulator, times the next power of X, to where pass 0 reads it.
#ifndef TFX_CUDA_FUSED_CLUSTER_THREAD_CUH
#define TFX_CUDA_FUSED_CLUSTER_THREAD_CUH

#include "cuda/fused/cluster/factors.cuh"
#include "cuda/fused/common/step.cuh"

namespace tfx::fused {

// Coefficients j and j + N/2 of the accumulator.
template <class Word>
struct alignas(2 * sizeof(Word)) Pair {
    Word re, im;
};

// A block's shared memory, apart from the key.
template <class Tiling>
struct BlockTiles {
    using Words = Pair<uint32_t>;
    static constexpr int LEVELS = Tiling::Shape::LEVELS, POINTS = Tiling::Shape::POINTS;
    static constexpr int INNER = Tiling::extent(Side::INNER),
                         OUTER = Tiling::CLUSTER > 1 ? Tiling::extent(Side::OUTER) : 0;
    static constexpr int ROTATED = (Tiling::ROWS * Tiling::Shape::POLYS * POINTS) / Tiling::CLUSTER;

    // A warp that has a whole polynomial can rotate it in its own tile.
    static constexpr bool ROTATES_IN_PLACE = Tiling::scope_after(Tiling::LAST) == Scope::WARP;

    // Several rows leave a thread no registers for its factors.
    static constexpr bool HAS_FACTORS = Tiling::ROWS > 1;

    double2 values[LEVELS * (INNER + OUTER)];
    double2 factors[HAS_FACTORS ? FactorList<Tiling>::start(Tiling::LAST + 1, true) : 1];
    Words rotated[ROTATES_IN_PLACE ? 1 : ROTATED];

    // The element that has the bits of both `own` and `constant`.
    template <Side SIDE>
    TFX_EVERYWHERE double2 &at(int level, unsigned own, unsigned constant) {
        constexpr AddressMap MAP = Tiling::addresses(SIDE);
        double2 *tile = values + (SIDE == Side::INNER ? level * INNER : LEVELS * INNER + level * OUTER);
        return MAP.at(tile, MAP.of(own), MAP.of(constant));
    }

    // An element of X^power * accumulator.
    TFX_EVERYWHERE Words &rotated_at(unsigned element) {
        // The lanes of the last pass's gap would share banks.
        constexpr Range GAP = Tiling::gap_of(Tiling::LAST);
        constexpr int MOVED = GAP.low - Tiling::RESIDUE_BITS >= 4 ? GAP.bits : 0;
        const unsigned swizzle = field(element, GAP.low, MOVED) << (4 - MOVED);
        const unsigned j = field(element, 0, Tiling::BITS) >> Tiling::RESIDUE_BITS ^ swizzle;
        const unsigned unit = element >> Tiling::BITS << Tiling::BITS;
        if constexpr (ROTATES_IN_PLACE)
            return reinterpret_cast<Words *>(&at<Side::INNER>(0, unit, 0))[j];
        return rotated[j + (Tiling::CLUSTER == 1 ? unit : 0)];
    }
};

// `Link` stores what a pass leaves: link.store<PASS>(rank, place in this block's tiles, value).
template <class Tiling, bool BUNDLED, class Link>
class ClusterThread {
    using Shape = typename Tiling::Shape;
    using Word = typename Shape::Word;
    using Tiles = BlockTiles<Tiling>;
    using List = FactorList<Tiling>;
    static constexpr int BITS = Tiling::BITS, WIDTH = Tiling::WIDTH, MIDDLE = Tiling::MIDDLE, LAST = Tiling::LAST;
    static constexpr int LEVELS = Shape::LEVELS, ORDERED = 4, SPARE = Shape::FRACTION - 32;

  public:
    static constexpr int COUNT = 1 << WIDTH;
    Pair<Word> accumulator[COUNT];

    // Picks the factors of every pass. Then synchronise the block.
    TFX_EVERYWHERE ClusterThread(Tiles &tiles, Link link, Roots roots, unsigned thread, unsigned rank)
        : tiles(tiles), link(link), thread(thread), rank(rank) {
        for_indices<1, LAST + 1>([&](auto pass) {
            constexpr int PASS = decltype(pass)::value, SPAN = Tiling::span(PASS);
            if (!Tiles::HAS_FACTORS || thread < SPAN)
                for_indices<0, List::count(PASS)>([&](auto i) {
                    factors<PASS>()[i.value] = List::template pick<PASS, decltype(i)::value>(roots, first<PASS>());
                });
        });
    }

    // The element that accumulator[m] is.
    TFX_EVERYWHERE unsigned element(int m) const { return first<0>() + unsigned(m << (BITS - WIDTH)); }

    // Sends the top 32 bits of X^power * accumulator to the threads that will decompose it. X^(N/2) is i.
    TFX_EVERYWHERE void rotate(unsigned power) {
        const unsigned unit = element(0) >> BITS << BITS, start = field(element(0), 0, BITS) + power;
#pragma unroll
        for (int m = 0; m < COUNT; m++) {
            const unsigned to = start + unsigned(m << (BITS - WIDTH)), quarters = to >> BITS;
            const Pair<Word> own = accumulator[m];
            const Word re = quarters & 1 ? own.im : own.re, im = quarters & 1 ? own.re : own.im;
            const unsigned target = unit | field(to, 0, BITS);
            link.template store<LAST>(Tiling::rank_of(Side::OUTER, target), &tiles.rotated_at(target),
                                      Pair<uint32_t>{uint32_t(((quarters + 1) & 2 ? 0 - re : re) >> SPARE),
                                                     uint32_t((quarters & 2 ? 0 - im : im) >> SPARE)});
        }
    }

    // `key` is the block's part of the step's key, which only the middle pass reads.
    template <int PASS>
    TFX_EVERYWHERE void pass(const double2 *key, unsigned base_log, const Constants &constants) {
        if constexpr (PASS == 0)
            decompose(base_log, constants);
        else if constexpr (PASS < MIDDLE)
            forward<PASS>();
        else if constexpr (PASS == MIDDLE)
            multiply_by(key, constants);
        else
            inverse<PASS>(constants);
    }

  private:
    TFX_EVERYWHERE void decompose(unsigned base_log, const Constants &constants) {
        double2 x[LEVELS][COUNT];
#pragma unroll
        for (int m = 0; m < COUNT; m++) {
            Pair<Word> words = accumulator[m];
            if constexpr (!BUNDLED) {
                // `rotate` dropped the SPARE lowest bits. Just under half their range stands in for them, which offsets
                // the rounding of ties upwards.
                constexpr Word REST = ((1U << SPARE) - 1) / 2;
                const Pair<uint32_t> rotated = tiles.rotated_at(element(m));
                words = {(Word(rotated.re) << SPARE) + REST - words.re, (Word(rotated.im) << SPARE) + REST - words.im};
            }
            Digits<Shape, BUNDLED> re(words.re, base_log), im(words.im, base_log);
#pragma unroll
            for (int level = 0; level < LEVELS; level++)
                x[level][m] = {double(re.take(level)), double(im.take(level))};
        }
        if (Tiles::ROTATES_IN_PLACE)
            sync_warp();
        spread<0>(x, TwiddleTable<1>{constants.forward_outer, constants.forward_outer});
    }

    template <int PASS>
    TFX_EVERYWHERE void forward() {
        double2 x[LEVELS][COUNT];
#pragma unroll
        for (int level = 0; level < LEVELS; level++)
            gather<PASS>(x[level], level, 0);
        end_loads<PASS>();
        spread<PASS>(x, factors<PASS>());
    }

    template <int PASS, class Twiddles>
    TFX_EVERYWHERE void spread(double2 (&x)[LEVELS][COUNT], Twiddles twiddles) {
#pragma unroll
        for (int level = 0; level < LEVELS; level++)
            evaluate<WIDTH, +1>(x[level], twiddles, [&](int q, double2 value) { put<PASS>(level, 0, q, value); });
    }

    TFX_EVERYWHERE void multiply_by(const double2 *key, const Constants &constants) {
        constexpr int STAGES = Tiling::field_of(MIDDLE).bits, VALUES = 1 << STAGES, SPAN = Tiling::span(MIDDLE);
        constexpr int POLYS = Shape::POLYS, TERMS = Shape::TERMS, ROWS = Tiling::ROWS;
        using Layout = KeyLayout<Shape, BUNDLED>;
        if (SPAN < Tiling::THREADS && thread >= SPAN)
            return;
        double2 x[ROWS * TERMS * VALUES];
#pragma unroll
        for (int i = 0; i < ROWS * TERMS; i++)
            gather<MIDDLE>(x + i * VALUES, i % TERMS / POLYS, i / TERMS * POLYS + i % POLYS);
        end_loads<MIDDLE>();
        evaluate<STAGES, +1, ROWS * TERMS>(x, factors<MIDDLE>(), [](int, double2) {});

        const int start = Layout::address(field(first<MIDDLE>(), 0, BITS - Tiling::RANK_BITS));
#pragma unroll
        for (int poly = 0; poly < POLYS; poly++) {
            double2 y[ROWS][VALUES];
#pragma unroll
            for (int i = 0; i < TERMS * VALUES; i++) {
                const int term = i / VALUES, q = i % VALUES;
                const double2 factor = Layout::at(key, start, q, term * POLYS + poly);
#pragma unroll
                for (int row = 0; row < ROWS; row++) {
                    const double2 value = x[row * TERMS * VALUES + i];
                    double2 &sum = y[row][reversed(q, STAGES)];
                    sum = term ? multiply_add(value, factor, sum) : multiply(value, factor);
                }
            }
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                evaluate<STAGES, -1>(y[row], DftTwiddles{constants.inverse_inner}, [&](int q, double2 value) {
                    put<MIDDLE>(0, row * POLYS + poly, reversed(q, STAGES), value);
                });
        }
    }

    template <int PASS>
    TFX_EVERYWHERE void inverse(const Constants &constants) {
        constexpr int UNTWIST = List::count(PASS) - 1;
        double2 x[COUNT];
        gather<PASS>(x, 0, 0);
        end_loads<PASS>();
        if (PASS == LAST)
            x[0] = multiply(x[0], factors<PASS>()[UNTWIST]);
        evaluate<WIDTH, -1>(x, factors<PASS>(), [&](int q, double2 value) {
            const int m = int(reversed(q, WIDTH));
            if (PASS == LAST && WIDTH >= ORDERED && q % 8 == 0)
                keep_order();
            if constexpr (PASS < LAST) {
                put<PASS>(0, 0, m, value);
            } else {
                const double2 sum = m ? multiply(value, constants.untwist[32 / COUNT * m]) : value;
                const Pair<Word> kept = BUNDLED ? Pair<Word>{} : accumulator[m];
                accumulator[m] = {kept.re + low_word<Word>(sum.x), kept.im + low_word<Word>(sum.y)};
            }
        });
    }

    // Loads the pass's values of one polynomial, and does the gap's stages. On the way back, an index's bits stand for
    // those of the frequency in reverse.
    template <int PASS>
    TFX_EVERYWHERE void gather(double2 *x, int level, int unit) {
        constexpr Side SIDE = Tiling::side_of(PASS);
        constexpr Range FIELD = Tiling::field_of(PASS), GAP = Tiling::gap_of(PASS);
        const unsigned own = first<PASS>() & ~(((1U << GAP.bits) - 1) << GAP.low);
#pragma unroll
        for (unsigned m = 0; m < 1 << FIELD.bits; m++)
#pragma unroll
            for (unsigned g = 0; g < 1 << GAP.bits; g++) {
                const unsigned index = PASS <= MIDDLE
                                           ? m << FIELD.low | g << GAP.low
                                           : reversed(m, FIELD.bits) << FIELD.low | reversed(g, GAP.bits) << GAP.low;
                const double2 value = tiles.template at<SIDE>(level, own, unit << BITS | index);
                x[m] = g ? multiply_add(factors<PASS>()[g - 1], value, x[m]) : value;
            }
    }

    // Synchronises the warp if a lane is about to overwrite what its neighbours load.
    template <int PASS>
    TFX_EVERYWHERE void end_loads() {
        constexpr Range GAP = Tiling::gap_of(PASS);
        if (GAP.bits || (PASS == LAST && Tiles::ROTATES_IN_PLACE))
            sync_warp();
    }

    // Stores value m of the pass where the next pass will load it, in whichever block that is.
    template <int PASS>
    TFX_EVERYWHERE void put(int level, int unit, int m, double2 value) {
        constexpr Side SIDE = Tiling::side_of(PASS + 1);
        constexpr Range FIELD = Tiling::field_of(PASS);
        const unsigned own = first<PASS>(), offset = unsigned(unit << BITS | m << FIELD.low);
        if (FIELD.bits >= ORDERED && (PASS < MIDDLE ? m : reversed(m, FIELD.bits)) % 4 == 0)
            keep_order();
        link.template store<PASS>(Tiling::rank_of(SIDE, own) + Tiling::rank_of(SIDE, offset),
                                  &tiles.template at<SIDE>(level, own, offset), value);
    }

    template <int PASS>
    TFX_EVERYWHERE unsigned first() const {
        return Tiling::template first_element<PASS>(thread, rank);
    }

    template <int PASS>
    TFX_EVERYWHERE auto factors() {
        constexpr int START = List::start(PASS, Tiles::HAS_FACTORS), SPAN = Tiling::span(PASS);
        return Factors<Tiles::HAS_FACTORS ? SPAN : 1, List::leaders(PASS), List::others(PASS)>{
            START + (Tiles::HAS_FACTORS ? tiles.factors + thread % SPAN : own_factors)};
    }

    Tiles &tiles;
    Link link;
    unsigned thread, rank;
    double2 own_factors[List::start(LAST + 1, false)];
};

} // namespace tfx::fused

#endif
