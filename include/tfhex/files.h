/*
 * Keys and ciphertexts as bytes, in memory, files and streams. docs/format.md describes the bytes, and the rules at the
 * top of core.h hold here.
 *
 * A call that reads an object from a source may return:
 *
 * - TFHEX_ERROR_FILE if the source cannot be read;
 * - TFHEX_ERROR_TRUNCATED if it ends early, and TFHEX_ERROR_DAMAGED if it fails a checksum or contradicts itself;
 * - TFHEX_ERROR_FOREIGN for another format or another kind of object, and TFHEX_ERROR_VERSION for something newer;
 * - TFHEX_ERROR_PARAMS for a set that tfhex_params_parse would refuse;
 * - TFHEX_ERROR_LIMIT if the object would take more memory than the source allows.
 *
 * A call that writes an object to a sink may return TFHEX_ERROR_FILE. Once part of an object has been lost, the sink
 * takes nothing more and cannot be committed.
 */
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

/** Makes a source of `size` bytes. They are not copied, so they must stay as they are until the source is freed. */
TFHEX_API tfhex_status tfhex_source_from_memory(tfhex_source **source, const void *bytes, size_t size);

/** Opens a file or a pipe. Messages about its contents begin with `path`. Returns TFHEX_ERROR_FILE if it cannot. */
TFHEX_API tfhex_status tfhex_source_from_path(tfhex_source **source, const char *path);

/**
 * Makes a source that calls `read` with `user`, which may be null. It never asks for a byte beyond the object being
 * read.
 */
TFHEX_API tfhex_status tfhex_source_from_callback(tfhex_source **source, tfhex_read_callback read, void *user);

/** Frees the source, and closes its file. Objects that were read from it stay valid. */
TFHEX_API void tfhex_source_free(tfhex_source *source);

/**
 * Sets the most host memory that one object may take once read, in bytes. It starts at 4 GiB. A seeded row grows up to
 * thousands of times, so set it to what you expect wherever the input comes from strangers.
 */
TFHEX_API tfhex_status tfhex_source_set_limit(tfhex_source *source, uint64_t bytes);

/** Whose format an object is in. */
typedef enum tfhex_format {
    /** The library's own. */
    TFHEX_FORMAT_TFHEX = 0,
    /** That of TFHE-rs's safe_serialize. */
    TFHEX_FORMAT_TFHE_RS = 1
} tfhex_format;

/** The kinds of object that a source can hold. */
typedef enum tfhex_object {
    /** The input has ended. */
    TFHEX_OBJECT_NONE = 0,
    TFHEX_OBJECT_SECRET = 1,
    TFHEX_OBJECT_EVALKEY = 2,
    TFHEX_OBJECT_CIPHERTEXT = 3,
    TFHEX_OBJECT_PUBLICKEY = 4,
    /** graph.h reads and writes these. */
    TFHEX_OBJECT_GRAPH = 5,
    /** Something that this release cannot read. */
    TFHEX_OBJECT_OTHER = 255
} tfhex_object;

/**
 * Says what comes next in `source`, without consuming it.
 *
 * - `format`: receives its format.
 * - `object`: receives its kind, or TFHEX_OBJECT_NONE at the end of the input.
 *
 * Returns what a read does if the first bytes are in neither format, in a later one of ours, cut short or damaged.
 */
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
    /** Fail with TFHEX_ERROR_EXISTS. */
    TFHEX_OVERWRITE_NEVER = 1,
    /** Replace it, whatever it holds. */
    TFHEX_OVERWRITE_ALWAYS = 2
} tfhex_overwrite;

/** Makes a sink that collects bytes for tfhex_sink_bytes, and wipes them when it is freed. */
TFHEX_API tfhex_status tfhex_sink_to_memory(tfhex_sink **sink);

/**
 * Makes a sink that writes a file whole or not at all. A secret key must come first in its file, which gets mode 0600.
 *
 * - `path`: changes only when the sink is committed. Until then the file has no name where the file system allows, and
 *   a secret key is never under one. Links are followed. A pipe or device is written to directly.
 * - `overwrite`: is checked now, and again at the commit.
 *
 * Returns TFHEX_ERROR_FILE if the path cannot be written, and TFHEX_ERROR_EXISTS if a file is in the way.
 */
TFHEX_API tfhex_status tfhex_sink_to_path(tfhex_sink **sink, const char *path, tfhex_overwrite overwrite);

/**
 * Makes a sink that calls `write` with `user`, which may be null. A call that writes an object has handed over all of
 * it when it returns.
 */
TFHEX_API tfhex_status tfhex_sink_to_callback(tfhex_sink **sink, tfhex_write_callback write, void *user);

/**
 * Makes the next `count` objects a group, so that a copy which lacks some of them is not taken for a whole one.
 *
 * - `sink`: takes those objects, in tfhex's format, and cannot commit before it has them all.
 * - `count`: their number. A group of fewer than two changes no byte.
 *
 * They are read one by one, as any others are. Where a member is missing, the source's next read or peek gives
 * TFHEX_ERROR_TRUNCATED. Only a source over memory or a callback may begin inside a group.
 *
 * Returns TFHEX_ERROR_ARGUMENT if an earlier group is unfinished.
 */
TFHEX_API tfhex_status tfhex_sink_group(tfhex_sink *sink, size_t count);

/**
 * Ends the writing, and puts a file on its disk and at its path. The sink then takes nothing more, and is still to be
 * freed.
 *
 * Returns TFHEX_ERROR_FILE if that fails or part of an object was lost, and TFHEX_ERROR_EXISTS if a file has come in
 * the way.
 */
TFHEX_API tfhex_status tfhex_sink_commit(tfhex_sink *sink);

/**
 * Commits files that belong together, such as a secret key and its evaluation key.
 *
 * - `sinks`, `count`: different sinks, of any kinds, and their number.
 *
 * No path changes until every file is on its disk and none is found in the way. The paths then change under an advisory
 * lock on their folders, so two processes that do this at once do not mix their files. The calling thread takes no
 * signal until all is done. Only SIGKILL, a crash or a failing rename in that last moment can leave some files replaced
 * and others not.
 *
 * Returns what tfhex_sink_commit does.
 */
TFHEX_API tfhex_status tfhex_sink_commit_all(tfhex_sink *const *sinks, size_t count);

/** Frees the sink, and discards a file that was not committed. */
TFHEX_API void tfhex_sink_free(tfhex_sink *sink);

/** Returns what a sink to memory holds, which is valid until it is written to again or freed. Null for other sinks. */
TFHEX_API const uint8_t *tfhex_sink_bytes(const tfhex_sink *sink);

/** Returns the number of bytes written so far. */
TFHEX_API size_t tfhex_sink_size(const tfhex_sink *sink);

/* ---- Objects ---- */

/** Writes the set as text, for tfhex_params_load or tfhex_params_parse. It needs a sink to itself. */
TFHEX_API tfhex_status tfhex_params_write(tfhex_sink *sink, const tfhex_params *params);

/** Writes the key with seeds in place of its masks, unless it came from another format. */
TFHEX_API tfhex_status tfhex_evalkey_write(tfhex_sink *sink, const tfhex_evalkey *key);

/** Reads the next object into `*key`, and expands its seeds on every core that the process may use. */
TFHEX_API tfhex_status tfhex_evalkey_read(tfhex_evalkey **key, tfhex_source *source);

/** Writes the key with a seed in place of its first half, unless it came from another format. */
TFHEX_API tfhex_status tfhex_publickey_write(tfhex_sink *sink, const tfhex_publickey *key);

/** Reads the next object into `*key`. */
TFHEX_API tfhex_status tfhex_publickey_read(tfhex_publickey **key, tfhex_source *source);

/** Writes the rows and their bounds. A fresh encryption has a seed in place of its masks: 8 bytes an LWE row. */
TFHEX_API tfhex_status tfhex_ciphertext_write(tfhex_sink *sink, const tfhex_ciphertext *ciphertext);

/** Reads the next object into `*ciphertext`, with its masks expanded. A slicer takes one that is too large for that. */
TFHEX_API tfhex_status tfhex_ciphertext_read(tfhex_ciphertext **ciphertext, tfhex_source *source);

/* ---- Ciphertexts that are larger than memory ---- */

/** A stored ciphertext that has been checked, and gives any of its rows. Threads may share it. */
typedef struct tfhex_slicer tfhex_slicer;

/**
 * Reads and checks a ciphertext as tfhex_ciphertext_read does, but leaves seeds unexpanded, and the words of computed
 * rows in their file.
 *
 * - `slicer`: receives the slicer.
 * - `source`: may be used further, or freed. If it is no regular file, the slicer holds computed rows in memory. Its
 *   limit counts what is held.
 */
TFHEX_API tfhex_status tfhex_slicer_read(tfhex_slicer **slicer, tfhex_source *source);

/** Frees the slicer, and lets go of its file. Its slices stay valid. */
TFHEX_API void tfhex_slicer_free(tfhex_slicer *slicer);

/** Returns the number of rows in the whole ciphertext. */
TFHEX_API size_t tfhex_slicer_rows(const tfhex_slicer *slicer);

/** Puts the bounds of row number `row`, from 0, in `*bounds`. Returns TFHEX_ERROR_ARGUMENT if there is no such row. */
TFHEX_API tfhex_status tfhex_slicer_bounds(tfhex_bounds *bounds, const tfhex_slicer *slicer, size_t row);

/**
 * Makes a ciphertext of some of the rows.
 *
 * - `slice`: receives it. A slice of whole values has the type, so an empty one at row 0 shows that.
 * - `first`, `rows`: the first row, and their number. Compact and packed rows share masks in bins, so their slice also
 *   has the rows before `first` in its bin.
 *
 * Returns TFHEX_ERROR_ARGUMENT if there are no such rows, and TFHEX_ERROR_FILE if the file has changed since it was
 * read.
 */
TFHEX_API tfhex_status tfhex_slicer_get(tfhex_ciphertext **slice, const tfhex_slicer *slicer, size_t first,
                                        size_t rows);

/** Gives the next slice, which stays the caller's and is in use until the next call. Null makes the writing fail. */
typedef const tfhex_ciphertext *(*tfhex_slice_callback)(void *user);

/**
 * Writes one ciphertext from slices, with whole masks in place of seeds.
 *
 * - `rows`: the number of rows in all.
 * - `next`, `user`: `next` is called with `user`, which may be null, until its slices make up those rows, but at least
 *   once. The slices have one key, kind and type. Compact and packed ones fill whole bins, but for the last.
 *
 * Returns TFHEX_ERROR_ARGUMENT, or TFHEX_ERROR_KEY, if the slices end early or do not fit together.
 */
TFHEX_API tfhex_status tfhex_ciphertext_write_slices(tfhex_sink *sink, size_t rows, tfhex_slice_callback next,
                                                     void *user);

#ifdef __cplusplus
}
#endif

#endif
