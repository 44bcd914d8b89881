/* The parts that hold the words of rows, and their bounds. */
#ifndef TFX_FORMAT_NATIVE_ROWS_H
#define TFX_FORMAT_NATIVE_ROWS_H

#include "format/native/parts.h"

/* Writes a seed and bodies if `masks` is seeded, and otherwise all the words. */
tfhex_status tfx_rows_write(tfx_writer *writer, const uint64_t *words, const tfx_masks *masks, tfx_row_layout layout);

/* Writes the seeded form from the bodies alone, which lie one after another. */
tfhex_status tfx_bodies_write(tfx_writer *writer, const uint64_t *bodies, const tfx_seed *seed, tfx_row_layout layout);

/* Reads either form, having claimed its memory. `*words` is for free(), even on failure. */
tfhex_status tfx_rows_read(tfx_reader *reader, uint64_t **words, tfx_masks *masks, tfx_row_layout layout);

/* Reads the seeded form as it is, having claimed its size, or `memory` if that is more. `*bodies` is for free(). */
tfhex_status tfx_bodies_read(tfx_reader *reader, uint64_t **bodies, tfx_masks *masks, tfx_row_layout layout,
                             size_t memory);

/* Makes the rows of `layout` from those of `bodies` that begin at row `first`. */
void tfx_rows_expand(uint64_t *words, const uint64_t *bodies, const tfx_seed *seed, tfx_row_layout layout,
                     size_t first);

/* Each writes the part "bounds": from an array, or for rows that all have the same. */
tfhex_status tfx_bounds_write(tfx_writer *writer, const tfhex_bounds *bounds, size_t rows);
tfhex_status tfx_equal_bounds_write(tfx_writer *writer, tfhex_bounds bounds, size_t rows);

/* Reads and checks them. `rows` must already be borne out by the input. `*bounds` is for free(), even on failure. */
tfhex_status tfx_bounds_read(tfx_reader *reader, tfhex_bounds **bounds, tfhex_kind kind, size_t rows);

#endif
