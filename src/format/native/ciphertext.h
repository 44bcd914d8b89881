/* What comes before a ciphertext's words, whether those are then taken whole or in slices. */
#ifndef TFX_FORMAT_NATIVE_CIPHERTEXT_H
#define TFX_FORMAT_NATIVE_CIPHERTEXT_H

#include "format/native/lists.h"

/* The outline is a ciphertext's kind, number of rows and type. The reader gives one with no words or bounds. */
tfhex_status tfx_outline_write(tfx_writer *writer, const tfhex_ciphertext *ciphertext);
tfhex_status tfx_outline_read(tfx_reader *reader, tfhex_ciphertext *ciphertext);

/* The layout of the words of a ciphertext that is no list. */
static inline tfx_row_layout layout_of(const tfhex_ciphertext *ciphertext) {
    return tfx_layout_of(&ciphertext->owner.params, ciphertext->kind, ciphertext->rows);
}

/* Freshly encrypted rows, with their masks left as a seed. */
typedef struct tfx_fresh_rows {
    tfhex_ciphertext outline; /* with its masks, and neither words nor bounds */
    const uint64_t *bodies;
    tfhex_bounds bounds; /* of every row */
} tfx_fresh_rows;

/* Writes what tfhex_ciphertext_write would write for those rows. */
tfhex_status tfx_fresh_rows_write(tfhex_sink *sink, const tfx_fresh_rows *rows);

#endif
