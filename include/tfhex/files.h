/* Keys and ciphertexts as bytes, in memory, files and streams. docs/format.md describes the bytes. */
#ifndef TFHEX_FILES_H
#define TFHEX_FILES_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sources ---- */

/**
 * Bytes to read objects from, one after another. It belongs to one thread at a time.
 *
 * A read that finds another kind of object, or another format, consumes nothing. After any other failure the source
 * stands somewhere inside the object.
 */
typedef struct tfhex_source tfhex_source;

/**
 * Puts up to `size` bytes in `buffer` and their number in `*count`, which is 0 only at the end of the input. Returns 0,
 * or an errno value.
 */
typedef int (*tfhex_read_callback)(void *user, void *buffer, size_t size, size_t *count);

/** The bytes are not copied: they must stay as they are until the source is freed. */
TFHEX_API tfhex_status tfhex_source_from_memory(tfhex_source **source, const void *bytes, size_t size);

/** Opens a file, or a pipe. Messages about its contents begin with `path`. */
TFHEX_API tfhex_status tfhex_source_from_path(tfhex_source **source, const char *path);

/** Calls `read` with `user` until the source is freed. It never asks for a byte beyond the object being read. */
TFHEX_API tfhex_status tfhex_source_from_callback(tfhex_source **source, tfhex_read_callback read, void *user);

TFHEX_API void tfhex_source_free(tfhex_source *source);

/**
 * Sets the most host memory that one object may take once read, in bytes. It starts at 4 GiB. A seeded row grows up to
 * thousands of times, so set it to what you expect wherever the input comes from strangers.
 */
TFHEX_API tfhex_status tfhex_source_set_limit(tfhex_source *source, uint64_t bytes);

typedef enum tfhex_format {
    /** The library's own. */
    TFHEX_FORMAT_TFHEX = 0,
    /** That of TFHE-rs's safe_serialize. */
    TFHEX_FORMAT_TFHE_RS = 1
} tfhex_format;

typedef enum tfhex_object {
    /** The input has ended. */
    TFHEX_OBJECT_NONE = 0,
    TFHEX_OBJECT_SECRET = 1,
    TFHEX_OBJECT_EVALKEY = 2,
    TFHEX_OBJECT_CIPHERTEXT = 3,
    TFHEX_OBJECT_PUBLICKEY = 4,
    /** Something that this release cannot read. */
    TFHEX_OBJECT_OTHER = 255
} tfhex_object;

/** Says what comes next, without consuming it. It fails if that is in neither format, or in a later one of ours. */
TFHEX_API tfhex_status tfhex_source_peek(tfhex_format *format, tfhex_object *object, tfhex_source *source);

/* ---- Sinks ---- */

/** A place to write objects to, one after another. It belongs to one thread at a time. */
typedef struct tfhex_sink tfhex_sink;

/** Takes all `size` bytes. Returns 0, or an errno value. */
typedef int (*tfhex_write_callback)(void *user, const void *bytes, size_t size);

/** What a sink does about a file that is already at its path. */
typedef enum tfhex_overwrite {
    /** Replace it, unless the old file or the new one is a secret key. */
    TFHEX_OVERWRITE_PUBLIC = 0,
    TFHEX_OVERWRITE_NEVER = 1,
    TFHEX_OVERWRITE_ALWAYS = 2
} tfhex_overwrite;

/** Collects bytes for tfhex_sink_bytes, and wipes them when freed. */
TFHEX_API tfhex_status tfhex_sink_to_memory(tfhex_sink **sink);

/**
 * Writes a file whole or not at all: `path` changes only in tfhex_sink_commit. A secret key must come first in its
 * file, which gets mode 0600. A pipe or device is written to directly.
 */
TFHEX_API tfhex_status tfhex_sink_to_path(tfhex_sink **sink, const char *path, tfhex_overwrite overwrite);

/** Calls `write` with `user`. A call that writes an object has handed over all of it when it returns. */
TFHEX_API tfhex_status tfhex_sink_to_callback(tfhex_sink **sink, tfhex_write_callback write, void *user);

/** Ends the writing, and puts a file on its disk and at its path. It fails if part of an object was lost. */
TFHEX_API tfhex_status tfhex_sink_commit(tfhex_sink *sink);

/** X */
TFHEX_API tfhex_status tfhex_sink_commit_all(tfhex_sink *const *sinks, size_t count);

/** Frees the sink, and discards a file that was not committed. */
TFHEX_API void tfhex_sink_free(tfhex_sink *sink);

/** What a sink to memory holds, until it is written to again or freed. Null for other sinks. */
TFHEX_API const uint8_t *tfhex_sink_bytes(const tfhex_sink *sink);

/** The number of bytes written so far. */
TFHEX_API size_t tfhex_sink_size(const tfhex_sink *sink);

/* ---- Objects ---- */

/** Writes the set as text, for tfhex_params_load or tfhex_params_parse. It needs a sink to itself. */
TFHEX_API tfhex_status tfhex_params_write(tfhex_sink *sink, const tfhex_params *params);

/** Writes the key with seeds in place of its masks, unless it came from another format. */
TFHEX_API tfhex_status tfhex_evalkey_write(tfhex_sink *sink, const tfhex_evalkey *key);

/** Reads a key, and expands its seeds on every core that the process may use. */
TFHEX_API tfhex_status tfhex_evalkey_read(tfhex_evalkey **key, tfhex_source *source);

/** Writes the key with a seed in place of its first half, unless it came from another format. */
TFHEX_API tfhex_status tfhex_publickey_write(tfhex_sink *sink, const tfhex_publickey *key);

TFHEX_API tfhex_status tfhex_publickey_read(tfhex_publickey **key, tfhex_source *source);

/** Writes the rows and their bounds. A fresh encryption has a seed in place of its masks: 8 bytes an LWE row. */
TFHEX_API tfhex_status tfhex_ciphertext_write(tfhex_sink *sink, const tfhex_ciphertext *ciphertext);

TFHEX_API tfhex_status tfhex_ciphertext_read(tfhex_ciphertext **ciphertext, tfhex_source *source);

/* ---- Ciphertexts that are larger than memory ---- */

/** A stored ciphertext that has been checked, and gives any of its rows. Threads may share it. */
typedef struct tfhex_slicer tfhex_slicer;

/**
 * Reads and checks a ciphertext as tfhex_ciphertext_read does, but leaves seeds unexpanded, and the words of computed
 * rows in their file. Only if the source is no regular file does it hold those. Its limit counts what is held.
 */
TFHEX_API tfhex_status tfhex_slicer_read(tfhex_slicer **slicer, tfhex_source *source);

TFHEX_API void tfhex_slicer_free(tfhex_slicer *slicer);

TFHEX_API size_t tfhex_slicer_rows(const tfhex_slicer *slicer);

/** Gives the bounds of one row. */
TFHEX_API tfhex_status tfhex_slicer_bounds(tfhex_bounds *bounds, const tfhex_slicer *slicer, size_t row);

/**
 * Makes a ciphertext of `rows` rows from `first` on. Compact and packed rows share masks in bins, so their slice also
 * has the rows before `first` in its bin. A slice of whole values has the type, so an empty one at 0 shows it.
 */
TFHEX_API tfhex_status tfhex_slicer_get(tfhex_ciphertext **slice, const tfhex_slicer *slicer, size_t first,
                                        size_t rows);

/** Gives the next slice, which stays the caller's and is in use until the next call. Null makes the writing fail. */
typedef const tfhex_ciphertext *(*tfhex_slice_callback)(void *user);

/**
 * Writes one ciphertext of `rows` rows, and calls `next` until its slices make those up, but at least once. They have
 * one key, kind and type. Compact and packed ones fill whole bins, but for the last. Masks are written without seeds.
 */
TFHEX_API tfhex_status tfhex_ciphertext_write_slices(tfhex_sink *sink, size_t rows, tfhex_slice_callback next,
                                                     void *user);

#ifdef __cplusplus
}
#endif

#endif
