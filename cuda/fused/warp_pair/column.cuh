// The accumulator as a warp-pair kernel holds it: a warp has one polynomial, in its registers.
//
// Multiplying by X^power moves words between lanes, so each step also publishes them in shared memory.
#ifndef TFX_CUDA_FUSED_WARP_PAIR_COLUMN_CUH
#define TFX_CUDA_FUSED_WARP_PAIR_COLUMN_CUH

#include "cuda/fused/common/step.cuh"

namespace tfx::fused {

using WarpPairShape = Shape2048;

// One polynomial of the accumulator in shared memory, where threads find each other's words to rotate it.
struct Published {
    uint32_t words[WarpPairShape::SIZE + WarpPairShape::POINTS]; // its words, then the lower half negated
};

// A lane's part of the accumulator, in registers: every 32nd word of one polynomial.
class Column {
    static constexpr int SIZE = WarpPairShape::SIZE, POINTS = WarpPairShape::POINTS;

  public:
    uint32_t words[64];

    // A lane's first coefficient. Neighbouring lanes' are 16 apart, which is what a transform's middle stage joins.
    TFX_EVERYWHERE static constexpr int first_of(int lane) { return lane / 2 + lane % 2 * 16; }

    TFX_EVERYWHERE Column(Published &published, int lane) : published(published), first(first_of(lane)) {}

    TFX_EVERYWHERE unsigned coefficient(int m) const { return unsigned(first + 32 * m); }

    // Writes the words to shared memory, before the first step. From then on, `add` does.
    TFX_EVERYWHERE void publish() {
#pragma unroll
        for (int m = 0; m < 32; m++)
            publish(m);
    }

    // The digits of (X^power - 1) * accumulator. With the published extension, each half of a rotated column is one run
    // with one sign, so a word takes one multiply-add. The upper 16 values come times 1 + i, which is the
    // first twiddle's 1 + i tan, and is free in integers.
    TFX_EVERYWHERE void decompose(double2 (&digits)[32], unsigned power, unsigned base_log) const {
        const unsigned low = first - power, high = low + POINTS;
        const uint32_t *re = published.words + low % SIZE, *im = published.words + high % SIZE;
        const uint32_t re_sign = low & SIZE ? ~0U : 1, im_sign = high & SIZE ? ~0U : 1;
        const auto digit = [=](uint32_t word) { return Digits<WarpPairShape, false>(word, base_log).take(0); };
#pragma unroll
        for (int i = 0; i < 32; i++) {
            const int m = i / 2 + i % 2 * 16;
            const int32_t a = digit(re_sign * re[32 * m] - words[m]), b = digit(im_sign * im[32 * m] - words[32 + m]);
            digits[m] = m < 16 ? double2{double(a), double(b)} : double2{double(a - b), double(a + b)};
        }
    }

    // Adds value m of the product. The transform has untwisted it by z^-first, through its leading twiddles.
    TFX_EVERYWHERE void add(int m, double2 value, const Constants &constants) {
        const double2 untwisted = m ? multiply(value, constants.untwist[m]) : value;
        words[m] += low_word<uint32_t>(untwisted.x);
        words[32 + m] += low_word<uint32_t>(untwisted.y);
        publish(m);
    }

  private:
    TFX_EVERYWHERE void publish(int m) {
        uint32_t *word = published.words + first + 32 * m;
        word[0] = words[m];
        word[POINTS] = words[32 + m];
        word[SIZE] = 0 - words[m];
    }

    Published &published;
    int first;
};

} // namespace tfx::fused

#endif
