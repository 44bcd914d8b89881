/*
 * The words of rows in our format. Masks that came from a seed are stored as that seed, and made again on reading: row
 * r's mask is stream r, so any thread can make any row.
 */
#include "format/native/rows.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

/* A task fills this many words or more, so that threads seldom share a page. */
enum { WORDS_A_TASK = 1 << 18 };

static size_t bytes_of(size_t rows, size_t words) { return size_product(rows, words * sizeof(uint64_t)); }

tfhex_status tfx_bodies_write(tfx_writer *writer, const uint64_t *bodies, const tfx_seed *seed, tfx_row_layout layout) {
    TRY(WRITE_PART(writer, "seed", *seed));
    return tfx_part_write(writer, "bodies", bodies, bytes_of(layout.count, layout.body));
}

tfhex_status tfx_rows_write(tfx_writer *writer, const uint64_t *words, const tfx_masks *masks, tfx_row_layout layout) {
    if (!masks->seeded)
        return tfx_part_write(writer, "words", words, tfx_layout_bytes(layout));
    uint64_t *bodies = NULL;
    TRY(ALLOCATE(bodies, layout.count * layout.body));
    for (size_t row = 0; row < layout.count; row++)
        memcpy(bodies + row * layout.body, words + (row + 1) * layout.width - layout.body, bytes_of(1, layout.body));
    const tfhex_status status = tfx_bodies_write(writer, bodies, &masks->seed, layout);
    free(bodies);
    return status;
}

typedef struct expansion {
    tfx_row_layout layout;
    size_t first, rows_a_task;
    const tfx_seed *seed;
    const uint64_t *bodies;
    uint64_t *words;
} expansion;

static void expand_rows(const void *shared, size_t task, size_t worker) {
    (void)worker;
    const expansion *job = shared;
    const tfx_row_layout layout = job->layout;
    const size_t mask = layout.width - layout.body, end = smaller(layout.count, (task + 1) * job->rows_a_task);
    for (size_t row = task * job->rows_a_task; row < end; row++) {
        uint64_t *words = job->words + row * layout.width;
        tfx_random_words(words, mask, job->seed, job->first + row);
        memcpy(words + mask, job->bodies + (job->first + row) * layout.body, bytes_of(1, layout.body));
    }
}

void tfx_rows_expand(uint64_t *words, const uint64_t *bodies, const tfx_seed *seed, tfx_row_layout layout,
                     size_t first) {
    const expansion job = {layout, first, 1 + WORDS_A_TASK / layout.width, seed, bodies, words};
    tfx_parallel_for(tfx_core_count(), (layout.count + job.rows_a_task - 1) / job.rows_a_task, expand_rows, &job);
}

static tfhex_status read_words(tfx_reader *reader, const char *tag, uint64_t **words, size_t size, size_t memory) {
    TRY(tfx_part_claim(reader, tag, size, memory));
    TRY(ALLOCATE(*words, size / sizeof **words));
    return tfx_part_read(reader, tag, *words, size);
}

tfhex_status tfx_bodies_read(tfx_reader *reader, uint64_t **bodies, tfx_masks *masks, tfx_row_layout layout,
                             size_t memory) {
    const size_t size = bytes_of(layout.count, layout.body);
    masks->seeded = true;
    TRY(READ_PART(reader, "seed", masks->seed));
    return read_words(reader, "bodies", bodies, size, memory > size ? memory : size);
}

tfhex_status tfx_rows_read(tfx_reader *reader, uint64_t **words, tfx_masks *masks, tfx_row_layout layout) {
    const size_t memory = tfx_layout_bytes(layout);
    masks->seeded = false;
    if (!tfx_part_is(reader, "seed"))
        return read_words(reader, "words", words, memory, memory);
    uint64_t *bodies = NULL;
    tfhex_status status = tfx_bodies_read(reader, &bodies, masks, layout, memory);
    if (status == TFHEX_OK)
        status = ALLOCATE(*words, size_product(layout.count, layout.width));
    if (status == TFHEX_OK)
        tfx_rows_expand(*words, bodies, &masks->seed, layout, 0);
    free(bodies);
    return status;
}
