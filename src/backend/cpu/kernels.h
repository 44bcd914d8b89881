/*
 * The CPU's inner loops. They are written once, in vector/, over the compiler's vector types, and compiled for each
 * instruction set (`isa`):
 *
 *     name       lanes   needs                                 smallest N
 *     avx512     8       AVX-512 F and DQ                      512
 *     avx2       4       AVX2 and FMA                          128
 *     portable   2       any x86-64 (SSE2) or aarch64 (NEON)   32
 *
 * A context takes the widest that the processor has, unless the option `kernels` names one. Smaller polynomials go to a
 * narrower one, and below 32 to the plain product of math/product.h, which is also the tests' reference.
 *
 * With L lanes, a spectrum is a sequence of *pairs*: a vector of L real parts, then a vector of their L imaginary
 * parts. L pairs are a *tile*. The transform is that of math/fft.h, but it leaves each tile transposed: lane l of pair
 * v in tile t has position (t L + l) L + v. A pointwise product does not mind the order, so keys are laid out to match
 * and no spectrum is ever sorted.
 */
#ifndef TFX_BACKEND_CPU_KERNELS_H
#define TFX_BACKEND_CPU_KERNELS_H

#include "backend/backend.h"

enum {
    TFX_LINE = 64, /* bytes in a line of the cache, and in the widest vector. Kernels want doubles aligned to it */
    TFX_MAX_LANES = 8,
    TFX_KEYSWITCH_ROWS = 32, /* the most that share a reading of the key */
    TFX_MOST_STAGES = 3,     /* in a pass */
    TFX_END_STAGES = 2       /* in the pass that reads or writes words */
};

typedef struct tfx_isa tfx_isa;

/* The roots of unity that a transform reads, laid out for one instruction set. */
typedef struct tfx_transform {
    const tfx_isa *isa;
    tfx_fft fft;
    const double *roots;                   /* those of tfx_fft_roots */
    const double *twists[TFX_MOST_STAGES]; /* for passes of s = 1, 2 and 3 stages: 2^s - 1 roots for each node */
    const double *lane_twists;             /* for the pass after a tile is transposed: L - 1 pairs for each tile */
    const double *lane_roots;              /* for bundles: a pair for each power below L^2, with each lane's factor */
} tfx_transform;

/*
 * A cursor in the key that is needed next. Kernels prefetch from it as they go, so that memory and arithmetic are busy
 * together.
 */
typedef struct tfx_prefetch {
    uintptr_t next;
    size_t pace; /* the bytes from one call to the next */
} tfx_prefetch;

/* One row of a gadget product, as in math/product.h. */
typedef struct tfx_operand {
    uint64_t *out;
    const uint64_t *in, *base;
    const size_t *powers; /* one for each GGSW of the key */
    double *work;         /* operand_work_doubles */
} tfx_operand;

/*
 * What the rows of a gadget product share. Only in a blind rotation may a power be other than 0, or the key have one
 * limb. There `in` is `out`, and so is `base` in a classic step, and each polynomial has room for a vector after it.
 */
typedef struct tfx_step {
    const tfx_transform *transform;
    tfx_product_shape shape;
    size_t stride; /* in words, from one polynomial of an operand to the next */
    size_t ggsws;  /* more than one make a bundle */
    const double *key;
    tfx_prefetch ahead;
} tfx_step;

/* The kernels, as compiled for one instruction set. */
struct tfx_isa {
    const char *name;
    size_t lanes;
    /* From the words of `ggsws` GGSWs to a step's key. `work` holds one spectrum. */
    void (*prepare)(const tfx_step *step, double *key, const uint64_t *words, double *work);
    /* The gadget product of one row by the step's key. */
    void (*multiply)(tfx_step *step, const tfx_operand *row);
    /* A multi-bit step for `count` rows, each with its own bundle of the step's GGSWs. */
    void (*multiply_by_bundles)(tfx_step *step, const tfx_operand *rows, size_t count);
    /* The keyswitch of up to TFX_KEYSWITCH_ROWS rows, with key rows from keyswitch_keep_row, keyswitch_stride apart. */
    void (*keyswitch)(tfx_keyswitch shape, uint64_t *out, const uint64_t *in, size_t rows, const uint64_t *key);
};

extern const tfx_isa tfx_portable_isa, tfx_avx2_isa, tfx_avx512_isa;

/* The instruction set that was asked for, or the widest that this processor runs. */
tfhex_status tfx_isa_choose(const tfx_isa **isa, tfx_kernels wanted);

/* The widest instruction set up to `widest` whose tiles fit polynomials of that size, or null if none does. */
const tfx_isa *tfx_isa_for_size(const tfx_isa *widest, size_t size);

/* The size of a transform's tables, for polynomials of `size` coefficients. */
size_t tfx_transform_doubles(size_t size);

/* Fills `tables`, which must be aligned and outlive the result. With no instruction set, only `fft` is of use. */
tfx_transform tfx_transform_make(double *tables, const tfx_isa *isa, size_t size);

/* The spectra that a product gives: one for each limb of each polynomial. */
static inline size_t product_sums(tfx_product_shape shape) { return shape.polys * shape.limbs.count; }

/* The spectra in one prepared GGSW. */
static inline size_t key_spectra(tfx_product_shape shape) { return product_terms(shape) * product_sums(shape); }

/* The words that one key row is kept in. With 32 key bits, a word holds the top halves of two, the first lowest. */
static inline size_t keyswitch_row_words(tfx_keyswitch shape) { return divide_up(shape.width * shape.key_bits, 64); }

/* The words from one row of a keyswitch key to the next. It keeps them aligned, where that costs under 3% of memory. */
static inline size_t keyswitch_stride(tfx_keyswitch shape) {
    const size_t words = keyswitch_row_words(shape);
    return words < 256 ? words : divide_up(words, TFX_MAX_LANES) * TFX_MAX_LANES;
}

/* Puts a row of a stored keyswitch key in the form that the kernels take. */
static inline void keyswitch_keep_row(tfx_keyswitch shape, uint64_t *kept, const uint64_t *row) {
    if (shape.key_bits == 64) {
        memcpy(kept, row, shape.width * sizeof *row);
        return;
    }
    for (size_t j = 0; j < shape.width; j += 2)
        kept[j / 2] =
            keyswitch_key_word(shape, row[j]) >> 32 | (j + 1 < shape.width ? keyswitch_key_word(shape, row[j + 1]) : 0);
}

/* The distance between spectra in a row's work space. Two spare lines after each keep them from sharing cache sets. */
static inline size_t spectrum_doubles(tfx_product_shape shape) { return shape.size + 2 * TFX_MAX_LANES; }

/* The spectra in a row's work space. The sums of a product overwrite its terms. */
static inline size_t operand_spectra(tfx_product_shape shape) {
    return product_terms(shape) > product_sums(shape) ? product_terms(shape) : product_sums(shape);
}

/* A row's work space: its spectra, then a tile of each term, then a tile of each spectrum of a bundle. */
static inline size_t operand_work_doubles(tfx_product_shape shape, size_t ggsws) {
    const size_t tiles = product_terms(shape) + (ggsws > 1 ? key_spectra(shape) : 0);
    return operand_spectra(shape) * spectrum_doubles(shape) + tiles * 2 * TFX_MAX_LANES * TFX_MAX_LANES;
}

#endif
