/*
 * From a model's ports, which are single bits, to the circuit's values. Ports such as a[0] to a[7] make one value, and
 * any other is a value by itself. Values come in the order in which they first appear.
 *
 * BLIF does not say which bit is the least significant. Most writers list a value's bits in either order, and mean the
 * lowest index. Yosys always lists them from the least significant, with Verilog's indices, so it lists a port that was
 * declared [0:7] from a[7] down to a[0]. Its files are therefore read in the order of the listing.
 */
#include "circuit/netlist/blif/blif.h"

#include "base/integers.h"

/* A port, as a bit of a value. */
typedef struct pin {
    tfx_blif_use port;
    tfx_word stem; /* its name without the index */
    int64_t index;
    size_t place; /* in the list of ports */
    size_t value; /* the first place of any bit of its value */
} pin;

static pin pin_of(tfx_blif_use port, size_t place) {
    const tfx_word name = port.name;
    const char *end = name.text + name.length - 1, *open = memrchr(name.text, '[', name.length);
    pin made = {port, name, 0, place, place};
    if (!open || *end != ']')
        return made;
    const bool negative = open[1] == '-';
    const tfx_word digits = {open + 1 + negative, (uint32_t)(end - open - 1 - negative), name.line};
    uint32_t index = 0;
    if (tfx_word_number(&index, digits)) {
        made.stem.length = (uint32_t)(open - name.text);
        made.index = negative ? -(int64_t)index : index;
    }
    return made;
}

/* A port x is no part of the value that x[0] and x[1] make. */
static int compare_stems(const void *left, const void *right) {
    const pin *a = left, *b = right;
    const int order = tfx_compare_words(a->stem, b->stem);
    return order ? order : (a->stem.length == a->port.name.length) - (b->stem.length == b->port.name.length);
}

static int compare_bits(const void *left, const void *right) {
    const pin *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Puts the values in order, and the pins of each in the order of their indices. */
static void sort_pins(pin *pins, size_t count) {
    qsort(pins, count, sizeof *pins, compare_stems);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t first = SIZE_MAX;
        for (; end < count && compare_stems(&pins[start], &pins[end]) == 0; end++)
            first = smaller(first, pins[end].place);
        for (size_t i = start; i < end; i++)
            pins[i].value = first;
    }
    qsort(pins, count, sizeof *pins, compare_bits);
}

/* Whether a value's bits are listed together, from the highest index down, with none left out. */
static bool is_listed_downward(const pin *pins, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (pins[i].place + 1 != pins[i - 1].place || pins[i].index != pins[i - 1].index + 1)
            return false;
    return count > 1;
}

typedef struct builder {
    tfx_blif *blif;
    bool input;
    pin *pins;
    TFX_ARRAY(char) name;      /* of the value at hand, as a string */
    tfx_word downward, gapped; /* the first value that is listed downward, and the first that lacks a bit */
} builder;

static tfhex_status add_value(builder *side, const pin *pins, size_t count) {
    tfx_netlist *netlist = side->blif->netlist;
    const tfx_word stem = pins[0].stem;
    const size_t bits = (size_t)(pins[count - 1].index - pins[0].index + 1);
    REQUIRE_AT(pins[count - 1].stem.line, bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_LIMIT,
               "%.*s is over the limit of %d bits", SHOWN(stem), TFHEX_TYPE_MAX_BITS);
    const bool downward = is_listed_downward(pins, count), reversed = downward && side->blif->writer == TFX_YOSYS;
    if (downward && !side->downward.text)
        side->downward = stem;
    if (count < bits && !side->gapped.text)
        side->gapped = stem;
    TRY(RESERVE(side->name, (size_t)stem.length + 1));
    memcpy(side->name.at, stem.text, stem.length);
    side->name.at[stem.length] = '\0';
    TRY(RESERVE(netlist->wires, bits));
    memset(netlist->wires.at, 0, bits * sizeof(tfhex_wire));
    if (side->input)
        TRY_AT(stem.line, tfhex_circuit_add_input(netlist->circuit, netlist->wires.at, bits, side->name.at));
    for (size_t i = 0; i < count; i++) {
        const tfx_blif_use port = pins[i].port;
        REQUIRE_AT(port.name.line, i == 0 || pins[i].index != pins[i - 1].index, TFHEX_ERROR_DAMAGED,
                   "the port %.*s is listed twice", SHOWN(port.name));
        tfhex_wire *wire = &netlist->wires.at[reversed ? count - 1 - i : (size_t)(pins[i].index - pins[0].index)];
        if (side->input)
            tfx_netlist_set_wire(netlist, port.signal, *wire);
        else
            TRY(tfx_netlist_place(netlist, wire, port.signal, port.name.line));
    }
    if (!side->input)
        TRY_AT(stem.line, tfhex_circuit_add_output(netlist->circuit, netlist->wires.at, bits, side->name.at));
    return TFHEX_OK;
}

/* ABC keeps the order of what it has read, which may or may not have come from Yosys. */
static tfhex_status warn(const builder *side) {
    tfx_netlist *netlist = side->blif->netlist;
    if (side->downward.text && side->blif->writer == TFX_ABC)
        TRY(tfx_netlist_warn(netlist, side->downward.line,
                             "the bits of %.*s are listed downward, and the lowest index is taken as the least "
                             "significant; if Verilog declared it like [0:7], declare it like [7:0]",
                             SHOWN(side->downward)));
    if (side->gapped.text && !side->input)
        TRY(tfx_netlist_warn(netlist, side->gapped.line,
                             "the output %.*s skips some indices; those bits are undefined, and are taken as 0",
                             SHOWN(side->gapped)));
    return TFHEX_OK;
}

static tfhex_status add_values(builder *side, const tfx_blif_uses *ports) {
    TRY(ALLOCATE(side->pins, ports->count));
    pin *pins = side->pins;
    for (size_t i = 0; i < ports->count; i++)
        pins[i] = pin_of(ports->at[i], i);
    sort_pins(pins, ports->count);
    for (size_t start = 0, end = 0; start < ports->count; start = end) {
        while (end < ports->count && pins[end].value == pins[start].value)
            end++;
        TRY(add_value(side, pins + start, end - start));
    }
    return warn(side);
}

static tfhex_status add_side(tfx_blif *blif, bool input) {
    builder side = {.blif = blif, .input = input};
    const tfhex_status status = add_values(&side, input ? &blif->inputs : &blif->outputs);
    FREE_ALL(side.pins, side.name.at);
    return status;
}

tfhex_status tfx_blif_add_inputs(tfx_blif *blif) { return add_side(blif, true); }

tfhex_status tfx_blif_add_outputs(tfx_blif *blif) { return add_side(blif, false); }
