/*
 * BLIF's .names statement: a function as a sum of products. Each row is a cube, the AND of the inputs that it marks 1
 * and of the negations of those that it marks 0. The output is the OR of the cubes if the rows end in 1, and its
 * negation if they end in 0. With no row, the output is 0.
 *
 * A table of up to six inputs becomes one cell. A wider one has no truth table that fits in memory, so it becomes trees
 * of six-input ANDs, which take a cell for about every five marks in the text.
 *
 * Tools that write a LUT list its minterms in order, and a tree for each would be wasteful. So a run of rows that
 * differ only in the last six columns is factored: the AND of the columns before, and of one cell for those six.
 */
#include "circuit/netlist/blif/blif.h"

#include "base/integers.h"

/* A literal is twice a signal's number, plus one if it is negated. `factors` and `products` hold these. */
static uint32_t literal(uint32_t signal, bool negated) { return 2 * signal + negated; }

typedef struct builder {
    tfx_blif *blif;
    tfx_word output;
    size_t width;  /* the number of inputs, whose signals are the `columns` */
    size_t head;   /* how many of them come before the last six */
    char *row;     /* the pattern of the row at hand */
    char *run;     /* the pattern of the first row in the run at hand */
    size_t rows;   /* in that run */
    tfx_cell tail; /* the OR of the run's cubes, in the last six columns alone */
} builder;

static tfhex_status add_cell(builder *table, uint32_t *result, tfx_cell cell) {
    uint32_t signal = 0;
    TRY(tfx_blif_new_signal(table->blif, &signal, table->output));
    *result = literal(signal, false);
    return tfx_blif_define(table->blif, signal, table->output, cell);
}

/* The AND of up to six literals, as a cell. */
static tfx_cell and_of(const uint32_t *literals, size_t count) {
    tfx_cell cell = {.table = truth_constant(true), .count = (uint32_t)count};
    for (unsigned i = 0; i < count; i++) {
        cell.in[i] = literals[i] / 2;
        cell.table &= truth_variable(i) ^ truth_constant(literals[i] & 1);
    }
    return cell;
}

/* The AND of any number of literals, which it overwrites. It adds a tree of cells, and gives the root to the caller. */
static tfhex_status and_tree(builder *table, tfx_cell *root, uint32_t *literals, size_t count) {
    while (count > TFX_VARIABLES) {
        size_t made = 0;
        for (size_t i = 0; i < count; i += TFX_VARIABLES)
            if (i + 1 == count)
                literals[made++] = literals[i];
            else
                TRY(add_cell(table, &literals[made++], and_of(literals + i, smaller(count - i, TFX_VARIABLES))));
        count = made;
    }
    *root = and_of(literals, count);
    return TFHEX_OK;
}

/* Adds the negation of the run's function to the products, whose AND is then the NOR of all cubes. */
static tfhex_status end_run(builder *table) {
    tfx_blif *blif = table->blif;
    uint32_t *factors = blif->factors.at, product = 0;
    size_t count = 0;
    for (size_t i = 0; i < (table->rows > 1 ? table->head : table->width); i++)
        if (table->run[i] != '-')
            factors[count++] = literal(blif->columns.at[i], table->run[i] == '0');
    if (table->rows > 1)
        TRY(add_cell(table, &factors[count++], table->tail));
    if (count == 1) {
        product = factors[0];
    } else {
        tfx_cell root;
        TRY(and_tree(table, &root, factors, count));
        TRY(add_cell(table, &product, root));
    }
    table->rows = 0;
    table->tail.table = truth_constant(false);
    return APPEND(blif->products, product ^ 1);
}

static tfhex_status add_row(builder *table) {
    if (table->rows && memcmp(table->row, table->run, table->head) != 0)
        TRY(end_run(table));
    if (table->rows++ == 0)
        memcpy(table->run, table->row, table->width);
    tfx_truth cube = truth_constant(true);
    for (unsigned i = 0; i < table->tail.count; i++)
        if (table->row[table->head + i] != '-')
            cube &= truth_variable(i) ^ truth_constant(table->row[table->head + i] == '0');
    table->tail.table |= cube;
    return TFHEX_OK;
}

/* Reads a row's pattern, which a backslash may break anywhere. Says whether it has a mark for each input. */
static bool read_pattern(builder *table, tfx_words *words) {
    uint32_t line = 0;
    for (size_t filled = 0; filled < table->width;) {
        const tfx_word piece = tfx_next_word(words);
        if (!piece.length || piece.line == line || piece.length > table->width - filled ||
            strspn(piece.text, "01-") != piece.length)
            return false;
        memcpy(table->row + filled, piece.text, piece.length);
        filled += piece.length;
        line = piece.line;
    }
    return true;
}

/* Reads all rows, and gives the cell of the output. */
static tfhex_status read_rows(builder *table, tfx_cell *cell, tfx_words *words) {
    tfx_blif *blif = table->blif;
    char listed = '\0';
    while (tfx_next_statement(words) && *words->at != '.') {
        const uint32_t line = words->line;
        const bool whole = read_pattern(table, words);
        const tfx_word value = tfx_next_word(words);
        REQUIRE_AT(line, whole && WORD_IS_AMONG(value, "0", "1") && !tfx_next_word(words).length, TFHEX_ERROR_DAMAGED,
                   "a row of this table has one of 0, 1 and - for each of its %zu inputs, and then a 0 or a 1",
                   table->width);
        REQUIRE_AT(line, !listed || listed == *value.text, TFHEX_ERROR_DAMAGED,
                   "the rows of a table must all end in 1, or all in 0");
        listed = *value.text;
        TRY(add_row(table));
    }
    *cell = table->tail;
    if (table->head && listed) {
        TRY(end_run(table));
        TRY(and_tree(table, cell, blif->products.at, blif->products.count));
        cell->table = ~cell->table;
    }
    cell->table ^= truth_constant(listed == '0');
    return TFHEX_OK;
}

/* Reads the names of the inputs and of the output, and makes room for a table of that width. */
static tfhex_status read_names(builder *table, uint32_t *output, tfx_words *words) {
    tfx_blif *blif = table->blif;
    const uint32_t line = words->line;
    blif->columns.count = blif->products.count = 0;
    for (tfx_word name = tfx_next_word(words); name.length; name = tfx_next_word(words)) {
        TRY(tfx_blif_check_size(blif->columns.count, line));
        TRY(tfx_blif_find_signal(blif, output, NULL, name));
        TRY(APPEND(blif->columns, *output));
        table->output = (tfx_word){name.text, name.length, line};
    }
    REQUIRE_AT(line, blif->columns.count, TFHEX_ERROR_DAMAGED, "the name of an output is missing");
    table->width = blif->columns.count - 1;
    table->tail.count = (uint32_t)smaller(table->width, TFX_VARIABLES);
    table->head = table->width - table->tail.count;
    memcpy(table->tail.in, blif->columns.at + table->head, table->tail.count * sizeof *table->tail.in);
    TRY(RESERVE(blif->factors, table->width));
    TRY(RESERVE(blif->patterns, 2 * table->width + 1));
    table->row = blif->patterns.at;
    table->run = table->row + table->width;
    return TFHEX_OK;
}

tfhex_status tfx_blif_read_table(tfx_blif *blif, tfx_words *words, bool copy) {
    builder table = {.blif = blif};
    uint32_t output = 0;
    TRY(read_names(&table, &output, words));
    tfx_cell cell = copy_of(table.tail.in[0]);
    if (copy)
        REQUIRE_AT(table.output.line, table.width == 1, TFHEX_ERROR_DAMAGED, "a connection joins two wires");
    else
        TRY(read_rows(&table, &cell, words));
    return tfx_blif_define(blif, output, table.output, cell);
}
