/* The statements of BLIF, and the passes that then make a circuit of them. */
#include "circuit/netlist/blif/blif.h"
#include "circuit/netlist/formats.h"

/* ---- Statements ---- */

/* Names, attributes, timing and the codes of a state table, which have no bearing on the function. */
static bool is_remark(tfx_word keyword) {
    return WORD_IS_AMONG(keyword, ".cname", ".attr", ".param", ".area", ".delay", ".wire_load_slope", ".wire",
                         ".input_arrival", ".default_input_arrival", ".output_required", ".default_output_required",
                         ".input_drive", ".default_input_drive", ".output_load", ".default_output_load",
                         ".max_input_load", ".default_max_input_load", ".and_gate_delay", ".cycle", ".clock_event",
                         ".latch_order", ".code");
}

static void skip_statement(tfx_words *words) {
    while (tfx_next_word(words).length) {
    }
}

/* Skips statements up to the model's end, or else up to and with one that begins with `last`, if that is not null. */
static void skip_section(tfx_words *words, const char *last) {
    for (skip_statement(words); tfx_next_statement(words);) {
        tfx_words ahead = *words;
        const tfx_word keyword = tfx_next_word(&ahead);
        if (WORD_IS_AMONG(keyword, ".end", ".model"))
            return;
        skip_statement(words);
        if (last && word_is(keyword, last))
            return;
    }
}

/* An input is an undefined bit until the circuit, or a connection to an instance, gives it a value. */
static tfhex_status read_port(tfx_blif *blif, tfx_word keyword, tfx_word name) {
    tfx_blif_use port = {name, 0};
    tfx_blif_name *entry = NULL;
    TRY(tfx_blif_find_signal(blif, &port.signal, &entry, name));
    const bool input = word_is(keyword, ".inputs"), output = word_is(keyword, ".outputs");
    bool *listed = input ? &entry->input : output ? &entry->output : &entry->clock;
    REQUIRE_AT(name.line, !*listed, TFHEX_ERROR_DAMAGED, "the port %.*s is listed twice", SHOWN(name));
    *listed = true;
    if (input) {
        TRY(tfx_blif_define(blif, port.signal, name, (tfx_cell){0}));
        blif->netlist->signals.at[port.signal].undefined = true;
    }
    if (blif->models.count > 1 || !(input || output))
        return TFHEX_OK;
    return APPEND(*(input ? &blif->inputs : &blif->outputs), port);
}

static tfhex_status refuse(tfx_word keyword) {
    REQUIRE_AT(keyword.line, !WORD_IS_AMONG(keyword, ".mlatch", ".flop"), TFHEX_ERROR_FOREIGN,
               "%.*s is a latch from a library that is not in this file; write it as .latch, as ABC does after "
               "\"strash\"",
               SHOWN(keyword));
    REQUIRE_AT(keyword.line, !WORD_IS_AMONG(keyword, ".i", ".o"), TFHEX_ERROR_FOREIGN,
               "this is a PLA or a state table, and not BLIF; ABC converts a PLA with \"read_pla FILE; write_blif "
               "OUT.blif\"");
    return FAIL_AT(keyword.line, TFHEX_ERROR_DAMAGED, "\"%.*s\" is no statement that can be evaluated%s",
                   SHOWN(keyword), word_is(keyword, ".search") ? "; append the other file to this one instead" : "");
}

static tfhex_status read_statement(tfx_blif *blif, tfx_words *words, tfx_word keyword) {
    if (WORD_IS_AMONG(keyword, ".names", ".conn", ".barbuf"))
        return tfx_blif_read_table(blif, words, !word_is(keyword, ".names"));
    if (word_is(keyword, ".latch"))
        return tfx_blif_read_latch(blif, words);
    if (WORD_IS_AMONG(keyword, ".subckt", ".gate"))
        return tfx_blif_read_instance(blif, words, keyword);
    if (WORD_IS_AMONG(keyword, ".inputs", ".outputs", ".clock"))
        for (tfx_word name = tfx_next_word(words); name.length; name = tfx_next_word(words))
            TRY(read_port(blif, keyword, name));
    else if (word_is(keyword, ".exdc")) /* where the outputs do not matter, so that the logic is right there too */
        skip_section(words, NULL);
    else if (word_is(keyword, ".start_kiss")) /* a state table, which says again what the logic says */
        skip_section(words, ".end_kiss");
    else if (word_is(keyword, ".blackbox"))
        blif->models.at[blif->models.count - 1].blackbox = true;
    else if (is_remark(keyword))
        skip_statement(words);
    else
        return refuse(keyword);
    return TFHEX_OK;
}

/* ---- Models ---- */

static tfhex_status begin_model(tfx_blif *blif, tfx_word name) {
    uint32_t number = 0;
    TRY(tfx_blif_find_name(blif, &number, TFX_BLIF_MODELS, name));
    uint32_t *index = &blif->names.at[number].index;
    REQUIRE_AT(name.line, *index == TFX_BLIF_NONE, TFHEX_ERROR_DAMAGED,
               "the model %.*s is defined twice, here and on line %" PRIu32, SHOWN(name),
               blif->models.at[*index].name.line);
    *index = (uint32_t)blif->models.count;
    TRY(tfx_blif_check_size(*index, name.line));
    return APPEND(blif->models, (tfx_blif_model){name, .signals.first = (uint32_t)blif->netlist->signals.count,
                                                 .latches.first = (uint32_t)blif->latches.count,
                                                 .instances.first = (uint32_t)blif->instances.count});
}

/* Reads a model up to its .end. If there is none, it stops at the next model or the text's end, and clears `ended`. */
static tfhex_status read_model(tfx_blif *blif, bool *ended, tfx_words *words) {
    tfx_words ahead = *words;
    const tfx_word first = tfx_next_word(&ahead);
    const bool named = word_is(first, ".model");
    REQUIRE_AT(first.line, named || !blif->models.count, TFHEX_ERROR_DAMAGED, "\"%.*s\" follows .end", SHOWN(first));
    TRY(begin_model(blif, named ? tfx_next_word(&ahead) : (tfx_word){"", 0, first.line}));
    if (named)
        skip_statement(words);
    for (*ended = false; !*ended && tfx_next_statement(words);) {
        ahead = *words;
        const tfx_word keyword = tfx_next_word(&ahead);
        if (word_is(keyword, ".model"))
            break;
        *words = ahead;
        *ended = word_is(keyword, ".end");
        if (!*ended)
            TRY(read_statement(blif, words, keyword));
    }
    tfx_blif_model *model = &blif->models.at[blif->models.count - 1];
    model->signals.end = (uint32_t)blif->netlist->signals.count;
    model->latches.end = (uint32_t)blif->latches.count;
    model->instances.end = (uint32_t)blif->instances.count;
    return TFHEX_OK;
}

/* `ended` says whether the last model that was begun has its .end. */
static tfhex_status read_models(tfx_blif *blif, bool *ended, tfx_words *words) {
    bool warned = false;
    while (tfx_next_statement(words)) {
        TRY(read_model(blif, ended, words));
        if (!*ended && !warned)
            TRY(tfx_netlist_warn(blif->netlist, words->line,
                                 "a model has no .end, which is implied here; if it was cut short, its last table may "
                                 "lack rows"));
        warned |= !*ended;
    }
    return TFHEX_OK;
}

/* ---- The passes ---- */

/*
 * Counts the ports, tables and latches of each model, and keeps nothing. So a file with too many is refused before any
 * memory goes to its names. The wires that wide tables and instances add are counted as they are made.
 */
static tfhex_status check_counts(tfx_words words) {
    size_t wires = 0, outputs = 0;
    while (tfx_next_statement(&words)) {
        const tfx_word keyword = tfx_next_word(&words);
        size_t *ports = word_is(keyword, ".inputs") ? &wires : word_is(keyword, ".outputs") ? &outputs : NULL;
        while (ports && tfx_next_word(&words).length)
            TRY(tfx_blif_check_size(++*ports, words.line));
        if (*keyword.text == '.' && WORD_IS_AMONG(keyword, ".names", ".conn", ".barbuf", ".latch"))
            TRY(tfx_blif_check_size(++wires, keyword.line));
        if (word_is(keyword, ".model"))
            wires = outputs = 0;
        if (word_is(keyword, ".exdc"))
            skip_section(&words, NULL);
        else
            skip_statement(&words);
    }
    return TFHEX_OK;
}

/*
 * Yosys and ABC name themselves in a comment before the first statement. Without that, Yosys is still known by the
 * constant $undef, which it defines in each model.
 */
static tfhex_status find_writer(tfx_blif *blif, const char *text) {
    tfx_words words = {text, 1};
    (void)tfx_next_statement(&words);
    const size_t comments = (size_t)(words.at - text);
    static const char yosys[] = "Generated by Yosys", abc[] = "written by ABC", undef[] = "$undef";
    uint32_t number = 0;
    TRY(tfx_blif_find_name(blif, &number, 0, (tfx_word){undef, sizeof undef - 1, 0}));
    const uint32_t signal = blif->names.at[number].index;
    if (memmem(text, comments, abc, sizeof abc - 1))
        blif->writer = TFX_ABC;
    else if (memmem(text, comments, yosys, sizeof yosys - 1) ||
             (signal != TFX_BLIF_NONE && blif->netlist->signals.at[signal].progress == TFX_DEFINED))
        blif->writer = TFX_YOSYS;
    return TFHEX_OK;
}

/* Yosys may leave its three constants implicit. It writes $undef for an x, and for what the design never assigns. */
static void define_constants(tfx_netlist *netlist) {
    for (tfx_signal *own = netlist->signals.at; own < netlist->signals.at + netlist->signals.count; own++) {
        if (own->progress == TFX_UNDRIVEN && WORD_IS_AMONG(own->name, "$true", "$false", "$undef")) {
            own->cell.table = truth_constant(word_is(own->name, "$true"));
            own->progress = TFX_DEFINED;
        }
        own->undefined |= word_is(own->name, "$undef") && !own->cell.count && !own->cell.table;
    }
}

/*
 * Places even the logic that no output needs, so that its faults are found. Copies are the exception, since Yosys
 * leaves copies of wires whose drivers it has removed.
 */
static tfhex_status place_logic(tfx_netlist *netlist) {
    for (uint32_t signal = 0; signal < netlist->signals.count; signal++) {
        const tfx_signal *own = &netlist->signals.at[signal];
        tfhex_wire wire = 0;
        if (own->progress == TFX_DEFINED && !is_copy(&own->cell))
            TRY(tfx_netlist_place(netlist, &wire, signal, own->name.line));
    }
    return TFHEX_OK;
}

/* Warns of the output bits, and of the latches, that an undefined bit can reach. */
static tfhex_status warn_of_undefined(tfx_blif *blif) {
    const tfx_signal *signals = blif->netlist->signals.at, *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < blif->outputs.count; i++)
        if (signals[blif->outputs.at[i].signal].undefined && count++ == 0)
            first = &signals[blif->outputs.at[i].signal];
    for (size_t i = 0; i < blif->latches.count; i++)
        if (signals[blif->latches.at[i].input].undefined && count++ == 0)
            first = &signals[blif->latches.at[i].output];
    if (!first)
        return TFHEX_OK;
    return tfx_netlist_warn(blif->netlist, first->name.line,
                            "%.*s depends on an undefined bit (an x, or a wire that is never assigned), which is taken "
                            "as 0; that holds for %zu of the %zu output bits%s",
                            SHOWN(first->name), count, blif->outputs.count + blif->latches.count,
                            blif->latches.count ? " and latches" : "");
}

static tfhex_status make_circuit(tfx_blif *blif, const char *text) {
    TRY(find_writer(blif, text));
    REQUIRE_AT(blif->models.at[0].name.line, blif->outputs.count, TFHEX_ERROR_DAMAGED, "the model has no .outputs%s",
               blif->writer == TFX_YOSYS ? "; in Yosys, run \"synth -flatten -top NAME\" before write_blif" : "");
    TRY(tfx_blif_flatten(blif));
    define_constants(blif->netlist);
    TRY(tfx_blif_add_inputs(blif));
    TRY(tfx_blif_add_state(blif));
    TRY(place_logic(blif->netlist));
    TRY(tfx_blif_add_outputs(blif));
    TRY(tfx_blif_add_next_state(blif));
    return warn_of_undefined(blif);
}

tfhex_status tfx_read_blif(tfx_netlist *netlist, const char *text) {
    tfx_blif blif = {.netlist = netlist};
    tfx_words words = {text, 1};
    TRY(check_counts(words));
    bool ended = true;
    tfhex_status status = read_models(&blif, &ended, &words);
    if (status == TFHEX_OK)
        status = make_circuit(&blif, text);
    if (status == TFHEX_ERROR_DAMAGED && !ended && !tfx_next_statement(&words))
        status = FAIL(TFHEX_ERROR_TRUNCATED, "%s; the netlist has no .end, so it may be cut short", tfhex_last_error());
    tfx_pool_free(&blif.spellings);
    FREE_ALL(blif.models.at, blif.latches.at, blif.instances.at, blif.connections.at, blif.inputs.at, blif.outputs.at,
             blif.names.at, blif.spelling.at, blif.columns.at, blif.factors.at, blif.products.at, blif.patterns.at);
    return status;
}
