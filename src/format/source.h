/* The byte reader under every format. Numbers are little-endian, as the host's are. */
#ifndef TFX_FORMAT_SOURCE_H
#define TFX_FORMAT_SOURCE_H

#include "base/error.h"
#include "format/group.h"
#include "tfhex/files.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

/* Consumes exactly `size` bytes. Fails with TFHEX_ERROR_TRUNCATED if the input ends first. */
tfhex_status tfx_source_read(tfhex_source *source, void *bytes, size_t size);

/* Reads a number, or an array, as it lies in memory. */
#define READ_VALUE(source, value) tfx_source_read(source, &(value), sizeof(value))

/* Passes over bytes, in constant memory. */
tfhex_status tfx_source_skip(tfhex_source *source, uint64_t size);

/* Shows the next `size` bytes, or as many as there are, until the source is next used. */
tfhex_status tfx_source_look(tfhex_source *source, const uint8_t **bytes, size_t *count, size_t size);

/*
 * To be called before every allocation whose size comes from the input. It fails unless `memory` more bytes keep the
 * object within the limit, and `stored` more bytes really follow. A stream shows that by being read ahead.
 */
tfhex_status tfx_source_claim(tfhex_source *source, uint64_t stored, uint64_t memory);

/* Says how much the next claims will add up to, so that the first fails before any seed is expanded in vain. */
void tfx_source_foresee(tfhex_source *source, uint64_t memory);

/*
 * For a regular file, returns a second hold on the source, for tfhex_source_free, and gives the position in it. For any
 * other source it returns null.
 */
tfhex_source *tfx_source_keep(tfhex_source *source, uint64_t *position);

/*
 * Reads from a kept file at any position, on any thread. It fails if the file has been written to since it was opened.
 */
tfhex_status tfx_source_read_at(const tfhex_source *source, uint64_t position, void *bytes, size_t size);

/* Ends the reading of an object: renews the limit, and puts the path before a failure's message. Returns `status`. */
tfhex_status tfx_source_done(tfhex_source *source, tfhex_status status);

/* Counts an object that is being read, given its place in its group. It fails if members before it are missing. */
tfhex_status tfx_source_next_member(tfhex_source *source, tfx_group member);

/* To be called where the input ends between objects. It fails if that is inside a group. */
tfhex_status tfx_source_may_end(const tfhex_source *source);

#endif
