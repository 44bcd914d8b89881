/* tfhex lookup: reads a table, checks that it covers every value that the input can hold, and applies it. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"
#include "cli/values/read.h"

#include <inttypes.h>
#include <stdlib.h>

/* Reads up to `space` entries below `space`. Those of a signed type may also be negative. */
static values read_table(const arguments *args, uint64_t space, bool is_signed) {
    /* A table with some columns too many is read whole, because that gives a better message. */
    values table = {.max = space - 1, .takes_negative = is_signed, .most = 16 * space};
    values_from_option(&table, "--table", args->given[TABLE], args->given[COLUMN]);
    if (table.count > space)
        fail("the table has %zu entries, but with this key values end at %" PRIu64 ", so %" PRIu64 " are the most",
             table.count, space - 1, space);
    return table;
}

/* The library would refuse a row beyond the table too, but only on reaching its chunk, and in the words of its API. */
static values table_for_rows(const arguments *args, const contents *key, const operand *in) {
    const values table = read_table(args, tfhex_params_space(tfhex_evalkey_params(key->evalkey)), false);
    for (size_t row = 0; row < in->shape.count; row++) {
        tfhex_bounds bounds;
        must(tfhex_slicer_bounds(&bounds, in->file.slicer, row));
        if (bounds.min < 0 || (uint64_t)bounds.max >= table.count)
            fail("value %zu can reach %" PRId64 ", but the table covers 0 to %zu; encrypt with a smaller --max%s",
                 row + 1, bounds.min < 0 ? bounds.min : bounds.max, table.count - 1,
                 table.count < bounds.space ? ", or give more entries" : "");
    }
    return table;
}

static values table_for_values(const arguments *args, const operand *in) {
    if (in->shape.type.bits > MOST_LOOKUP_BITS)
        fail("a table has an entry for every value of its type, so it takes up to %d bits, and not %s",
             MOST_LOOKUP_BITS, name_operand(in).text);
    const size_t count = (size_t)1 << in->shape.type.bits;
    const values table = read_table(args, count, in->shape.type.encoding == TFHEX_SIGNED);
    if (table.count != count)
        fail("the table has %zu entries, but %s can hold any of %zu values; give an entry for each", table.count,
             name_operand(in).text, count);
    return table;
}

void run_lookup(const arguments *args) {
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents key = load_evalkey(args);
    job work = {.task = {LOOKING_UP, .pack = args->given[PACK], .result_count = 1}};
    load_operands(&work.in, args, args->operands[0], &key, false);
    const operand *in = work.in.items;
    const bool typed = has_type(in->shape.type);
    const values table = typed ? table_for_values(args, in) : table_for_rows(args, &key, in);
    work.task.data = table.items;
    work.task.data_size = table.count * sizeof *table.items;
    work.results = &(destination){OUT, .type = in->shape.type};
    work.instances = in->shape.count;
    work.scratch_rows = typed ? table.count : 0;
    work.for_tfhe_rs = IS_TFHE_RS(in->file);
    run_job(args, &key, &work);
    free(table.items);
}
