/* Writing a ciphertext from slices. Only what has to follow the words is kept: the bounds, and a list's few words. */
#include "format/native/ciphertext.h"
#include "objects/type.h"

#include <stdlib.h>

typedef struct joining {
    tfhex_slice_callback next;
    void *user;
    const tfhex_ciphertext *slice;
    tfhex_ciphertext whole;
    tfx_long_part words;
} joining;

static tfhex_status fetch(joining *work) {
    work->slice = work->next(work->user);
    REQUIRE(work->slice, TFHEX_ERROR_ARGUMENT, "the slices end before they make up %zu rows", work->whole.rows);
    return TFHEX_OK;
}

static tfhex_status check_slice(const tfhex_ciphertext *slice, const tfhex_ciphertext *whole, size_t done) {
    TRY(tfx_check_owner(&slice->owner, "a slice", &whole->owner, "the first"));
    REQUIRE(slice->kind == whole->kind && type_equal(slice->type, whole->type) && list_equal(slice->list, whole->list),
            TFHEX_ERROR_ARGUMENT, "the slice from row %zu on differs from the first in its kind, type or shape", done);
    REQUIRE(slice->rows <= whole->rows - done, TFHEX_ERROR_ARGUMENT, "the slices make up more than %zu rows",
            whole->rows);
    REQUIRE(!kind_in(whole->kind, TFX_LISTS) || done % whole->list.size == 0, TFHEX_ERROR_ARGUMENT,
            "these rows share masks in bins of %u, so every slice but the last must have a multiple of that",
            whole->list.size);
    return TFHEX_OK;
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    joining *work = *(joining *const *)object;
    tfhex_ciphertext *whole = &work->whole;
    const bool list = kind_in(whole->kind, TFX_LISTS);
    TRY(tfx_outline_write(writer, whole));
    TRY(ALLOCATE(whole->bounds, whole->rows));
    TRY(list ? ALLOCATE(whole->words, tfhex_ciphertext_word_count(whole))
             : tfx_long_part_begin(&work->words, writer, "words", tfx_layout_bytes(layout_of(whole))));
    for (size_t done = 0;;) {
        const tfhex_ciphertext *slice = work->slice;
        TRY(check_slice(slice, whole, done));
        memcpy(whole->bounds + done, slice->bounds, slice->rows * sizeof *slice->bounds);
        if (list)
            tfx_list_copy(whole->list, (tfx_list_span){whole->words, whole->rows, done},
                          (tfx_list_span){slice->words, slice->rows, 0}, slice->rows);
        else
            TRY(tfx_long_part_write(&work->words, slice->words, tfx_layout_bytes(layout_of(slice))));
        if ((done += slice->rows) == whole->rows)
            break;
        TRY(fetch(work));
    }
    TRY(list ? tfx_list_words_write(writer, whole) : tfx_long_part_end(&work->words));
    return tfx_bounds_write(writer, whole->bounds, whole->rows);
}

tfhex_status tfhex_ciphertext_write_slices(tfhex_sink *sink, size_t rows, tfhex_slice_callback next, void *user) {
    REQUIRE_GIVEN(sink);
    REQUIRE_GIVEN(next);
    joining work = {.next = next, .user = user, .whole.rows = rows};
    TRY(fetch(&work));
    const tfhex_ciphertext *first = work.slice;
    work.whole = (tfhex_ciphertext){first->owner, first->kind, first->type, first->list, .rows = rows};
    const tfhex_status status = tfx_object_write(sink, TFHEX_OBJECT_CIPHERTEXT, &work.whole.owner, write_parts,
                                                 (const void *)&(joining *){&work});
    free(work.words.held);
    free(work.whole.words);
    free(work.whole.bounds);
    return status;
}
