/* Ciphertexts that are read and written in slices. */
#include "files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int file = -1;
static tfhex_slicer *slicer;

static int close_file(void **state) {
    tfhex_slicer_free(slicer);
    slicer = NULL;
    (void)close(file);
    file = -1;
    return end_test(state);
}

/* The object stands after another in its file, and the slicer outlives its source. */
static tfhex_status slice_up(blob bytes, bool from_file, uint64_t limit) {
    const blob before = frozen("fresh.rows");
    tfhex_source *source = NULL;
    tfhex_ciphertext *skipped_rows = NULL;
    if (from_file) {
        char path[32];
        (void)close(file);
        file = memfd_create("rows", MFD_CLOEXEC);
        assert_true(write(file, before.bytes, before.size) > 0 && write(file, bytes.bytes, bytes.size) >= 0);
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        OK(tfhex_source_from_path(&source, path));
        OK(tfhex_ciphertext_read(&skipped_rows, source));
        tfhex_ciphertext_free(skipped_rows);
    } else {
        OK(tfhex_source_from_callback(&source, trickle, &bytes));
    }
    OK(tfhex_source_set_limit(source, limit));
    tfhex_slicer_free(slicer);
    const tfhex_status status = tfhex_slicer_read(&slicer, source);
    tfhex_source_free(source);
    return status;
}

static tfhex_ciphertext *slice(size_t first, size_t rows) {
    tfhex_ciphertext *made = NULL;
    OK(tfhex_slicer_get(&made, slicer, first, rows));
    return keep_ciphertext(made);
}

static const tfhex_ciphertext *next_of(void *rest) { return *(*(const tfhex_ciphertext ***)rest)++; }

/* `slices` ends with null. */
static tfhex_status join(blob *joined, size_t rows, const tfhex_ciphertext **slices) {
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    const tfhex_status status = tfhex_ciphertext_write_slices(sink, rows, next_of, (void *)&slices);
    *joined = (blob){scratch(tfhex_sink_size(sink), 1), tfhex_sink_size(sink)};
    if (status == TFHEX_OK)
        memcpy(joined->bytes, tfhex_sink_bytes(sink), joined->size);
    tfhex_sink_free(sink);
    return status;
}

#define JOIN(joined, rows, ...) join(joined, rows, (const tfhex_ciphertext *[]){__VA_ARGS__, NULL})

static void slices_join_to_the_same_rows(void **state) {
    static const char *const names[] = {"fresh.rows",  "computed.rows", "ggsw.rows",     "glwe.rows",  "small.rows",
                                        "signed.rows", "wires.rows",    "imported.rows", "table.rows", "carried.rows"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        const tfhex_ciphertext *whole =
            keep_ciphertext(object_of(TFHEX_OBJECT_CIPHERTEXT, frozen(names[i / 2])).ciphertext);
        const size_t rows = tfhex_ciphertext_rows(whole);
        const size_t cut = tfhex_ciphertext_kind(whole) < TFHEX_COMPACT ? rows / 4 * 3 : rows / 64 * 64;
        blob once, in_parts;
        OK(slice_up(frozen(names[i / 2]), i % 2, UINT64_MAX));
        assert_int_equal(tfhex_slicer_rows(slicer), rows);
        OK(JOIN(&once, rows, whole));
        OK(JOIN(&in_parts, rows, slice(0, cut), slice(0, 0), slice(cut, rows - cut)));
        expect_same(in_parts, once);
    }
}

/* Over 16 MiB, which is what passes at once, and with other bounds in each part. */
static void large_rows_stay_in_their_file(void **state) {
    enum { ROWS = 1100 };
    tfhex_batch *batch = encrypt(TFHEX_LWE, random_values(ROWS, 2), ROWS, 1);
    OK(tfhex_batch_assume_range(batch, 700, 5, 0, 9));
    const blob bytes = bytes_of(CIPHERTEXT(download(batch)));
    REFUSED(LIMIT, "limit", slice_up(bytes, false, 100000));
    OK(slice_up(bytes, true, 100000));
    blob joined;
    tfhex_bounds bounds;
    OK(JOIN(&joined, ROWS, slice(0, 3), slice(3, 699), slice(702, ROWS - 702)));
    expect_same(joined, bytes);
    OK(tfhex_slicer_bounds(&bounds, slicer, 704));
    assert_int_equal(bounds.max, 9);

    tfhex_ciphertext *made = NULL;
    assert_true(futimens(file, (struct timespec[2]){{1, 0}, {1, 0}}) == 0);
    REFUSED(FILE, "has changed", tfhex_slicer_get(&made, slicer, 0, 1));
    REFUSED(TRUNCATED, "cut short", slice_up((blob){bytes.bytes, bytes.size / 2}, true, UINT64_MAX));
    bytes.bytes[bytes.size - 5000] ^= 1;
    REFUSED(DAMAGED, "checksum", slice_up(bytes, true, UINT64_MAX));
}

static void slices_must_fit(void **state) {
    tfhex_ciphertext *made = NULL;
    blob joined;
    OK(slice_up(frozen("imported.rows"), true, UINT64_MAX));
    const tfhex_ciphertext *foreign = slice(0, 64);
    assert_int_equal(tfhex_ciphertext_rows(slice(66, 3)), 5);
    REFUSED(ARGUMENT, "bins of 64", JOIN(&joined, 70, slice(0, 6), foreign));

    OK(slice_up(frozen("signed.rows"), true, UINT64_MAX));
    REFUSED(ARGUMENT, "no 2 rows from row 15", tfhex_slicer_get(&made, slicer, 15, 2));
    REFUSED(ARGUMENT, "rows from row", tfhex_slicer_get(&made, slicer, SIZE_MAX, 2));
    assert_int_equal(tfhex_ciphertext_type(slice(0, 0)).bits, 4);
    assert_int_equal(tfhex_ciphertext_type(slice(2, 4)).encoding, TFHEX_UNTYPED);
    REFUSED(ARGUMENT, "kind, type", JOIN(&joined, 8, slice(0, 4), slice(2, 4)));
    REFUSED(ARGUMENT, "more than 6 rows", JOIN(&joined, 6, slice(0, 4), slice(0, 4)));
    REFUSED(ARGUMENT, "end before", JOIN(&joined, 8, slice(0, 4)));
    REFUSED(KEY, "a slice", JOIN(&joined, 68, slice(0, 4), foreign));
}

int slice_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(slices_join_to_the_same_rows, close_file),
        cmocka_unit_test_teardown(large_rows_stay_in_their_file, close_file),
        cmocka_unit_test_teardown(slices_must_fit, close_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
