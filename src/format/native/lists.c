/*
 * The stored forms of a list's shape, of a noise distribution and of a list's words, of which only the bits in use are
 * kept.
 */
#include "format/native/lists.h"

#include "params/noise.h"

#include <stdlib.h>

typedef struct stored_list {
    uint32_t polys, size, bits, dedicated;
} stored_list;

tfhex_status tfx_list_write(tfx_writer *writer, tfx_list list) {
    const stored_list stored = {list.polys, list.size, list.bits, list.dedicated};
    return WRITE_PART(writer, "list", stored);
}

tfhex_status tfx_list_read(tfx_reader *reader, tfx_list *list) {
    stored_list stored;
    TRY(READ_PART(reader, "list", stored));
    if (stored.dedicated > 1)
        return MALFORMED("its list is under an unknown secret");
    *list = (tfx_list){stored.polys, stored.size, stored.bits, stored.dedicated == 1};
    return TFHEX_OK;
}

/* The figure that the distribution does not use is 0. */
typedef struct stored_noise {
    uint32_t gaussian, bound_log;
    double deviation;
} stored_noise;

tfhex_status tfx_noise_write(tfx_writer *writer, tfx_distribution noise) {
    const stored_noise stored =
        noise.gaussian ? (stored_noise){1, 0, noise.deviation} : (stored_noise){0, noise.bound_log, 0};
    return WRITE_PART(writer, "noise", stored);
}

tfhex_status tfx_noise_read(tfx_reader *reader, tfx_distribution *noise) {
    stored_noise stored;
    TRY(READ_PART(reader, "noise", stored));
    if (stored.gaussian > 1)
        return MALFORMED("its noise has an unknown distribution");
    *noise = stored.gaussian ? (tfx_distribution){true, 0, stored.deviation} : tfx_tuniform(stored.bound_log);
    return TFHEX_OK;
}

tfhex_status tfx_public_write(tfx_writer *writer, tfx_list list, tfx_distribution noise) {
    TRY(tfx_list_write(writer, list));
    return tfx_noise_write(writer, noise);
}

tfhex_status tfx_public_read(tfx_reader *reader, tfx_list *list, tfx_distribution *noise) {
    TRY(tfx_list_read(reader, list));
    TRY(tfx_noise_read(reader, noise));
    return stored_figures(tfx_check_public(&reader->owner.params, *list, *noise));
}

tfhex_status tfx_list_words_write(tfx_writer *writer, const tfhex_ciphertext *ciphertext) {
    const size_t count = tfhex_ciphertext_word_count(ciphertext), size = ciphertext->list.bits / 8;
    TRY(tfx_list_write(writer, ciphertext->list));
    uint8_t *tops = NULL;
    TRY(ALLOCATE(tops, count * size));
    for (size_t i = 0; i < count; i++)
        memcpy(tops + i * size, (const uint8_t *)&ciphertext->words[i + 1] - size, size);
    const tfhex_status status = tfx_part_write(writer, "tops", tops, count * size);
    free(tops);
    return status;
}

tfhex_status tfx_list_words_read(tfx_reader *reader, tfhex_ciphertext *ciphertext) {
    TRY(tfx_list_read(reader, &ciphertext->list));
    TRY(stored_figures(tfx_check_list(&reader->owner.params, ciphertext->kind, ciphertext->list)));
    const size_t count = tfhex_ciphertext_word_count(ciphertext), size = ciphertext->list.bits / 8;
    TRY(tfx_part_claim(reader, "tops", size_product(count, size), size_product(count, sizeof(uint64_t))));
    TRY(ALLOCATE(ciphertext->words, count));
    TRY(tfx_part_read(reader, "tops", ciphertext->words, count * size));
    for (size_t i = count; i-- > 0;) { /* from the end, so that no byte is overwritten before its use */
        uint64_t top = 0;
        memcpy(&top, (const uint8_t *)ciphertext->words + i * size, size);
        ciphertext->words[i] = top << (64 - ciphertext->list.bits);
    }
    return TFHEX_OK;
}

void tfx_list_copy(tfx_list list, tfx_list_span to, tfx_list_span from, size_t rows) {
    memcpy(to.words + list_mask_words(list, to.first), from.words + list_mask_words(list, from.first),
           list_mask_words(list, rows) * sizeof *to.words);
    memcpy(to.words + list_mask_words(list, to.rows) + to.first,
           from.words + list_mask_words(list, from.rows) + from.first, rows * sizeof *to.words);
}
