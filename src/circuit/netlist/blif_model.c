/* From a model's names to signals, and from its ports to values. */
#include "circuit/netlist/blif.h"

static int compare_names(const void *left, const void *right) {
    const tfx_word *a = left, *b = right;
    return a->length == b->length ? memcmp(a->text, b->text, a->length) : a->length < b->length ? -1 : 1;
}

/* A port such as a[3] is a bit of the value a. Any other is a value by itself. */
typedef struct pin {
    tfx_word name, stem;
    int64_t index;
    const char *first; /* where its value first appears */
} pin;

static pin pin_of(tfx_word name) {
    const char *end = name.text + name.length - 1, *open = memrchr(name.text, '[', name.length);
    pin made = {name, name, 0, name.text};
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

static int compare_stems(const void *left, const void *right) {
    const pin *a = left, *b = right;
    const int order = compare_names(&a->stem, &b->stem);
    return order ? order : (a->stem.length == a->name.length) - (b->stem.length == b->name.length);
}

static int compare_places(const void *left, const void *right) {
    const pin *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->name.text > b->name.text) - (a->name.text < b->name.text);
}

/* Values come in the order in which they first appear, and their bits in that of the indices. */
static void sort_pins(pin *pins, size_t count) {
    qsort(pins, count, sizeof *pins, compare_stems);
    for (size_t start = 0, end = 0; start < count; start = end) {
        const char *first = pins[start].first;
        for (; end < count && compare_stems(&pins[start], &pins[end]) == 0; end++)
            first = pins[end].first < first ? pins[end].first : first;
        for (size_t i = start; i < end; i++)
            pins[i].first = first;
    }
    qsort(pins, count, sizeof *pins, compare_places);
}

typedef struct linker {
    tfx_netlist *netlist;
    tfx_word *driven; /* sorted, and each once: a name's place here is its signal */
    size_t driven_count;
    TFX_ARRAY(pin) pins;
    TFX_ARRAY(char) stem;
} linker;

static tfhex_status list_drivers(linker *link, const tfx_model *model) {
    TRY(ALLOCATE(link->driven, model->inputs.count + model->covers.count));
    tfx_word *names = link->driven;
    size_t count = 0;
    for (size_t i = 0; i < model->inputs.count; i++)
        names[count++] = model->inputs.at[i];
    for (size_t i = 0; i < model->covers.count; i++)
        names[count++] = model->covers.at[i].output;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_names(&names[i - 1], &names[i]) != 0)
            names[link->driven_count++] = names[i];
    TRY(RESERVE(link->netlist->signals, link->driven_count));
    link->netlist->signals.count = link->driven_count;
    return TFHEX_OK;
}

/* A name that nothing drives gets a signal of its own. Yosys may leave its three constants implicit. */
static tfhex_status find_signal(linker *link, uint32_t *signal, tfx_word name) {
    const tfx_word *found = bsearch(&name, link->driven, link->driven_count, sizeof name, compare_names);
    *signal = (uint32_t)(found ? (size_t)(found - link->driven) : link->netlist->signals.count);
    if (found)
        return TFHEX_OK;
    tfx_signal extra = {.name = name, .wire = word_is(name, "$true") ? TFHEX_WIRE_TRUE : TFHEX_WIRE_FALSE};
    if (word_is(name, "$true") || word_is(name, "$false") || word_is(name, "$undef"))
        extra.progress = TFX_PLACED;
    return APPEND(link->netlist->signals, extra);
}

static tfhex_status add_value(linker *link, const pin *pins, size_t count, bool input) {
    tfx_netlist *netlist = link->netlist;
    const tfx_word stem = pins[0].stem;
    const size_t bits = (size_t)(pins[count - 1].index - pins[0].index + 1);
    REQUIRE_AT(pins[count - 1].name.line, bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_LIMIT,
               "%.*s is over the limit of %d bits", SHOWN(stem), TFHEX_TYPE_MAX_BITS);
    TRY(RESERVE(link->stem, stem.length + 1));
    memcpy(link->stem.at, stem.text, stem.length);
    link->stem.at[stem.length] = '\0';
    TRY(RESERVE(netlist->wires, bits));
    memset(netlist->wires.at, 0, bits * sizeof(tfhex_wire));
    tfhex_status status = TFHEX_OK;
    if (input)
        status = tfhex_circuit_add_input(netlist->circuit, netlist->wires.at, bits, link->stem.at);
    for (size_t i = 0; i < count && status == TFHEX_OK; i++) {
        const tfx_word name = pins[i].name;
        REQUIRE_AT(name.line, i == 0 || pins[i].index != pins[i - 1].index, TFHEX_ERROR_DAMAGED,
                   "the port %.*s is listed twice", SHOWN(name));
        tfhex_wire *wire = &netlist->wires.at[pins[i].index - pins[0].index];
        uint32_t signal = 0;
        TRY(find_signal(link, &signal, name));
        TRY(input ? tfx_netlist_input(netlist, signal, name, *wire)
                  : tfx_netlist_place(netlist, wire, signal, name.line));
    }
    if (!input)
        status = tfhex_circuit_add_output(netlist->circuit, netlist->wires.at, bits, link->stem.at);
    REQUIRE_AT(stem.line, status == TFHEX_OK, status, "%s", tfhex_last_error());
    return TFHEX_OK;
}

static tfhex_status add_values(linker *link, const tfx_names *ports, bool input) {
    TRY(RESERVE(link->pins, ports->count + 1));
    pin *pins = link->pins.at;
    for (size_t i = 0; i < ports->count; i++)
        pins[i] = pin_of(ports->at[i]);
    sort_pins(pins, ports->count);
    for (size_t start = 0, end = 0; start < ports->count; start = end) {
        while (end < ports->count && pins[end].first == pins[start].first)
            end++;
        TRY(add_value(link, pins + start, end - start, input));
    }
    return TFHEX_OK;
}

static tfhex_status define(linker *link, tfx_cover cover) {
    tfx_cell cell = {.table = cover.table, .count = cover.count};
    for (uint32_t i = 0; i < cover.count; i++)
        TRY(find_signal(link, &cell.in[i], tfx_next_word(&cover.names)));
    uint32_t signal = 0;
    TRY(find_signal(link, &signal, cover.output));
    return tfx_netlist_define(link->netlist, signal, cover.output, cell);
}

static tfhex_status link_model(linker *link, const tfx_model *model) {
    TRY(list_drivers(link, model));
    TRY(add_values(link, &model->inputs, true));
    for (size_t i = 0; i < model->covers.count; i++)
        TRY(define(link, model->covers.at[i]));
    for (size_t i = 0; i < model->covers.count; i++) {
        const tfx_cover *cover = &model->covers.at[i];
        /* Yosys leaves copies of wires whose drivers it has removed, so a copy counts only where it is used. */
        if (cover->count == 1 && cover->table == truth_variable(0))
            continue;
        uint32_t signal = 0;
        tfhex_wire wire = 0;
        TRY(find_signal(link, &signal, cover->output));
        TRY(tfx_netlist_place(link->netlist, &wire, signal, cover->output.line));
    }
    return add_values(link, &model->outputs, false);
}

tfhex_status tfx_link_model(tfx_netlist *netlist, const tfx_model *model) {
    linker link = {.netlist = netlist};
    const tfhex_status status = link_model(&link, model);
    FREE_ALL(link.driven, link.pins.at, link.stem.at);
    return status;
}
