/* The grammar of combinational BLIF. */
#include "circuit/netlist/blif.h"

static bool is_among(tfx_word word, const char *const *texts) {
    while (*texts && !word_is(word, *texts))
        texts++;
    return *texts;
}

#define IS_AMONG(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

/* Names, attributes and timing, which have no bearing on the function. */
static bool is_remark(tfx_word keyword) {
    return IS_AMONG(keyword, ".cname", ".attr", ".param", ".area", ".delay", ".wire_load_slope", ".wire",
                    ".input_arrival", ".default_input_arrival", ".output_required", ".default_output_required",
                    ".input_drive", ".default_input_drive", ".output_load", ".default_output_load", ".max_input_load",
                    ".default_max_input_load", ".and_gate_delay");
}

static void skip_statement(tfx_words *words) {
    while (tfx_next_word(words).length) {
    }
}

static tfhex_status check_size(const tfx_model *model, uint32_t line) {
    REQUIRE_AT(line,
               model->inputs.count + model->covers.count <= TFHEX_CIRCUIT_MAX_WIRES &&
                   model->outputs.count <= TFHEX_CIRCUIT_MAX_WIRES,
               TFHEX_ERROR_LIMIT, "the circuit is over the limit of %d wires; split it", TFHEX_CIRCUIT_MAX_WIRES);
    return TFHEX_OK;
}

static tfhex_status read_ports(tfx_model *model, tfx_names *ports, tfx_words *words) {
    for (tfx_word name = tfx_next_word(words); name.length; name = tfx_next_word(words)) {
        TRY(APPEND(*ports, name));
        TRY(check_size(model, name.line));
    }
    return TFHEX_OK;
}

static tfhex_status read_names(tfx_cover *cover, tfx_words *words) {
    *cover = (tfx_cover){.names = *words};
    cover->output = tfx_next_word(words);
    REQUIRE_AT(words->line, cover->output.length, TFHEX_ERROR_DAMAGED, "the name of an output is missing");
    for (tfx_word next = tfx_next_word(words); next.length; next = tfx_next_word(words)) {
        REQUIRE_AT(cover->names.line, ++cover->count <= TFX_VARIABLES, TFHEX_ERROR_LIMIT,
                   "this table is over the limit of %d inputs; in Yosys run \"abc -lut 6\", or in ABC \"strash\"",
                   TFX_VARIABLES);
        cover->output = next;
    }
    cover->output.line = cover->names.line;
    return TFHEX_OK;
}

/* Rows list either where the output is 1, or where it is 0. With no row, it is 0 everywhere. */
static tfhex_status read_rows(tfx_cover *cover, tfx_words *words) {
    char listed = '\0';
    while (tfx_next_statement(words) && *words->at != '.') {
        const uint32_t line = words->line;
        const tfx_word pattern = cover->count ? tfx_next_word(words) : (tfx_word){"", 0, line};
        const tfx_word value = tfx_next_word(words);
        REQUIRE_AT(line,
                   pattern.length == cover->count && strspn(pattern.text, "01-") == cover->count &&
                       IS_AMONG(value, "0", "1") && !tfx_next_word(words).length,
                   TFHEX_ERROR_DAMAGED,
                   "a row of this table has one of 0, 1 and - for each of its %" PRIu32 " inputs, and then a 0 or a 1",
                   cover->count);
        REQUIRE_AT(line, !listed || listed == *value.text, TFHEX_ERROR_DAMAGED,
                   "the rows of a table must all end in 1, or all in 0");
        listed = *value.text;
        tfx_truth cube = truth_constant(true);
        for (unsigned i = 0; i < cover->count; i++)
            if (pattern.text[i] != '-')
                cube &= truth_variable(i) ^ truth_constant(pattern.text[i] == '0');
        cover->table |= cube;
    }
    cover->table ^= truth_constant(listed == '0');
    return TFHEX_OK;
}

static tfhex_status read_cover(tfx_model *model, tfx_words *words, bool buffer) {
    tfx_cover cover;
    TRY(read_names(&cover, words));
    if (buffer) {
        REQUIRE_AT(cover.output.line, cover.count == 1, TFHEX_ERROR_DAMAGED, "a connection joins two wires");
        cover.table = truth_variable(0);
    } else {
        TRY(read_rows(&cover, words));
    }
    TRY(APPEND(model->covers, cover));
    return check_size(model, cover.output.line);
}

static tfhex_status refuse(tfx_word keyword, tfx_word next) {
    REQUIRE_AT(keyword.line, !IS_AMONG(keyword, ".latch", ".mlatch", ".flop", ".clock"), TFHEX_ERROR_FOREIGN,
               "a latch holds state, and a circuit must be combinational; make the state an input and an output");
    REQUIRE_AT(keyword.line, !IS_AMONG(keyword, ".subckt", ".gate"), TFHEX_ERROR_FOREIGN,
               "%.*s %.*s is a latch, a cell or a module, and only .names can be evaluated; in Yosys, run "
               "\"synth -flatten\" on a combinational design",
               SHOWN(keyword), SHOWN(next));
    REQUIRE_AT(keyword.line, !word_is(keyword, ".model"), TFHEX_ERROR_FOREIGN,
               "a second model begins here; in Yosys, run \"synth -flatten -top NAME\" to leave one");
    return FAIL_AT(keyword.line, TFHEX_ERROR_DAMAGED, "\"%.*s\" is no statement of combinational BLIF", SHOWN(keyword));
}

static tfhex_status read_statement(tfx_model *model, tfx_word keyword, tfx_words *words) {
    if (IS_AMONG(keyword, ".names", ".conn", ".barbuf"))
        return read_cover(model, words, !word_is(keyword, ".names"));
    if (IS_AMONG(keyword, ".inputs", ".outputs"))
        return read_ports(model, word_is(keyword, ".inputs") ? &model->inputs : &model->outputs, words);
    if (!is_remark(keyword))
        return refuse(keyword, tfx_next_word(words));
    skip_statement(words);
    return TFHEX_OK;
}

static tfhex_status read_model(tfx_model *model, tfx_words *words) {
    bool optional = false; /* .exdc goes on to say where the outputs do not matter, so those above are right anyway */
    for (bool first = true;; first = false) {
        /* Without .end, a file that lost its last rows would pass for another function. */
        REQUIRE_AT(words->line, tfx_next_statement(words), TFHEX_ERROR_TRUNCATED,
                   "the netlist is cut short: it has no .end");
        const tfx_word keyword = tfx_next_word(words);
        if (word_is(keyword, ".end"))
            break;
        optional |= word_is(keyword, ".exdc");
        if (word_is(keyword, ".model") ? first : optional)
            skip_statement(words);
        else
            TRY(read_statement(model, keyword, words));
    }
    REQUIRE_AT(words->line, model->outputs.count, TFHEX_ERROR_DAMAGED, "the model has no .outputs");
    if (!tfx_next_statement(words))
        return TFHEX_OK;
    const tfx_word extra = tfx_next_word(words);
    REQUIRE_AT(extra.line, word_is(extra, ".model"), TFHEX_ERROR_DAMAGED, "\"%.*s\" follows .end", SHOWN(extra));
    return refuse(extra, extra);
}

tfhex_status tfx_read_blif(tfx_netlist *netlist, tfx_words *words) {
    tfx_model model = {0};
    tfhex_status status = read_model(&model, words);
    if (status == TFHEX_OK)
        status = tfx_link_model(netlist, &model);
    FREE_ALL(model.inputs.at, model.outputs.at, model.covers.at);
    return status;
}
