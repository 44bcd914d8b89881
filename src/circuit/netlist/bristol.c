/*
 * Bristol Fashion. Three lines give the numbers of gates and wires, the inputs' widths and the outputs' widths. Each
 * further line is a gate, such as "2 1 a b out AND". The inputs are the first wires, and the outputs the last. The
 * first wire of a value is its least significant bit.
 *
 * The older Bristol format differs only in its widths. It has one line of three, with no counts: those of two inputs,
 * either of which may be 0, and of the one output.
 */
#include "circuit/netlist/formats.h"

static tfhex_status read_number(uint32_t *number, tfx_words *words, const char *what) {
    const tfx_word word = tfx_next_word(words);
    REQUIRE_AT(word.line, word.length, *words->at ? TFHEX_ERROR_DAMAGED : TFHEX_ERROR_TRUNCATED,
               "the line ends where %s should be", what);
    REQUIRE_AT(word.line, tfx_word_number(number, word), TFHEX_ERROR_DAMAGED, "\"%.*s\" stands where %s should be",
               SHOWN(word), what);
    return TFHEX_OK;
}

static tfhex_status end_line(tfx_words *words) {
    const tfx_word word = tfx_next_word(words);
    REQUIRE_AT(word.line, !word.length, TFHEX_ERROR_DAMAGED, "the line should end before \"%.*s\"", SHOWN(word));
    (void)tfx_next_statement(words);
    return TFHEX_OK;
}

/* The inputs or the outputs, as the header has them. */
typedef struct values {
    uint32_t count, bits; /* how many widths there are, and their total */
    tfx_words widths;     /* where they begin, to be read again */
} values;

/* Checks the next `count` widths. Only in the older format may an input be absent, with a width of 0. */
static tfhex_status read_widths(values *read, tfx_words *words, uint32_t count, size_t wires, bool optional) {
    *read = (values){count, 0, *words};
    for (uint32_t i = 0, bits = 0; i < count; i++) {
        TRY(read_number(&bits, words, "the width of a value"));
        REQUIRE_AT(words->line, (bits > 0 || optional) && bits <= TFHEX_TYPE_MAX_BITS,
                   bits ? TFHEX_ERROR_LIMIT : TFHEX_ERROR_DAMAGED, "a value has 1 to %d bits", TFHEX_TYPE_MAX_BITS);
        read->bits += bits;
        REQUIRE_AT(words->line, read->bits <= wires, TFHEX_ERROR_DAMAGED,
                   "these values take more than the circuit's %zu wires", wires);
    }
    return TFHEX_OK;
}

/* A line of Bristol Fashion's header: a count, and that many widths. */
static tfhex_status read_values(values *read, tfx_words *words, size_t wires) {
    uint32_t count = 0;
    TRY(read_number(&count, words, "the number of values"));
    TRY(read_widths(read, words, count, wires, false));
    return end_line(words);
}

/* Reads the next value's width again, and makes room for its wires. */
static tfhex_status next_width(tfx_netlist *netlist, uint32_t *bits, values *read) {
    TRY(read_number(bits, &read->widths, "the width of a value"));
    return RESERVE(netlist->wires, *bits);
}

static tfhex_status add_inputs(tfx_netlist *netlist, values inputs) {
    for (uint32_t i = 0, signal = 0, bits = 0; i < inputs.count; i++) {
        TRY(next_width(netlist, &bits, &inputs));
        if (bits)
            TRY(tfhex_circuit_add_input(netlist->circuit, netlist->wires.at, bits, NULL));
        for (uint32_t bit = 0; bit < bits; bit++, signal++) {
            netlist->signals.at[signal].name.line = inputs.widths.line;
            tfx_netlist_set_wire(netlist, signal, netlist->wires.at[bit]);
        }
    }
    return TFHEX_OK;
}

static tfhex_status add_outputs(tfx_netlist *netlist, values outputs) {
    REQUIRE_AT(outputs.widths.line, outputs.count, TFHEX_ERROR_DAMAGED, "the circuit has no outputs");
    for (uint32_t i = 0, signal = (uint32_t)netlist->signals.count - outputs.bits, bits = 0; i < outputs.count; i++) {
        TRY(next_width(netlist, &bits, &outputs));
        for (uint32_t bit = 0; bit < bits; bit++)
            TRY(tfx_netlist_place(netlist, &netlist->wires.at[bit], signal++, outputs.widths.line));
        TRY(tfhex_circuit_add_output(netlist->circuit, netlist->wires.at, bits, NULL));
    }
    return TFHEX_OK;
}

static tfhex_status read_wire(const tfx_netlist *netlist, uint32_t *signal, tfx_words *words) {
    TRY(read_number(signal, words, "a wire"));
    REQUIRE_AT(words->line, *signal < netlist->signals.count, TFHEX_ERROR_DAMAGED,
               "a wire's number must be below %zu, as the first line says", netlist->signals.count);
    return TFHEX_OK;
}

/* A kind of gate. */
typedef struct kind {
    const char *name;
    uint32_t operands;
    uint8_t table; /* bit a + 2 b is its result for the operands a and b */
    bool constant; /* its operand is a bit, and not a wire */
    bool many;     /* it stands for n gates, and lists their first operands, their second ones and their outputs */
} kind;

static const kind kinds[] = {
    {"XOR", 2, 0x6, false, false}, {"AND", 2, 0x8, false, false}, {"INV", 1, 0x1, false, false},
    {"NOT", 1, 0x1, false, false}, {"EQW", 1, 0x2, false, false}, {"EQ", 1, 0x0, true, false},
    {"MAND", 2, 0x8, false, true}, {"OR", 2, 0xE, false, false},  {"LOR", 2, 0xE, false, false},
};

static tfhex_status find_kind(const kind **found, tfx_word name) {
    for (*found = kinds; *found < kinds + sizeof kinds / sizeof *kinds; ++*found)
        if (word_is(name, (*found)->name))
            return TFHEX_OK;
    return FAIL_AT(name.line, TFHEX_ERROR_DAMAGED,
                   "\"%.*s\" stands where XOR, AND, OR, INV, NOT, EQ, EQW or MAND should be", SHOWN(name));
}

/* A gate's name comes last, so its wires are first passed over, and then read in columns. */
static tfhex_status read_gate(tfx_netlist *netlist, tfx_words *words) {
    const tfx_word place = {.line = words->line};
    uint32_t in = 0, out = 0, number = 0;
    TRY(read_number(&in, words, "a gate's number of inputs"));
    TRY(read_number(&out, words, "a gate's number of outputs"));
    tfx_words columns[3] = {*words, *words, *words}; /* of first operands, second operands and outputs */
    for (uint64_t i = 0; i < (uint64_t)in + out; i++) {
        columns[1] = i == out ? *words : columns[1];
        columns[2] = i == in ? *words : columns[2];
        TRY(read_number(&number, words, "a wire"));
    }
    const kind *gate = NULL;
    TRY(find_kind(&gate, tfx_next_word(words)));
    REQUIRE_AT(place.line, (gate->many ? out > 0 : out == 1) && in == gate->operands * out, TFHEX_ERROR_DAMAGED,
               "%s cannot have %" PRIu32 " inputs and %" PRIu32 " outputs", gate->name, in, out);
    for (uint32_t i = 0; i < out; i++) {
        tfx_cell cell = {.table = gate->table, .count = gate->constant ? 0 : gate->operands};
        if (gate->constant) {
            TRY(read_number(&number, &columns[0], "a constant"));
            REQUIRE_AT(place.line, number <= 1, TFHEX_ERROR_DAMAGED, "EQ takes the constant 0 or 1; EQW copies a wire");
            cell.table = number;
        }
        for (uint32_t j = 0; j < cell.count; j++)
            TRY(read_wire(netlist, &cell.in[j], &columns[j]));
        TRY(read_wire(netlist, &number, &columns[2]));
        TRY(tfx_netlist_define(netlist, number, place, cell));
    }
    return end_line(words);
}

/* The older format has three numbers on its second line, and on its third a gate: four numbers or more, and a name. */
static bool is_older_format(tfx_words words) {
    uint32_t number = 0, widths = 0, numbers = 0;
    while (tfx_word_number(&number, tfx_next_word(&words)))
        widths++;
    (void)tfx_next_statement(&words);
    tfx_word word = tfx_next_word(&words);
    for (; tfx_word_number(&number, word); numbers++)
        word = tfx_next_word(&words);
    return widths == 3 && numbers >= 4 && word.length;
}

static tfhex_status read_ports(values *inputs, values *outputs, tfx_words *words, size_t wires) {
    if (!is_older_format(*words)) {
        TRY(read_values(inputs, words, wires));
        return read_values(outputs, words, wires);
    }
    TRY(read_widths(inputs, words, 2, wires, true));
    TRY(read_widths(outputs, words, 1, wires, false));
    return end_line(words);
}

static tfhex_status read_circuit(tfx_netlist *netlist, tfx_words *words) {
    uint32_t gates = 0, wires = 0, found = 0;
    TRY(read_number(&gates, words, "the number of gates"));
    TRY(read_number(&wires, words, "the number of wires"));
    REQUIRE_AT(words->line, gates <= TFHEX_CIRCUIT_MAX_WIRES && wires <= TFHEX_CIRCUIT_MAX_WIRES, TFHEX_ERROR_LIMIT,
               "the circuit is over the limit of %d gates or wires; split it", TFHEX_CIRCUIT_MAX_WIRES);
    TRY(end_line(words));
    values inputs = {0}, outputs = {0};
    TRY(read_ports(&inputs, &outputs, words, wires));
    TRY(RESERVE(netlist->signals, wires));
    netlist->signals.count = wires;
    TRY(add_inputs(netlist, inputs));
    for (; *words->at; found++) {
        REQUIRE_AT(words->line, found < gates, TFHEX_ERROR_DAMAGED,
                   "this comes after the %" PRIu32 " gates that the first line counts", gates);
        TRY(read_gate(netlist, words));
    }
    REQUIRE_AT(words->line, found == gates, TFHEX_ERROR_TRUNCATED,
               "the netlist is cut short: it ends after %" PRIu32 " of its %" PRIu32 " gates", found, gates);
    tfhex_wire wire = 0;
    for (uint32_t signal = 0; signal < wires; signal++)
        if (netlist->signals.at[signal].progress == TFX_DEFINED)
            TRY(tfx_netlist_place(netlist, &wire, signal, 0));
    return add_outputs(netlist, outputs);
}

tfhex_status tfx_read_bristol(tfx_netlist *netlist, const char *text) {
    tfx_words words = {text, 1};
    (void)tfx_next_statement(&words);
    return read_circuit(netlist, &words);
}
