/*
 * Computing on ciphertexts, with no secret.
 *
 * A *context* is an evaluation key on a device. A *batch* holds ciphertexts there, one in each *row*. An operation is
 * queued on a *stream*, and works on every row of its batches. The central one is the *lookup*: a keyswitch and a
 * programmable bootstrap (PBS), which applies a *table* (LUT) and gives fresh noise. The library tracks public bounds
 * on each row's range and noise, and refuses a lookup that could be wrong.
 *
 * These arguments mean the same in every call, and are not described again:
 *
 * - `stream`: where the operation is queued. On a GPU, calls return before the work has run, unless they say that they
 *   wait or have to enlarge a batch or the stream's scratch space. On the CPU, the work is done when they return.
 * - `out`: a batch that gets the result, with its kind, number of rows and bounds. It may be one of the inputs.
 *
 * No pointer may be null unless its call says so, or it is an array of no items. Streams, batches and tables that meet
 * in a call must be of one context. Arrays in host memory can be reused once the call returns.
 *
 * A call with a status returns TFHEX_OK, or fails and leaves its outputs as they were; tfhex_last_error then has the
 * reason. Besides the failures that it lists, any call may give:
 *
 * - TFHEX_ERROR_ARGUMENT for a null pointer, a wrong kind or count, or an object of another context;
 * - TFHEX_ERROR_KEY for an object of another key;
 * - TFHEX_ERROR_MEMORY if the host, the device or the context's cap has no room;
 * - TFHEX_ERROR_DEVICE if the device has met a fault, which may also lose the rows of `out`.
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
 * Prepares an evaluation key on a device. docs/devices.md describes lists of devices.
 *
 * - `context`: receives the new context, for tfhex_context_free.
 * - `key`: is copied, and can be freed afterwards.
 * - `device`: "cpu", "cuda", "cuda:N" or "auto". Only "auto" falls back to the CPU, where there is no usable GPU, and
 *   tfhex_context_describe then says why. "cuda:all", or a list such as "cuda:0,cuda:2", names several devices, which
 *   share each wide lookup. The first holds all batches and tables, and is what this header calls the context's device.
 *
 * Returns TFHEX_ERROR_UNAVAILABLE if the device, its driver or a library that it needs is missing.
 */
TFHEX_API tfhex_status tfhex_context_new(tfhex_context **context, const tfhex_evalkey *key, const char *device);

/**
 * tfhex_context_new with `options`: name=value pairs, separated by commas or spaces. Null stands for none.
 *
 * - `carries`: how integers propagate them. `tree` takes few levels, `ripple` few bootstraps, and `auto` (the default)
 *   whichever is quicker for the number of values.
 * - `engine`: `auto` (the default), `fused`, `cufft`, `exact` or `cpu`.
 * - `kernels`: `auto` (the default), or `portable` to use only what every GPU from sm_80 on, or every processor, has.
 *   `avx2` and `avx512` run only on the CPU, and fail with TFHEX_ERROR_UNAVAILABLE if it lacks those instructions.
 * - `memory`: a cap on tfhex_context_memory, in bytes, or with K, M, G or T for powers of 1024. Calls then work in
 *   chunks that fit, and fail with TFHEX_ERROR_MEMORY if none does. The default is no cap.
 * - `reproducible`: `no` (the default) or `yes`. With `yes`, the words and bounds of a value's result depend only on
 *   the key, the operation, its own operands, the engine and `carries`. The rest of its batch, the stream, `kernels`,
 *   `memory`, `threads` and the number of devices do not matter. `carries=auto` then means `tree`, circuits are
 *   compiled as for one instance, and the CPU runs the engine `exact` even if `cpu` is asked for. The devices of a list
 *   must run one engine. Packed rows share their words, so they still depend on each other.
 * - `threads`: how many run on the host, 1 to 1024. The default is one for each core that the process may use.
 *
 * Returns TFHEX_ERROR_ARGUMENT for an unknown name or value, and TFHEX_ERROR_UNSUPPORTED if the engine does not serve
 * the device or the key's set.
 */
TFHEX_API tfhex_status tfhex_context_new_with(tfhex_context **context, const tfhex_evalkey *key, const char *device,
                                              const char *options);

/**
 * Gives up the handle, which may be null. The device is released once the context's streams, batches and tables are
 * freed too.
 */
TFHEX_API void tfhex_context_free(tfhex_context *context);

/**
 * The context's parameter set. Like the three strings below, it lives as long as `context`. For a null context, this
 * and the next five calls give null, "" or 0.
 */
TFHEX_API const tfhex_params *tfhex_context_params(const tfhex_context *context);

/** The device in use: "cpu" or "cuda:N". For a list, each of them, with commas between. */
TFHEX_API const char *tfhex_context_device(const tfhex_context *context);

/** The engine in use: "fused", "cufft", "exact" or "cpu". */
TFHEX_API const char *tfhex_context_engine(const tfhex_context *context);

/** A line for people: the hardware, the CPU's kernels, and the reason if "auto" fell back. */
TFHEX_API const char *tfhex_context_describe(const tfhex_context *context);

/**
 * The bytes that the context's keys, batches, tables and scratch space hold, on all its devices together. What it keeps
 * of freed batches is left out, since that is given back whenever the context runs short.
 */
TFHEX_API size_t tfhex_context_memory(const tfhex_context *context);

/** The most that tfhex_context_memory has been. */
TFHEX_API size_t tfhex_context_peak_memory(const tfhex_context *context);

/** The bootstraps that all the context's streams have queued so far, for eager calls and programs alike. */
TFHEX_API uint64_t tfhex_context_bootstraps(const tfhex_context *context);

/** The levels that those came in. A level is one batch of bootstraps, so a call that works in chunks has more. */
TFHEX_API uint64_t tfhex_context_levels(const tfhex_context *context);

/**
 * Runs known answers through every kernel that contexts with this device and these options can use, in a few seconds.
 * It needs no key.
 *
 * - `device`, `options`: as for tfhex_context_new_with. `options` may be null.
 *
 * Returns TFHEX_ERROR_DEVICE for a wrong answer. TFHEX_ERROR_UNAVAILABLE means that the device is missing, or cuFFT;
 * without cuFFT, `engine=fused` checks all but the products first, and its message says so.
 */
TFHEX_API tfhex_status tfhex_selftest(const char *device, const char *options);

/* ---- Streams ---- */

/** A queue of operations that run in order. It belongs to one thread at a time. */
typedef struct tfhex_stream tfhex_stream;

/**
 * Makes a stream with a queue of its own.
 *
 * - `stream`: receives the new stream, for tfhex_stream_free.
 * - `context`: stays alive for as long as the stream does.
 */
TFHEX_API tfhex_status tfhex_stream_new(tfhex_stream **stream, const tfhex_context *context);

/**
 * Makes a stream that queues on the caller's own CUDA stream.
 *
 * - `stream`, `context`: as for tfhex_stream_new.
 * - `cuda_stream`: a cudaStream_t of the context's device; null is CUDA's default stream. The caller still owns it, and
 *   destroys it only after tfhex_stream_free. cudaStreamPerThread and graph capture are refused.
 *
 * Returns TFHEX_ERROR_UNSUPPORTED for a context on the CPU.
 */
TFHEX_API tfhex_status tfhex_stream_from_cuda(tfhex_stream **stream, const tfhex_context *context, void *cuda_stream);

/**
 * Waits until everything queued on `stream` has run.
 *
 * Returns TFHEX_ERROR_DEVICE if any of it met a fault. The stream then takes no more work.
 */
TFHEX_API tfhex_status tfhex_stream_sync(tfhex_stream *stream);

/** Waits for the stream, then frees it, along with the memory that the context kept of freed batches. It may be null.
 */
TFHEX_API void tfhex_stream_free(tfhex_stream *stream);

/* ---- Batches ---- */

/**
 * Rows of one kind on a context's device. Any stream of the context may use it: reads and writes take effect in the
 * order of the calls.
 */
typedef struct tfhex_batch tfhex_batch;

/**
 * Makes a batch whose rows hold zero, without noise. For an output, any kind and 0 rows will do.
 *
 * - `batch`: receives the new batch, for tfhex_batch_free.
 * - `kind`: any but TFHEX_COMPACT and TFHEX_PACKED.
 * - `rows`: how many it has.
 */
TFHEX_API tfhex_status tfhex_batch_new(tfhex_stream *stream, tfhex_batch **batch, tfhex_kind kind, size_t rows);

/**
 * Makes a batch of clear polynomials that are zero.
 *
 * - `batch`: receives the new batch, for tfhex_batch_free.
 * - `size`: the coefficients of each, a power of two from 4 to 131,072.
 * - `rows`: how many it has.
 */
TFHEX_API tfhex_status tfhex_batch_new_polynomials(tfhex_stream *stream, tfhex_batch **batch, size_t size, size_t rows);

/**
 * Makes a batch from a ciphertext, with its type and bounds. TFHEX_COMPACT rows become TFHEX_LWE rows on the device.
 * Those of a dedicated public key pass through the cast key, and take the kind that it leads to.
 *
 * - `batch`: receives the new batch, for tfhex_batch_free.
 * - `ciphertext`: of the context's key, and not packed. It can be freed afterwards.
 *
 * Returns TFHEX_ERROR_KEY if the rows need a cast key that the context lacks.
 */
TFHEX_API tfhex_status tfhex_batch_upload(tfhex_stream *stream, tfhex_batch **batch,
                                          const tfhex_ciphertext *ciphertext);

/** Uploads `ciphertext` as tfhex_batch_upload does, but into an existing batch, whose memory it reuses. */
TFHEX_API tfhex_status tfhex_batch_assign(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *ciphertext);

/**
 * Makes a ciphertext from a batch, with its type and bounds, and waits for it.
 *
 * - `ciphertext`: receives the new ciphertext, for tfhex_ciphertext_free.
 * - `batch`: of any kind but TFHEX_POLYNOMIAL.
 */
TFHEX_API tfhex_status tfhex_batch_download(tfhex_stream *stream, tfhex_ciphertext **ciphertext,
                                            const tfhex_batch *batch);

/**
 * Frees a batch, which may be null. Work that is queued on it still runs. On a GPU, the context keeps up to 1 GiB of
 * freed batches for later ones of the same size, so this call does not wait unless that is full. It always waits for a
 * batch that went through tfhex_batch_read or tfhex_batch_write.
 */
TFHEX_API void tfhex_batch_free(tfhex_batch *batch);

/** The kind of the batch's rows, or TFHEX_LWE for a null batch. */
TFHEX_API tfhex_kind tfhex_batch_kind(const tfhex_batch *batch);

/** The number of rows in the batch, or 0 for a null batch. */
TFHEX_API size_t tfhex_batch_rows(const tfhex_batch *batch);

/**
 * The type of the batch's values. Uploads, downloads and packing keep it, integers and circuits give one, and all other
 * operations leave their output with none.
 */
TFHEX_API tfhex_type tfhex_batch_type(const tfhex_batch *batch);

/**
 * States how the rows make up values. Operations on integers propagate the carries of rows that exceed a digit.
 *
 * - `batch`: keeps its words and bounds.
 * - `type`: must suit the batch's kind, and its rows must make whole values.
 */
TFHEX_API tfhex_status tfhex_batch_set_type(tfhex_batch *batch, tfhex_type type);

/** The number of 64-bit words in each row, or 0 for packed rows, which share theirs. */
TFHEX_API size_t tfhex_batch_row_words(const tfhex_batch *batch);

/**
 * Gives the bounds that a row will have once the queued work has run. It does not wait.
 *
 * - `bounds`: receives them.
 * - `batch`, `row`: the row, counted from 0.
 */
TFHEX_API tfhex_status tfhex_batch_bounds(tfhex_bounds *bounds, const tfhex_batch *batch, size_t row);

/**
 * States a range for some rows, for callers who know more than the bounds do. If it is false, later lookups are wrong.
 *
 * - `batch`: of any kind but TFHEX_POLYNOMIAL.
 * - `first`, `rows`: the rows, which must lie within the batch.
 * - `min`, `max`: the least and the greatest value that they hold, modulo twice their message space.
 */
TFHEX_API tfhex_status tfhex_batch_assume_range(tfhex_batch *batch, size_t first, size_t rows, int64_t min,
                                                int64_t max);

/**
 * Copies all the words of a batch.
 *
 * - `words`: where they go. The call waits if that is host memory. If it is memory of the context's GPU, the copy is
 *   queued like any operation.
 * - `count`: the batch's rows times tfhex_batch_row_words.
 * - `batch`: of any kind but TFHEX_PACKED.
 */
TFHEX_API tfhex_status tfhex_batch_read(tfhex_stream *stream, uint64_t *words, size_t count, const tfhex_batch *batch);

/**
 * Replaces all the words of a batch. The caller vouches that they are under the context's key, and within `bounds`.
 *
 * - `batch`: keeps its kind and its number of rows.
 * - `words`: in host or device memory. Host memory can be reused at once, device memory once the stream has run the
 *   copy. Device memory and CUDA's pinned host memory are read in the stream's order, so for pinned memory the call
 *   waits for the stream. Other host memory is read during the call.
 * - `count`: the batch's rows times tfhex_batch_row_words.
 * - `bounds`, `bounds_count`: one for all rows, or one for each. Clear polynomials take none.
 */
TFHEX_API tfhex_status tfhex_batch_write(tfhex_stream *stream, tfhex_batch *batch, const uint64_t *words, size_t count,
                                         const tfhex_bounds *bounds, size_t bounds_count);

/* ---- Linear operations: for every kind but TFHEX_LWE_SWITCHED ---- */

/**
 * Makes rows that hold public values, with no mask or noise.
 *
 * - `kind`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE.
 * - `values`, `count`: one for each LWE row, or N for each GLWE row.
 *
 * Returns TFHEX_ERROR_RANGE if a value is not below the set's message space.
 */
TFHEX_API tfhex_status tfhex_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_kind kind, const uint64_t *values,
                                     size_t count);

/**
 * Row by row, a + b. Their ranges add, and so do the deviations of their noise.
 *
 * - `a`, `b`: of one kind, with the same number of rows.
 *
 * Returns TFHEX_ERROR_RANGE if two rows are in different message spaces.
 */
TFHEX_API tfhex_status tfhex_add(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a, const tfhex_batch *b);

/** Row by row, a - b, with the rules of tfhex_add. A range may go below zero; add a constant before the next lookup. */
TFHEX_API tfhex_status tfhex_subtract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                      const tfhex_batch *b);

/** Row by row, -`in`. The noise stays as it is. */
TFHEX_API tfhex_status tfhex_negate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/**
 * Adds public constants to LWE rows, or to all values of GLWE rows. The noise stays as it is.
 *
 * - `in`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE rows.
 * - `constants`, `count`: one for all rows, or one for each.
 */
TFHEX_API tfhex_status tfhex_add_plain(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                       const int64_t *constants, size_t count);

/**
 * Adds public polynomials to the values of GLWE rows.
 *
 * - `in`: TFHEX_GLWE rows.
 * - `coefficients`, `count`: N for all rows, or N for each.
 */
TFHEX_API tfhex_status tfhex_add_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                                  const int64_t *coefficients, size_t count);

/**
 * Multiplies the rows of `in` by public factors, which scale their ranges and noise too.
 *
 * - `factors`, `count`: one for all rows, or one for each.
 */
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
 * A sparse linear map, which adds, scales and gathers in one pass.
 *
 * - `rows`: how many `out` gets. Each is the sum of the terms that name it, or zero.
 * - `terms`, `count`: in any order, from batches of one kind. If none has a batch, `out` keeps its kind.
 *
 * Returns TFHEX_ERROR_RANGE if a row would mix message spaces.
 */
TFHEX_API tfhex_status tfhex_linear(tfhex_stream *stream, tfhex_batch *out, size_t rows, const tfhex_term *terms,
                                    size_t count);

/**
 * tfhex_linear as a scatter: rows of `out` that a term names are replaced, and all others stay.
 *
 * - `terms`, `count`: in any order, from batches of the kind of `out`.
 */
TFHEX_API tfhex_status tfhex_linear_update(tfhex_stream *stream, tfhex_batch *out, const tfhex_term *terms,
                                           size_t count);

/* ---- Tables ---- */

/** A public function, or several, laid out for blind rotation on a context's device. It never changes. */
typedef struct tfhex_table tfhex_table;

/**
 * Makes the table f(x) = `values[x]`, in the set's message space.
 *
 * - `table`: receives the new table, for tfhex_table_free.
 * - `context`: whose streams can use it.
 * - `values`, `count`: from one entry up to as many as the space has values. A shorter table takes only rows whose
 *   range it covers.
 *
 * Returns TFHEX_ERROR_RANGE if an entry is not below the space.
 */
TFHEX_API tfhex_status tfhex_table_new(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                       size_t count);

/**
 * tfhex_table_new for several functions, which cost one blind rotation together. A lookup gives `functions` consecutive
 * rows for each row that it takes.
 *
 * - `values`, `count`: the functions' tables, of equal length and one after another, with no more entries in all than
 *   the space has values.
 * - `functions`: how many there are, at least 1.
 */
TFHEX_API tfhex_status tfhex_table_new_many(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                            size_t count, size_t functions);

/**
 * tfhex_table_new for f(x, y) = `values[x * columns + y]`, as tfhex_lookup_pair takes it. The other lookups take it
 * too, for rows that already hold x * columns + y.
 *
 * - `values`, `count`: the entries, row by row.
 * - `columns`: how many values y can take. It divides `count`.
 */
TFHEX_API tfhex_status tfhex_table_new_pair(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                            size_t count, size_t columns);

/** Lets a table take rows of any range, by the rule f(x + space) = -f(x). It needs one function and every entry. */
#define TFHEX_TABLE_NEGACYCLIC 1U

/**
 * The general form of tfhex_table_new_many, which can also move rows into another message space.
 *
 * - `values`, `count`, `functions`: as there, with at most `input_space` entries in all.
 * - `input_space`: the message space of the rows that it takes, a power of two from 2 to N / 2.
 * - `output_space`: that of the rows that it gives, a power of two.
 * - `flags`: 0 or TFHEX_TABLE_NEGACYCLIC.
 *
 * Returns TFHEX_ERROR_RANGE unless every entry lies from -output_space to output_space - 1.
 */
TFHEX_API tfhex_status tfhex_table_new_with(tfhex_table **table, const tfhex_context *context, const int64_t *values,
                                            size_t count, size_t functions, uint64_t input_space, uint64_t output_space,
                                            uint32_t flags);

/** Waits for the work that uses the table, then frees it. It may be null. */
TFHEX_API void tfhex_table_free(tfhex_table *table);

/**
 * Makes `out` one trivial GLWE row that holds a table, for tfhex_blind_rotate or a CMux.
 *
 * - `table`: has one function, with an entry for every value of its input space.
 */
TFHEX_API tfhex_status tfhex_table_to_glwe(tfhex_stream *stream, tfhex_batch *out, const tfhex_table *table);

/* ---- Lookups ---- */

/**
 * Applies a table to every row, by keyswitch and programmable bootstrap. `out` gets a TFHEX_LWE row with fresh noise
 * for each row and function.
 *
 * - `in`: TFHEX_LWE rows, or TFHEX_LWE_SMALL or TFHEX_LWE_SWITCHED rows, which skip the stages that they have been
 *   through.
 * - `table`: serves all rows.
 *
 * Returns TFHEX_ERROR_RANGE if a row's range leaves the table, or its message space is not the table's. It returns
 * TFHEX_ERROR_NOISE if a row's noise would make the result wrong more often than the set allows: once in 2^128 for
 * every built-in set.
 */
TFHEX_API tfhex_status tfhex_lookup(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                    const tfhex_table *table);

/**
 * How far tfhex_context_memory rises if `rows` TFHEX_LWE rows are uploaded and looked up in place, on a new stream of
 * `context`, in a table of one function.
 *
 * - `least`: receives the bytes that a memory cap must leave for that.
 * - `most`: receives the most bytes that it takes, with or without a cap.
 */
TFHEX_API tfhex_status tfhex_lookup_memory(size_t *least, size_t *most, const tfhex_context *context, size_t rows);

/**
 * tfhex_lookup with a table for each row. The results follow one another in the order of the rows.
 *
 * - `tables`, `count`: one for each row of `in`, or one for all.
 */
TFHEX_API tfhex_status tfhex_lookup_each(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                         const tfhex_table *const *tables, size_t count);

/**
 * tfhex_lookup in encrypted tables, whose noise adds to the result's.
 *
 * - `tables`: GLWE rows from tfhex_table_encrypt, one for each row of `in` or one for all.
 */
TFHEX_API tfhex_status tfhex_lookup_encrypted(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                              const tfhex_batch *tables);

/**
 * Row by row, f(x, y): one tfhex_lookup of x * columns + y, in which the noise of x counts `columns` times.
 *
 * - `x`, `y`: both TFHEX_LWE or both TFHEX_LWE_SMALL, with the same number of rows.
 * - `table`: from tfhex_table_new_pair.
 *
 * Returns TFHEX_ERROR_RANGE if either can leave its side of the table, and otherwise as tfhex_lookup does.
 */
TFHEX_API tfhex_status tfhex_lookup_pair(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *x,
                                         const tfhex_batch *y, const tfhex_table *table);

/* ---- The stages of a lookup ---- */

/** Switches the TFHEX_LWE rows of `in` to the small key, as TFHEX_LWE_SMALL rows. Every engine gives the same bytes. */
TFHEX_API tfhex_status tfhex_keyswitch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/**
 * The rest of tfhex_lookup, with its checks, for rows that have been keyswitched.
 *
 * - `in`: TFHEX_LWE_SMALL or TFHEX_LWE_SWITCHED rows.
 * - `table`: serves all rows.
 */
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

/**
 * Rounds rows to the modulus 2N, as TFHEX_LWE_SWITCHED rows. Every engine gives the same bytes.
 *
 * - `in`: TFHEX_LWE_SMALL rows.
 * - `rounding`: any tfhex_rounding. The result's bounds count its noise.
 */
TFHEX_API tfhex_status tfhex_modulus_switch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                            tfhex_rounding rounding);

/**
 * A lookup without its sample extraction: rotates tables so that the chosen entry is centred on coefficient 0, and
 * gives TFHEX_GLWE rows.
 *
 * Other coefficients hold other entries, some negated, so the result's range reaches below zero. State the range of an
 * extracted coefficient 0 with tfhex_batch_assume_range before looking it up.
 *
 * - `in`: as for tfhex_lookup, and checked in the same way.
 * - `tables`: GLWE rows from tfhex_table_to_glwe or tfhex_table_encrypt, one for each row of `in` or one for all.
 */
TFHEX_API tfhex_status tfhex_blind_rotate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                          const tfhex_batch *tables);

/**
 * The bare blind rotation: multiplies GLWE rows by X^-p, where p is the phase of an LWE row modulo 2N. That phase
 * includes the row's noise, and nothing checks what the noise does to your result.
 *
 * - `in`: LWE rows of any of the three kinds.
 * - `glwe`: any TFHEX_GLWE rows, one for each row of `in` or one for all.
 */
TFHEX_API tfhex_status tfhex_rotate_by_phase(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                             const tfhex_batch *glwe);

/**
 * Takes coefficients of GLWE rows as TFHEX_LWE rows, without adding noise. `out` gets `count` consecutive rows for
 * each.
 *
 * - `in`: TFHEX_GLWE rows.
 * - `coefficients`, `count`: which to take, each below N.
 */
TFHEX_API tfhex_status tfhex_sample_extract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                            const size_t *coefficients, size_t count);

/* ---- Packing ---- */

/**
 * Makes TFHEX_PACKED rows, which take about 12 bytes each in a file, and can only be downloaded and decrypted. Every
 * engine gives the same bytes.
 *
 * - `in`: TFHEX_LWE rows. Their type is kept.
 *
 * Returns TFHEX_ERROR_KEY unless the key has TFHEX_PART_PACKING. It returns TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE for
 * a row that decryption would then refuse.
 */
TFHEX_API tfhex_status tfhex_pack(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/* ---- Products. On a GPU they need cuFFT, and return TFHEX_ERROR_UNAVAILABLE without it. ---- */

/**
 * Multiplies GLWE rows by the values of GGSW rows. The noise grows by that factor, and by the product's own.
 *
 * - `ggsw`: TFHEX_GGSW rows, one for each row of `glwe` or one for all.
 * - `glwe`: TFHEX_GLWE rows.
 */
TFHEX_API tfhex_status tfhex_external_product(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *ggsw,
                                              const tfhex_batch *glwe);

/**
 * Chooses between GLWE rows by encrypted bits.
 *
 * - `selectors`: TFHEX_GGSW rows, one for each choice or one for all.
 * - `if_zero`, `if_one`: TFHEX_GLWE rows, equally many of each.
 *
 * Returns TFHEX_ERROR_RANGE if a selector can be other than 0 or 1, or two rows are in different message spaces.
 */
TFHEX_API tfhex_status tfhex_cmux(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *selectors,
                                  const tfhex_batch *if_zero, const tfhex_batch *if_one);

/**
 * Multiplies GLWE rows by public polynomials, exactly. The noise grows by the sum of the coefficients' magnitudes.
 *
 * - `in`: TFHEX_GLWE rows.
 * - `coefficients`, `count`: N for all rows, or N for each.
 */
TFHEX_API tfhex_status tfhex_multiply_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                                       const int64_t *coefficients, size_t count);

/**
 * The product of clear polynomials modulo X^size + 1, exact modulo 2^64 on every engine.
 *
 * - `a`: TFHEX_POLYNOMIAL rows.
 * - `b`: polynomials of the same size, one for each row of `a` or one for all.
 */
TFHEX_API tfhex_status tfhex_polynomial_multiply(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                                 const tfhex_batch *b);

#ifdef __cplusplus
}
#endif

#endif
