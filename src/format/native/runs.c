/*
 * Bounds in our format, as runs of rows that share them. Their numbers are in LEB128, which is short for small ones,
 * because each packed result may have a run to itself.
 */
#include "base/memory.h"
#include "format/bytes.h"
#include "format/native/rows.h"

#include <stdlib.h>

enum { NUMBERS = 5, LONGEST_NUMBER = 10, LONGEST_RUN = NUMBERS * LONGEST_NUMBER + sizeof(double), MORE = 0x80 };

static uint64_t zigzag(int64_t value) { return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0); }
static int64_t unzigzag(uint64_t number) { return (int64_t)(number >> 1 ^ (0 - (number & 1))); }

static bool same(tfhex_bounds a, tfhex_bounds b) {
    return a.min == b.min && a.max == b.max && a.space == b.space && a.entries == b.entries && a.noise == b.noise;
}

static tfhex_status put_run(tfx_bytes *runs, size_t rows, tfhex_bounds bounds) {
    TRY(tfx_bytes_reserve(runs, LONGEST_RUN));
    uint64_t numbers[NUMBERS] = {rows, zigzag(bounds.min), zigzag(bounds.max), bounds.space, bounds.entries};
    for (size_t i = 0; i < NUMBERS; i++) {
        for (; numbers[i] >= MORE; numbers[i] >>= 7)
            runs->data[runs->size++] = (uint8_t)(numbers[i] | MORE);
        runs->data[runs->size++] = (uint8_t)numbers[i];
    }
    memcpy(runs->data + runs->size, &bounds.noise, sizeof bounds.noise);
    runs->size += sizeof bounds.noise;
    return TFHEX_OK;
}

/* Frees the runs, having written them if `status` says that they are whole. */
static tfhex_status write_runs(tfx_writer *writer, tfx_bytes *runs, tfhex_status status) {
    if (status == TFHEX_OK)
        status = tfx_part_write(writer, "bounds", runs->data, runs->size);
    tfx_bytes_free(runs);
    return status;
}

tfhex_status tfx_bounds_write(tfx_writer *writer, const tfhex_bounds *bounds, size_t rows) {
    tfx_bytes runs = {0};
    tfhex_status status = TFHEX_OK;
    for (size_t first = 0, end = 1; end <= rows && status == TFHEX_OK; end++)
        if (end == rows || !same(bounds[first], bounds[end])) {
            status = put_run(&runs, end - first, bounds[first]);
            first = end;
        }
    return write_runs(writer, &runs, status);
}

tfhex_status tfx_equal_bounds_write(tfx_writer *writer, tfhex_bounds bounds, size_t rows) {
    tfx_bytes runs = {0};
    return write_runs(writer, &runs, rows ? put_run(&runs, rows, bounds) : TFHEX_OK);
}

static bool take_number(uint64_t *number, const uint8_t **at, const uint8_t *end) {
    for (unsigned shift = 0; *at < end; shift += 7) {
        const uint64_t byte = *(*at)++;
        if (shift == 63 && byte > 1)
            return false;
        *number |= byte % MORE << shift;
        if (byte < MORE)
            return true;
    }
    return false;
}

/* Returns the run's rows, or 0 if it is malformed. */
static uint64_t take_run(tfhex_bounds *bounds, const uint8_t **at, const uint8_t *end) {
    uint64_t numbers[NUMBERS] = {0};
    for (size_t i = 0; i < NUMBERS; i++)
        if (!take_number(&numbers[i], at, end))
            return 0;
    if ((size_t)(end - *at) < sizeof bounds->noise)
        return 0;
    *bounds = (tfhex_bounds){unzigzag(numbers[1]), unzigzag(numbers[2]), numbers[3], numbers[4], 0};
    memcpy(&bounds->noise, *at, sizeof bounds->noise);
    *at += sizeof bounds->noise;
    return numbers[0];
}

static tfhex_status take_runs(tfhex_bounds *bounds, const tfhex_params *params, tfhex_kind kind, size_t rows,
                              const uint8_t *at, const uint8_t *end) {
    for (size_t row = 0; row < rows || at < end;) {
        tfhex_bounds shared;
        uint64_t length = take_run(&shared, &at, end);
        if (length == 0 || length > rows - row)
            return MALFORMED("its bounds do not match its %zu rows", rows);
        if (tfx_check_bounds(params, kind, shared) != TFHEX_OK)
            return MALFORMED("in row %zu, %s", row, tfhex_last_error());
        for (; length; length--)
            bounds[row++] = shared;
    }
    return TFHEX_OK;
}

tfhex_status tfx_bounds_read(tfx_reader *reader, tfhex_bounds **bounds, tfhex_kind kind, size_t rows) {
    TRY(tfx_source_claim(reader->source, 0, size_product(rows, sizeof **bounds)));
    TRY(ALLOCATE(*bounds, rows));
    const size_t size = reader->next.size;
    uint8_t *runs = NULL;
    tfhex_status status = tfx_part_read_any(reader, "bounds", &runs);
    if (status == TFHEX_OK)
        status = take_runs(*bounds, &reader->owner.params, kind, rows, runs, runs + size);
    free(runs);
    return status;
}
