/* Reading a ciphertext in slices. Its bounds and checksum follow its words, so a first pass goes through all of it. */
#include "format/native/ciphertext.h"
#include "objects/type.h"

#include <stdlib.h>

struct tfhex_slicer {
    tfhex_ciphertext whole; /* if its rows are seeded, its words are only their bodies */
    tfhex_source *file;     /* or null. Its words have stayed there, from `offset` on. */
    uint64_t offset;
};

static tfhex_status read_words(tfx_reader *reader, tfhex_slicer *slicer) {
    tfhex_ciphertext *whole = &slicer->whole;
    if (kind_in(whole->kind, TFX_LISTS))
        return tfx_list_words_read(reader, whole);
    const tfx_row_layout layout = layout_of(whole);
    if (tfx_part_is(reader, "seed"))
        return tfx_bodies_read(reader, &whole->words, &whole->masks, layout, 0);
    slicer->file = tfx_source_keep(reader->source, &slicer->offset);
    return slicer->file ? tfx_part_pass(reader, "words", tfx_layout_bytes(layout))
                        : tfx_rows_read(reader, &whole->words, &whole->masks, layout);
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_slicer *slicer = object;
    TRY(tfx_outline_read(reader, &slicer->whole));
    TRY(read_words(reader, slicer));
    return tfx_bounds_read(reader, &slicer->whole.bounds, slicer->whole.kind, slicer->whole.rows);
}

tfhex_status tfhex_slicer_read(tfhex_slicer **slicer, tfhex_source *source) {
    CLEAR_OUTPUT(slicer);
    tfhex_slicer *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_CIPHERTEXT, read_parts, made);
    if (status == TFHEX_OK)
        *slicer = made;
    else
        tfhex_slicer_free(made);
    return status;
}

void tfhex_slicer_free(tfhex_slicer *slicer) {
    if (!slicer)
        return;
    tfhex_source_free(slicer->file);
    free(slicer->whole.words);
    free(slicer->whole.bounds);
    free(slicer);
}

size_t tfhex_slicer_rows(const tfhex_slicer *slicer) { return slicer ? slicer->whole.rows : 0; }

tfhex_status tfhex_slicer_bounds(tfhex_bounds *bounds, const tfhex_slicer *slicer, size_t row) {
    REQUIRE_GIVEN(slicer);
    return tfhex_ciphertext_bounds(bounds, &slicer->whole, row);
}

static tfhex_status fill_words(tfhex_ciphertext *slice, const tfhex_slicer *slicer, size_t first) {
    const tfhex_ciphertext *whole = &slicer->whole;
    if (kind_in(whole->kind, TFX_LISTS)) {
        tfx_list_copy(whole->list, (tfx_list_span){slice->words, slice->rows, 0},
                      (tfx_list_span){whole->words, whole->rows, first}, slice->rows);
        return TFHEX_OK;
    }
    const tfx_row_layout layout = layout_of(slice), before = tfx_layout_of(&whole->owner.params, whole->kind, first);
    if (slicer->file)
        return tfx_source_read_at(slicer->file, slicer->offset + tfx_layout_bytes(before), slice->words,
                                  tfx_layout_bytes(layout));
    if (whole->masks.seeded)
        tfx_rows_expand(slice->words, whole->words, &whole->masks.seed, layout, before.count);
    else
        memcpy(slice->words, whole->words + before.count * before.width, tfx_layout_bytes(layout));
    return TFHEX_OK;
}

tfhex_status tfhex_slicer_get(tfhex_ciphertext **slice, const tfhex_slicer *slicer, size_t first, size_t rows) {
    CLEAR_OUTPUT(slice);
    REQUIRE_GIVEN(slicer);
    const tfhex_ciphertext *whole = &slicer->whole;
    REQUIRE(rows <= whole->rows && first <= whole->rows - rows, TFHEX_ERROR_ARGUMENT,
            "there are no %zu rows from row %zu on in a ciphertext of %zu", rows, first, whole->rows);
    const bool list = kind_in(whole->kind, TFX_LISTS);
    const size_t end = first + rows;
    first -= list ? first % whole->list.size : 0;

    tfhex_ciphertext *made = NULL;
    TRY(list ? tfx_list_new(&made, &whole->owner, whole->kind, whole->list, end - first)
             : tfx_ciphertext_new(&made, &whole->owner, whole->kind, end - first));
    memcpy(made->bounds, whole->bounds + first, made->rows * sizeof *made->bounds);
    const size_t per_value =
        whole->type.bits ? whole->type.bits / tfx_digit_bits(&whole->owner.params, whole->type) : 1;
    if (first % per_value == 0 && end % per_value == 0)
        made->type = whole->type;
    const tfhex_status status = fill_words(made, slicer, first);
    if (status == TFHEX_OK)
        *slice = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}
