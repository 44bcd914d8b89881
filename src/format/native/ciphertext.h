/* What comes before a ciphertext's words, whether those are then taken whole or in slices. */
#ifndef TFX_FORMAT_NATIVE_CIPHERTEXT_H
#define TFX_FORMAT_NATIVE_CIPHERTEXT_H

#include "format/native/lists.h"

/* Its kind, its number of rows and its type. The reader gives a ciphertext with no words or bounds. */
tfhex_status tfx_outline_write(tfx_writer *writer, const tfhex_ciphertext *ciphertext);
tfhex_status tfx_outline_read(tfx_reader *reader, tfhex_ciphertext *ciphertext);

static inline tfx_row_layout layout_of(const tfhex_ciphertext *ciphertext) {
    return tfx_layout_of(&ciphertext->owner.params, ciphertext->kind, ciphertext->rows);
}

#endif
