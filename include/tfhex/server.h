/*
 * Computing on ciphertexts, with no secret.
 *
 * An operation is queued on a stream and works on every row of its batches. Its output takes the kind and the number
 * of rows of the result, and may be one of its inputs. Calls return before the work has run; docs/api.md lists
 * the few that wait.
 */
#ifndef TFHEX_SERVER_H
#define TFHEX_SERVER_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Contexts ---- */

/** The number of GPUs that CUDA shows, from "cuda:0" on. If it is 0, a context on "cuda" fails with the reason. */
TFHEX_API size_t tfhex_gpu_count(void);

/** An evaluation key, prepared on a device for one engine. Threads may share it. */
typedef struct tfhex_context tfhex_context;

/**
 * Prepares `key` on a device: "cpu", "cuda", "cuda:N" or "auto". Only "auto" falls back to the CPU, where there is no
 * usable GPU, and tfhex_context_describe then says why.
 *
 * "cuda:all", or a list such as "cuda:0,cuda:2", prepares it on several, which then share each wide lookup. The first
 * holds all batches and tables, and is what this header calls the context's device. docs/devices.md has the details.
 */
TFHEX_API tfhex_status tfhex_context_new(tfhex_context **context, const tfhex_evalkey *key, const char *device);

/**
 * The same with options: name=value pairs, separated by commas or spaces.
 *
 * - `carries`: how integers propagate them. `tree` takes few levels, `ripple` few bootstraps, and `auto` (the default)
 *   whichever is quicker for the number of values.
 * - `engine`: `auto` (the default), `fused`, `cufft`, `exact` or `cpu`.
 * - `kernels`: `auto` (the default), or `portable` to use only what every GPU from sm_80 on, or every processor, has.
 *   `avx2` and `avx512` run only on the CPU, and fail with TFHEX_ERROR_UNAVAILABLE if it lacks those instructions.
 * - `memory`: a cap on tfhex_context_memory, in bytes, or with K, M, G or T for powers of 1024. Calls then work in
 *   chunks that fit, and fail with TFHEX_ERROR_MEMORY if none does. The default is no cap.
 * - `threads`: how many run on the host, 1 to 1024. The default is one for each core that the process may use.
 */
TFHEX_API tfhex_status tfhex_context_new_with(tfhex_context **context, const tfhex_evalkey *key, const char *device,
                                              const char *options);

/** Gives up the handle. The device is released once the context's streams, batches and tables are freed too. */
TFHEX_API void tfhex_context_free(tfhex_context *context);

/** The parameter set. Like the three strings below, it lives as long as `context`. */
TFHEX_API const tfhex_params *tfhex_context_params(const tfhex_context *context);

/** The device in use: "cpu" or "cuda:N". For a list, each of them, with commas between. */
TFHEX_API const char *tfhex_context_device(const tfhex_context *context);

/** The engine in use: "fused", "cufft", "exact" or "cpu". */
TFHEX_API const char *tfhex_context_engine(const tfhex_context *context);

/** A line for people: the hardware, the CPU's kernels, and the reason if "auto" fell back. */
TFHEX_API const char *tfhex_context_describe(const tfhex_context *context);

/** The bytes that the context's keys, batches, tables and scratch space hold, on all its devices together. */
TFHEX_API size_t tfhex_context_memory(const tfhex_context *context);

/** The most that tfhex_context_memory has been. */
TFHEX_API size_t tfhex_context_peak_memory(const tfhex_context *context);

/**
 * Runs known answers through every kernel that contexts with this device and these options can use, in a few seconds.
 * It needs no key. Both arguments are as for tfhex_context_new_with, and `options` may be null.
 *
 * A wrong answer gives TFHEX_ERROR_DEVICE. TFHEX_ERROR_UNAVAILABLE means that the device is missing, or cuFFT; without
 * cuFFT, `engine=fused` checks all but the products first, and its message says so.
 */
TFHEX_API tfhex_status tfhex_selftest(const char *device, const char *options);

/* ---- Streams ---- */

/** A queue of operations that run in order. It belongs to one thread at a time. */
typedef struct tfhex_stream tfhex_stream;

TFHEX_API tfhex_status tfhex_stream_new(tfhex_stream **stream, const tfhex_context *context);

/**
 * Queues on the caller's own cudaStream_t, of the context's device; null is CUDA's default stream. The caller still
 * owns it, and destroys it only after tfhex_stream_free. cudaStreamPerThread and graph capture are refused.
 */
TFHEX_API tfhex_status tfhex_stream_from_cuda(tfhex_stream **stream, const tfhex_context *context, void *cuda_stream);

/** Waits until everything queued has run. */
TFHEX_API tfhex_status tfhex_stream_sync(tfhex_stream *stream);

/** Waits for the stream, then frees it. */
TFHEX_API void tfhex_stream_free(tfhex_stream *stream);

/* ---- Batches ---- */

/**
 * Rows of one kind on a context's device. Any stream of the context may use it: reads and writes take effect in the
 * order of the calls.
 */
typedef struct tfhex_batch tfhex_batch;

/** Makes rows that hold zero, without noise. For an output, any kind and 0 rows will do. */
TFHEX_API tfhex_status tfhex_batch_new(tfhex_stream *stream, tfhex_batch **batch, tfhex_kind kind, size_t rows);

/** Makes clear zero polynomials of `size` coefficients, a power of two from 4 to 131,072. */
TFHEX_API tfhex_status tfhex_batch_new_polynomials(tfhex_stream *stream, tfhex_batch **batch, size_t size, size_t rows);

/**
 * Makes a batch from a ciphertext of the context's key. TFHEX_COMPACT rows become TFHEX_LWE rows on the device. Those
 * of a dedicated public key pass through the cast key, and take the kind that it leads to. Packed rows are refused.
 */
TFHEX_API tfhex_status tfhex_batch_upload(tfhex_stream *stream, tfhex_batch **batch,
                                          const tfhex_ciphertext *ciphertext);

/** Uploads into an existing batch, reusing its memory. */
TFHEX_API tfhex_status tfhex_batch_assign(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *ciphertext);

/** Makes a ciphertext from a batch, and waits for it. */
TFHEX_API tfhex_status tfhex_batch_download(tfhex_stream *stream, tfhex_ciphertext **ciphertext,
                                            const tfhex_batch *batch);

/** Waits for the work that uses the batch, then frees it. */
TFHEX_API void tfhex_batch_free(tfhex_batch *batch);

TFHEX_API tfhex_kind tfhex_batch_kind(const tfhex_batch *batch);

TFHEX_API size_t tfhex_batch_rows(const tfhex_batch *batch);

/**
 * The type of the batch's values. Uploads, downloads and packing keep it, integers and circuits give one, and all other
 * operations leave their output with none.
 */
TFHEX_API tfhex_type tfhex_batch_type(const tfhex_batch *batch);

/** States how the rows make up values. Operations on integers propagate the carries of rows that exceed a digit. */
TFHEX_API tfhex_status tfhex_batch_set_type(tfhex_batch *batch, tfhex_type type);

/** The number of 64-bit words in each row, or 0 for packed rows, which share theirs. */
TFHEX_API size_t tfhex_batch_row_words(const tfhex_batch *batch);

/** Gives the bounds that a row will have once the queued work has run. It does not wait. */
TFHEX_API tfhex_status tfhex_batch_bounds(tfhex_bounds *bounds, const tfhex_batch *batch, size_t row);

/**
 * States that `rows` rows from `first` on hold values from `min` to `max`, modulo twice their message space. This is
 * for callers who know more than the bounds do. If it is false, later lookups are wrong.
 */
TFHEX_API tfhex_status tfhex_batch_assume_range(tfhex_batch *batch, size_t first, size_t rows, int64_t min,
                                                int64_t max);

/**
 * Copies all `count` words of the batch to `words`. The call waits if that is host memory. If it is memory of the
 * context's GPU, the copy is queued like any operation.
 */
TFHEX_API tfhex_status tfhex_batch_read(tfhex_stream *stream, uint64_t *words, size_t count, const tfhex_batch *batch);

/**
 * Replaces all `count` words of the batch, from host or device memory. Host memory can be reused at once, device
 * memory once the stream has run the copy.
 *
 * The caller vouches that the words are under the context's key and within `bounds`: one for all rows, or one a row.
 * Clear polynomials take none.
 */
TFHEX_API tfhex_status tfhex_batch_write(tfhex_stream *stream, tfhex_batch *batch, const uint64_t *words, size_t count,
                                         const tfhex_bounds *bounds, size_t bounds_count);

/* ---- Linear operations: for every kind but TFHEX_LWE_SWITCHED ---- */

/** Makes LWE or GLWE rows that hold public values, from 0 to below the set's message space, with no mask or noise. */
TFHEX_API tfhex_status tfhex_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_kind kind, const uint64_t *values,
                                     size_t count);

/** Row by row, a + b. They have the same kind, number of rows and message spaces. */
TFHEX_API tfhex_status tfhex_add(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a, const tfhex_batch *b);

/** Row by row, a - b. A range may go below zero; add a constant before the next lookup. */
TFHEX_API tfhex_status tfhex_subtract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                      const tfhex_batch *b);

TFHEX_API tfhex_status tfhex_negate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/** Adds public constants to LWE rows, or to all values of GLWE rows: one for all rows, or one a row. */
TFHEX_API tfhex_status tfhex_add_plain(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                       const int64_t *constants, size_t count);

/** Adds public polynomials to GLWE rows: N coefficients for all rows, or N for each. */
TFHEX_API tfhex_status tfhex_add_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                                  const int64_t *coefficients, size_t count);

/** Multiplies by public factors: one for all rows, or one a row. */
TFHEX_API tfhex_status tfhex_multiply_plain(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                            const int64_t *factors, size_t count);

/** One term of a linear map: output row `row` gains `weight` times row `source` of `batch`. */
typedef struct tfhex_term {
    size_t row;
    int64_t weight;
    /** Null makes the term the constant `weight`. */
    const tfhex_batch *batch;
    size_t source;
} tfhex_term;

/**
 * A sparse linear map, which adds, scales and gathers in one pass. `out` gets `rows` rows, each the sum of the terms
 * that name it, or zero. Terms come in any order, from batches of one kind; without a batch, `out` keeps its kind.
 */
TFHEX_API tfhex_status tfhex_linear(tfhex_stream *stream, tfhex_batch *out, size_t rows, const tfhex_term *terms,
                                    size_t count);

/** The same as a scatter: rows of `out` that a term names are replaced, and all others stay. */
TFHEX_API tfhex_status tfhex_linear_update(tfhex_stream *stream, tfhex_batch *out, const tfhex_term *terms,
                                           size_t count);

/* ---- Tables ---- */

/** A public function, or several, laid out for blind rotation on a context's device. It never changes. */
typedef struct tfhex_table tfhex_table;

/**
 * The table f(x) = `values[x]`, in the set's message space. It may have fewer entries than the space has values, and
 * then takes only rows whose range it covers. Every entry is below the space.
 */
TFHEX_API tfhex_status tfhex_table_new(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                       size_t count);

/**
 * Several functions for the price of one blind rotation. `values` holds `functions` tables of equal length, one after
 * another, with no more entries in all than the space has values. A lookup gives `functions` consecutive rows for
 * each row that it takes.
 */
TFHEX_API tfhex_status tfhex_table_new_many(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                            size_t count, size_t functions);

/**
 * The table f(x, y) = `values[x * columns + y]`, for tfhex_lookup_pair. `count` is a multiple of `columns`. The other
 * lookups take it too, for rows that already hold x * columns + y.
 */
TFHEX_API tfhex_status tfhex_table_new_pair(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                            size_t count, size_t columns);

/** Lets a table take rows of any range, by the rule f(x + space) = -f(x). It needs one function and every entry. */
#define TFHEX_TABLE_NEGACYCLIC 1U

/**
 * The general form: `functions` tables from rows of `input_space` to rows of `output_space`. Both are powers of two,
 * the first at most N / 2. Entries lie from -output_space to output_space - 1. `flags` is 0 or TFHEX_TABLE_NEGACYCLIC.
 */
TFHEX_API tfhex_status tfhex_table_new_with(tfhex_table **table, const tfhex_context *context, const int64_t *values,
                                            size_t count, size_t functions, uint64_t input_space, uint64_t output_space,
                                            uint32_t flags);

/** Waits for the work that uses the table, then frees it. */
TFHEX_API void tfhex_table_free(tfhex_table *table);

/** Makes `out` one trivial GLWE row that holds a complete table of one function, for tfhex_blind_rotate or a CMux. */
TFHEX_API tfhex_status tfhex_table_to_glwe(tfhex_stream *stream, tfhex_batch *out, const tfhex_table *table);

/* ---- Lookups ---- */

/**
 * Applies a table to every row, by keyswitch and programmable bootstrap, and gives TFHEX_LWE rows with fresh noise.
 * Rows that have been keyswitched or modulus-switched already skip those stages.
 *
 * The call is refused if a row's range leaves the table, if its message space is not the table's, or if its noise
 * would make the result wrong more often than the set allows: once in 2^128 for every built-in set.
 */
TFHEX_API tfhex_status tfhex_lookup(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                    const tfhex_table *table);

/**
 * How far tfhex_context_memory rises if `rows` TFHEX_LWE rows are uploaded and looked up in place, on a new stream, in
 * a table of one function. It rises by no more than `most`, and a cap that leaves `least` is enough.
 */
TFHEX_API tfhex_status tfhex_lookup_memory(size_t *least, size_t *most, const tfhex_context *context, size_t rows);

/** A lookup with one table a row, or one for all. */
TFHEX_API tfhex_status tfhex_lookup_each(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                         const tfhex_table *const *tables, size_t count);

/** A lookup in encrypted tables (see tfhex_table_encrypt): GLWE rows, one for each row of `in`, or one for all. */
TFHEX_API tfhex_status tfhex_lookup_encrypted(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                              const tfhex_batch *tables);

/** Row by row, f(x, y) for a table from tfhex_table_new_pair: one lookup of x * columns + y. */
TFHEX_API tfhex_status tfhex_lookup_pair(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *x,
                                         const tfhex_batch *y, const tfhex_table *table);

/* ---- The stages of a lookup ---- */

/** From TFHEX_LWE to TFHEX_LWE_SMALL. Every engine gives the same bytes. */
TFHEX_API tfhex_status tfhex_keyswitch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/** The rest of a lookup, for rows that have been keyswitched. */
TFHEX_API tfhex_status tfhex_bootstrap(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                       const tfhex_table *table);

/** How a modulus switch rounds. */
typedef enum tfhex_rounding {
    /** As the parameter set says, which is what a lookup does. A grouped switch rounds only the body. */
    TFHEX_ROUNDING_DEFAULT = 0,
    /** Every word goes to the nearest multiple of 2^64 / 2N. */
    TFHEX_ROUNDING_STANDARD = 1,
    /** The body first takes up the expected error of the mask, which halves the standard variance. */
    TFHEX_ROUNDING_CENTRED = 2
} tfhex_rounding;

/** From TFHEX_LWE_SMALL to TFHEX_LWE_SWITCHED. Every engine gives the same bytes. */
TFHEX_API tfhex_status tfhex_modulus_switch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                            tfhex_rounding rounding);

/**
 * A lookup without its last stage: turns GLWE tables, one for each row of `in` or one for all, so that the chosen entry
 * is centred on coefficient 0. It is checked as a lookup is.
 *
 * Other coefficients hold other entries, some negated, so the result's range reaches below zero. State the range of
 * an extracted coefficient 0 with tfhex_batch_assume_range before looking it up.
 */
TFHEX_API tfhex_status tfhex_blind_rotate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                          const tfhex_batch *tables);

/**
 * The bare blind rotation: multiplies any GLWE rows by X^-p, where p is the phase modulo 2N of the matching row of
 * `in`. That phase includes the row's noise, and nothing checks what the noise does to your result.
 */
TFHEX_API tfhex_status tfhex_rotate_by_phase(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                             const tfhex_batch *glwe);

/** Takes `count` coefficients of each GLWE row as consecutive TFHEX_LWE rows. */
TFHEX_API tfhex_status tfhex_sample_extract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                            const size_t *coefficients, size_t count);

/* ---- Packing ---- */

/**
 * From TFHEX_LWE to TFHEX_PACKED rows, which take about 12 bytes each in a file, and can only be downloaded and
 * decrypted. It needs a key with TFHEX_PART_PACKING, and refuses rows that decryption would then refuse for their range
 * or noise. Every engine gives the same bytes.
 */
TFHEX_API tfhex_status tfhex_pack(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/* ---- Products. On a GPU they need cuFFT. ---- */

/** Multiplies GLWE rows by the values of GGSW rows: one for each, or one for all. */
TFHEX_API tfhex_status tfhex_external_product(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *ggsw,
                                              const tfhex_batch *glwe);

/** Chooses between GLWE rows by encrypted bits. `selectors` has one GGSW row for each, or one for all. */
TFHEX_API tfhex_status tfhex_cmux(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *selectors,
                                  const tfhex_batch *if_zero, const tfhex_batch *if_one);

/** Multiplies GLWE rows by public polynomials, exactly: N coefficients for all rows, or N for each. */
TFHEX_API tfhex_status tfhex_multiply_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                                       const int64_t *coefficients, size_t count);

/**
 * The negacyclic product of clear polynomials of one size, exact modulo 2^64 on every engine. `b` has one row for each
 * of `a`, or one for all.
 */
TFHEX_API tfhex_status tfhex_polynomial_multiply(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                                 const tfhex_batch *b);

#ifdef __cplusplus
}
#endif

#endif
