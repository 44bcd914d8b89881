/*
 * BLIF's latches. A synchronous design is a combinational function, applied once in each clock cycle:
 *
 *     (outputs, next state) = f(inputs, state)
 *
 * The circuit is that f. The latches' outputs become its last input value, and their inputs its last output value.
 *
 * That is the design's behaviour only if all latches take their inputs at one moment. So each must be triggered by the
 * same edge of the same clock, that clock must come from outside, and no logic may read it. All else is refused.
 */
#include "circuit/netlist/blif/blif.h"

/* .latch INPUT OUTPUT [TYPE CLOCK] [INITIAL] */
tfhex_status tfx_blif_read_latch(tfx_blif *blif, tfx_words *words) {
    enum { INPUT, OUTPUT, TYPE, CLOCK, INITIAL, MOST };
    tfx_blif_latch latch = {.clock = TFX_BLIF_NONE, .line = words->line};
    tfx_word given[MOST + 1];
    size_t count = 0;
    while (count <= MOST && (given[count] = tfx_next_word(words)).length)
        count++;
    const bool typed = count > CLOCK, valued = count % 2;
    REQUIRE_AT(latch.line,
               count > OUTPUT && count <= MOST &&
                   (!typed || WORD_IS_AMONG(given[TYPE], "re", "fe", "ah", "al", "as")) &&
                   (!valued || WORD_IS_AMONG(given[count - 1], "0", "1", "2", "3")),
               TFHEX_ERROR_DAMAGED,
               "a latch has an input and an output; then, if any, re or fe and a clock; and then, if any, an initial "
               "value from 0 to 3");
    REQUIRE_AT(latch.line, !typed || WORD_IS_AMONG(given[TYPE], "re", "fe"), TFHEX_ERROR_FOREIGN,
               "the latch %.*s is not triggered by a clock's edge, so it has no cycles; in Verilog, assign it on every "
               "path, or under \"always @(posedge clock)\"",
               SHOWN(given[OUTPUT]));
    latch.falling = typed && word_is(given[TYPE], "fe");
    latch.initial = *(valued ? given[count - 1].text : "3");
    TRY(tfx_blif_find_signal(blif, &latch.input, NULL, given[INPUT]));
    TRY(tfx_blif_find_signal(blif, &latch.output, NULL, given[OUTPUT]));
    if (typed && !word_is(given[CLOCK], "NIL"))
        TRY(tfx_blif_find_signal(blif, &latch.clock, NULL, given[CLOCK]));
    TRY(tfx_blif_define(blif, latch.output, given[OUTPUT], (tfx_cell){0}));
    return APPEND(blif->latches, latch);
}

/*
 * Follows a latch's clock back through copies, and gives the signal where that ends. The copies are marked as the
 * clock, so that each is followed once for all latches.
 */
static uint32_t follow_clock(tfx_signal *signals, uint32_t clock) {
    uint32_t source = clock;
    for (; signals[source].progress == TFX_DEFINED && is_copy(&signals[source].cell);
         source = signals[source].cell.in[0])
        signals[source].progress = TFX_OPEN;
    for (; clock != source; clock = signals[clock].cell.in[0])
        signals[clock].progress = TFX_CLOCK;
    return source;
}

/* The clock's source is an input, or has no driver, as when .clock declares it. Only the inputs are placed so far. */
static tfhex_status find_clock(tfx_blif *blif) {
    tfhex_circuit *circuit = blif->netlist->circuit;
    const tfx_blif_latch *first = NULL;
    for (const tfx_blif_latch *own = blif->latches.at; own < blif->latches.at + blif->latches.count; own++) {
        if (own->clock == TFX_BLIF_NONE)
            continue;
        tfx_signal *source = &blif->netlist->signals.at[follow_clock(blif->netlist->signals.at, own->clock)];
        REQUIRE_AT(own->line, source->progress != TFX_DEFINED && source->progress != TFX_OPEN, TFHEX_ERROR_FOREIGN,
                   "the clock of this latch, %.*s, is not an input; give all latches one clock, and gate their data "
                   "instead",
                   SHOWN(source->name));
        REQUIRE_AT(
            own->line, !first || (source->progress == TFX_CLOCK && own->falling == first->falling), TFHEX_ERROR_FOREIGN,
            "this latch and that on line %" PRIu32 " differ in their clock or its edge; a cycle needs one of each",
            first->line);
        if (source->progress == TFX_PLACED)
            circuit->clock = source->wire;
        source->progress = TFX_CLOCK;
        first = first ? first : own;
    }
    return TFHEX_OK;
}

tfhex_status tfx_blif_add_state(tfx_blif *blif) {
    tfx_netlist *netlist = blif->netlist;
    tfhex_circuit *circuit = netlist->circuit;
    const tfx_blif_latch *latches = blif->latches.at, *open = NULL;
    const size_t bits = blif->latches.count;
    if (!bits)
        return TFHEX_OK;
    REQUIRE_AT(latches[bits - 1].line, bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_LIMIT,
               "the circuit is over the limit of %d latches; split it", TFHEX_TYPE_MAX_BITS);
    TRY(find_clock(blif));
    TRY(RESERVE(netlist->wires, bits));
    TRY_AT(latches->line, tfhex_circuit_add_input(circuit, netlist->wires.at, bits, "state"));
    size_t open_count = 0;
    for (size_t i = 0; i < bits; i++) {
        tfx_netlist_set_wire(netlist, latches[i].output, netlist->wires.at[i]);
        if (latches[i].initial > '1' && open_count++ == 0)
            open = &latches[i];
    }
    if (!open)
        return TFHEX_OK;
    return tfx_netlist_warn(
        netlist, open->line,
        "the initial value of the latch %.*s is undefined, and is taken as 0; that holds for %zu of "
        "the %zu latches",
        SHOWN(netlist->signals.at[open->output].name), open_count, bits);
}

tfhex_status tfx_blif_add_next_state(tfx_blif *blif) {
    tfx_netlist *netlist = blif->netlist;
    const tfx_blif_latch *latches = blif->latches.at;
    const size_t bits = blif->latches.count;
    if (!bits)
        return TFHEX_OK;
    TRY(RESERVE(netlist->wires, bits));
    tfhex_circuit *circuit = netlist->circuit;
    for (size_t i = 0; i < bits; i++)
        TRY(tfx_netlist_place(netlist, &netlist->wires.at[i], latches[i].input, latches[i].line));
    TRY_AT(latches->line, tfhex_circuit_add_output(circuit, netlist->wires.at, bits, "state"));
    TRY(ALLOCATE(circuit->initial_state, (bits + 63) / 64));
    for (size_t i = 0; i < bits; i++)
        circuit->initial_state[i / 64] |= (uint64_t)(latches[i].initial == '1') << i % 64;
    return TFHEX_OK;
}
