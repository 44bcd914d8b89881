/* The parts that describe lists and their keys, and the words of a list. */
#ifndef TFX_FORMAT_NATIVE_LISTS_H
#define TFX_FORMAT_NATIVE_LISTS_H

#include "format/native/rows.h"

/* The part "list", or "noise". Readers leave the figures to tfx_check_list and its like. */
tfhex_status tfx_list_write(tfx_writer *writer, tfx_list list);
tfhex_status tfx_list_read(tfx_reader *reader, tfx_list *list);
tfhex_status tfx_noise_write(tfx_writer *writer, tfx_distribution noise);
tfhex_status tfx_noise_read(tfx_reader *reader, tfx_distribution *noise);

/* A list and its noise, as they describe a public key. This reader does check the figures. */
tfhex_status tfx_public_write(tfx_writer *writer, tfx_list list, tfx_distribution noise);
tfhex_status tfx_public_read(tfx_reader *reader, tfx_list *list, tfx_distribution *noise);

/* A list's shape, and the bits of its words that are in use. The reader needs the ciphertext's kind and rows. */
tfhex_status tfx_list_words_write(tfx_writer *writer, const tfhex_ciphertext *ciphertext);
tfhex_status tfx_list_words_read(tfx_reader *reader, tfhex_ciphertext *ciphertext);

/* A place in the words of a list of `rows` rows: row `first`, which begins a bin. */
typedef struct tfx_list_span {
    uint64_t *words;
    size_t rows, first;
} tfx_list_span;

/* Copies the masks and bodies of `rows` rows from one list to another of the same shape. */
void tfx_list_copy(tfx_list list, tfx_list_span to, tfx_list_span from, size_t rows);

static inline bool list_equal(tfx_list a, tfx_list b) {
    return a.polys == b.polys && a.size == b.size && a.bits == b.bits && a.dedicated == b.dedicated;
}

/* Turns the failure of a check on stored figures into TFHEX_ERROR_DAMAGED, and keeps its message. */
static inline tfhex_status stored_figures(tfhex_status status) {
    if (status != TFHEX_OK)
        return MALFORMED("%s", tfhex_last_error());
    return TFHEX_OK;
}

#endif
