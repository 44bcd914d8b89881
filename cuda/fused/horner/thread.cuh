// One thread's part in a step: accumulator = bundle * digits(accumulator), for several rows that share the key.
//
// A block keeps its rows' polynomials in shared memory, each as 1024 complex values in a 32 x 32 tile. All work is in
// place, and a thread has one of two roles:
//
//   In the transforms, a warp has one polynomial. Coefficient c + 32 m starts in column c. A lane does five stages on
//   a column and then five on a line, which leaves frequency f at place f / 32 of line f % 32. The way back is the same
//   in reverse.
//
//   In the product, a lane has one frequency. It holds that frequency's 28 key values in registers, and goes through
//   the rows. So the key is loaded once for all of them, and a bundle is used as soon as it is made.
//
// A multi-bit step replaces the accumulator, so only its digits need to pass from step to step. Adding 1.5 * 2^52 to a
// product leaves them in the mantissa, provided that the product is below 2^51. tfx_horner_overflow_log2 bounds the
// chance that it is not.
#ifndef TFX_CUDA_FUSED_HORNER_THREAD_CUH
#define TFX_CUDA_FUSED_HORNER_THREAD_CUH

#include "cuda/fused/horner/bundle.cuh"
#include "cuda/runtime/ptx.cuh"

namespace tfx::fused::horner {

// What each lane needs for the last pass back, as [twiddle][lane], and the angles.
struct Tables {
    static constexpr int LEADERS = 0, OTHERS = 16, UNTWIST = 24;
    Twiddle columns[25][32]; // the untwist, z^-lane, is a plain complex number
    Twiddle angles[ANGLES];
};

// Computes them, in extended precision.
void make_twiddles(Tables &tables);

// A block's polynomials. The padding puts each line one bank group after the one before.
template <int ROWS>
struct Tiles {
    Twiddle angles[ANGLES];
    double2 lines[32][Shape::POLYS * ROWS * 32 + 1]; // the rows' masks, then their bodies

    TFX_EVERYWHERE double2 &at(unsigned row, unsigned poly, unsigned line, unsigned place) {
        return lines[line][32 * row + 32 * ROWS * poly + place];
    }
};

// The forward twiddles of a line are among the angles.
struct LineTwiddles {
    const Twiddle *angles; // plus the line

    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        constexpr int STAGE = I >= 8 ? 4 : I >= 4 ? 3 : I >= 2 ? 2 : I;
        return angles[32 * ((1 << STAGE) + reversed(2 * I, STAGE))];
    }
    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I> index) const {
        return other(index);
    }
};

// The inverse twiddles of a column, which shared memory has no room for.
struct ColumnTwiddles {
    const Twiddle *columns; // plus the column
    bool late;              // each is loaded only when it is needed, which is slow but spares registers

    TFX_EVERYWHERE Twiddle at(int i) const {
        if (late)
            keep_order();
#ifdef __CUDA_ARCH__
        const double2 both = __ldg(reinterpret_cast<const double2 *>(columns + 32 * i));
        return {both.x, both.y};
#else
        return columns[32 * i];
#endif
    }
    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        return at(Tables::OTHERS + I);
    }
    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I>) const {
        return at(Tables::LEADERS + I);
    }
};

// For each of the four passes, the positions whose results have a keep_order ahead of them, a bit each, and whether
// each row's product has one. They were chosen by timing, among those that spill no register.
template <uint32_t FORWARD_COLUMN_, uint32_t FORWARD_LINE_, uint32_t INVERSE_LINE_, uint32_t INVERSE_COLUMN_,
          bool PRODUCT_>
struct Fences {
    static constexpr uint32_t FORWARD_COLUMN = FORWARD_COLUMN_, FORWARD_LINE = FORWARD_LINE_;
    static constexpr uint32_t INVERSE_LINE = INVERSE_LINE_, INVERSE_COLUMN = INVERSE_COLUMN_;
    static constexpr bool PRODUCT = PRODUCT_;
};

// The phases. The warp synchronises between any two.
template <int ROWS, class Fences>
class Thread {
  public:
    // Warp 2 r has the mask of row r, and warp 2 r + 1 its body. `columns` is Tables::columns, plus the lane.
    TFX_EVERYWHERE Thread(Tiles<ROWS> &tiles, const Constants &constants, const Twiddle *columns, int warp, int lane)
        : tiles(tiles), constants(constants), columns(columns), warp(warp), lane(lane) {}

    // digits[m] has those of coefficients lane + 32 m, and that plus N/2. The first twiddle is a multiple of 1 + i,
    // which is free in integers.
    TFX_EVERYWHERE void forward_column(const int2 (&digits)[32]) const {
        double2 x[32];
#pragma unroll
        for (int m = 0; m < 16; m++) {
            const int2 upper = digits[16 + m];
            x[m] = {double(digits[m].x), double(digits[m].y)};
            x[16 + m] = {double(upper.x - upper.y), double(upper.x + upper.y)};
            butterfly_by_cosine(x[m], x[16 + m], constants.forward_outer[0].cos);
        }
        const TwiddleTable<1> twiddles{constants.forward_outer, constants.forward_outer, constants.forward_cubes};
        const auto store = [&](int position, double2 value) {
            fence(Fences::FORWARD_COLUMN, position);
            column(reversed(position, 5)) = value;
        };
        descend_by_two<5, +1, 1, 1, 0>(x, twiddles, store);
        descend_by_two<5, +1, 1, 1, 1>(x, twiddles, store);
    }

    // It calls `halfway` once half of its registers are free.
    template <class Halfway>
    TFX_EVERYWHERE void forward_line(Halfway halfway) const {
        transform_line<+1, Fences::FORWARD_LINE>(LineTwiddles{tiles.angles + lane}, [&](int position) {
            if (position == 15)
                halfway();
        });
    }

    // The product at frequency lane + 32 place. It calls before(row) and after(row) around each row's, and `halfway`
    // once the first half of the key has served all rows.
    template <class Before, class After, class Halfway>
    TFX_EVERYWHERE void multiply(const double2 (&key)[FREQUENCY_VALUES], const StepWords *words, int place,
                                 Before before, After after, Halfway halfway) const {
        const unsigned frequency = lane + 32 * place;
        const Twiddle half = tiles.angles[Shape::POINTS + frequency];
        Weights coming(words[0], tiles.angles, frequency, half);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            before(row);
            if (Fences::PRODUCT)
                keep_order();
            const Weights weights = coming;
            const double2 mask = tiles.at(row, 0, lane, place), body = tiles.at(row, 1, lane, place);
            if (row + 1 < ROWS)
                coming = Weights(words[row + 1], tiles.angles, frequency, half);
            tiles.at(row, 0, lane, place) = weights.product<0>(key, mask, body);
            if (row + 1 == ROWS)
                halfway();
            tiles.at(row, 1, lane, place) = weights.product<1>(key, mask, body);
            after(row);
        }
    }

    TFX_EVERYWHERE void inverse_line() const {
        transform_line<-1, Fences::INVERSE_LINE>(DftTwiddles{constants.inverse_line}, [](int) {});
    }

    // Gives the digits for the next step.
    TFX_EVERYWHERE void inverse_column(int2 (&digits)[32], unsigned base_log) const {
        const auto digit = [=](double x, double cos) { return bits::low_mantissa(fma(x, cos, 0x1.8p52), base_log); };
        transform_column({columns, false}, [&](int m, double2 value, double cos) {
            digits[m] = {digit(value.x, cos), digit(value.y, cos)};
        });
    }

    // Takes the place of inverse_column after the last step, and leaves the lane's words in its column. With the digits
    // alone, the next keyswitch would meet so many ties that its rounding would have a bias.
    TFX_EVERYWHERE void finish() const {
        transform_column({columns, true},
                         [&](int m, double2 value, double cos) { column(m) = {value.x * cos, value.y * cos}; });
    }

    // After that: coefficient lane + 32 m in units of the gadget's weight, before it is reduced, and its top 32 bits.
    TFX_EVERYWHERE double unreduced(unsigned m) const { return m < 32 ? column(m).x : column(m - 32).y; }
    TFX_EVERYWHERE uint32_t word(unsigned m, unsigned base_log) const {
        return low_word<uint32_t>(unreduced(m) * double(1U << (32 - base_log)));
    }

  private:
    TFX_EVERYWHERE double2 &column(unsigned line) const { return tiles.at(warp / 2, warp % 2, line, lane); }
    TFX_EVERYWHERE double2 &line(unsigned place) const { return tiles.at(warp / 2, warp % 2, lane, place); }

    // The order in which the first stage needs its values.
    TFX_EVERYWHERE static constexpr int in_pairs(int i) { return i / 2 + i % 2 * 16; }

    TFX_EVERYWHERE static void fence(uint32_t positions, int position) {
        if (field(positions, position, 1))
            keep_order();
    }

    template <int SIGN, uint32_t FENCES, class Twiddles, class Stored>
    TFX_EVERYWHERE void transform_line(Twiddles twiddles, Stored stored) const {
        double2 x[32];
#pragma unroll
        for (int i = 0; i < 32; i++)
            x[in_pairs(i)] = line(in_pairs(i));
        evaluate<5, SIGN>(x, twiddles, [&](int position, double2 value) {
            fence(FENCES, position);
            line(reversed(position, 5)) = value;
            stored(position);
        });
    }

    // Calls sink(m, value, cos), where cos times the value is coefficient lane + 32 m, and i times that plus N/2.
    template <class Sink>
    TFX_EVERYWHERE void transform_column(ColumnTwiddles twiddles, Sink sink) const {
        const Twiddle untwist = twiddles.at(Tables::UNTWIST);
        double2 x[32];
#pragma unroll
        for (int i = 0; i < 32; i++)
            x[in_pairs(i)] = column(in_pairs(i));
        x[0] = tfx::multiply(x[0], {untwist.cos, untwist.tan});
        evaluate<5, -1>(x, twiddles, [&](int position, double2 value) {
            const auto m = int(reversed(position, 5));
            // These fences spill no register anywhere, but they keep twiddles from being loaded ahead.
            fence(twiddles.late || !ptx::IS_HOPPER ? 0x10101010 : Fences::INVERSE_COLUMN, position);
            sink(m, m ? apply_tangent(value, constants.untwist_tangents[m]) : value, constants.untwist[m].x);
        });
    }

    Tiles<ROWS> &tiles;
    const Constants &constants;
    const Twiddle *columns;
    int warp, lane;
};

} // namespace tfx::fused::horner

#endif
