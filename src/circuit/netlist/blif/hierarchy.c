/*
 * BLIF's .subckt statement: an instance of another model, with its ports connected to signals of this one.
 *
 * Flattening gives each instance a copy of its model's signals and latches, and joins each connection by a copy cell.
 * Forty models that each hold the next one twice would make 2^40 instances, so the size is worked out first, in one
 * visit to each model:
 *
 *     size(model) = the sum, over its instances, of 1 + signals(their model) + size(their model)
 *
 * That visit also finds a model that holds itself. A port is connected once at most, so the copying takes time in
 * proportion to the size, which is within the limit on wires. Both walks are on the heap, since models may nest deeply.
 */
#include "circuit/netlist/blif/blif.h"

tfhex_status tfx_blif_read_instance(tfx_blif *blif, tfx_words *words, tfx_word keyword) {
    tfx_blif_instance instance = {keyword, tfx_next_word(words), TFX_BLIF_NONE, {(uint32_t)blif->connections.count, 0}};
    REQUIRE_AT(keyword.line, instance.model_name.length, TFHEX_ERROR_DAMAGED, "the name of a model is missing");
    for (tfx_word word = tfx_next_word(words); word.length; word = tfx_next_word(words)) {
        const char *equals = memchr(word.text, '=', word.length);
        const uint32_t before = equals ? (uint32_t)(equals - word.text) : 0;
        REQUIRE_AT(word.line, before > 0 && before + 1 < word.length, TFHEX_ERROR_DAMAGED,
                   "\"%.*s\" stands where PORT=WIRE should be, with no spaces", SHOWN(word));
        tfx_blif_connection made = {{word.text, before, word.line},
                                    .actual.name = {equals + 1, word.length - before - 1, word.line}};
        TRY(tfx_blif_find_signal(blif, &made.actual.signal, NULL, made.actual.name));
        TRY(APPEND(blif->connections, made));
        TRY(tfx_blif_check_size(blif->connections.count, word.line));
    }
    instance.connections.end = (uint32_t)blif->connections.count;
    TRY(APPEND(blif->instances, instance));
    return tfx_blif_check_size(blif->instances.count, keyword.line);
}

/* ---- Resolving and measuring ---- */

/* Yosys writes a flip-flop that has an enable or a reset as one of its own cells, and leaves out its initial value. */
static tfhex_status refuse_cell(const tfx_blif_instance *instance) {
    const tfx_word name = instance->model_name;
    const bool flip_flop = *name.text == '$' && memmem(name.text, name.length, "DFF", 3);
    return FAIL_AT(name.line, TFHEX_ERROR_FOREIGN, "%.*s %.*s %s", SHOWN(instance->keyword), SHOWN(name),
                   flip_flop ? "is a latch with an enable or a reset, whose initial value the file lacks; in Yosys, "
                               "run \"async2sync; dffunmap\" before write_blif"
                             : "is a cell or a module whose logic is not in this file; add its .model, or in Yosys, "
                               "run \"synth -flatten\" with its source");
}

/* Finds an instance's model, and the port of each of its connections. */
static tfhex_status resolve(tfx_blif *blif, uint32_t index) {
    tfx_blif_instance *instance = &blif->instances.at[index];
    uint32_t number = 0;
    TRY(tfx_blif_find_name(blif, &number, TFX_BLIF_MODELS, instance->model_name));
    instance->model = blif->names.at[number].index;
    if (instance->model == TFX_BLIF_NONE || blif->models.at[instance->model].blackbox)
        return refuse_cell(instance);
    for (uint32_t i = instance->connections.first; i < instance->connections.end; i++) {
        tfx_blif_connection *own = &blif->connections.at[i];
        TRY(tfx_blif_find_name(blif, &own->port, instance->model, own->formal));
        tfx_blif_name *port = &blif->names.at[own->port];
        REQUIRE_AT(own->formal.line, port->input || port->output || port->clock, TFHEX_ERROR_DAMAGED,
                   "the model %.*s has no port %.*s", SHOWN(instance->model_name), SHOWN(own->formal));
        REQUIRE_AT(own->formal.line, port->connected != index + 1, TFHEX_ERROR_DAMAGED,
                   "the port %.*s is connected twice", SHOWN(own->formal));
        port->connected = index + 1;
    }
    return TFHEX_OK;
}

/* How far the depth-first search has come with one model. */
typedef struct visit {
    enum { UNSEEN, OPEN, DONE } stage;
    uint32_t parent; /* the model to go back to */
    uint32_t next;   /* the first of its instances that `size` leaves out */
    size_t size;
} visit;

/* Resolves the instances that the first model reaches, and gives each model that it reaches its size. */
static tfhex_status measure(tfx_blif *blif, visit *visits) {
    visits[0] = (visit){OPEN, TFX_BLIF_NONE, 0, blif->models.at[0].wires};
    for (uint32_t model = 0; model != TFX_BLIF_NONE;) {
        visit *own = &visits[model];
        if (own->next == blif->models.at[model].instances.end) {
            own->stage = DONE;
            model = own->parent;
            continue;
        }
        const tfx_blif_instance *instance = &blif->instances.at[own->next];
        if (instance->model == TFX_BLIF_NONE)
            TRY(resolve(blif, own->next));
        const tfx_blif_model *inner = &blif->models.at[instance->model];
        const visit *seen = &visits[instance->model];
        REQUIRE_AT(instance->keyword.line, seen->stage != OPEN, TFHEX_ERROR_DAMAGED,
                   "the model %.*s is recursive: it holds an instance of itself", SHOWN(inner->name));
        if (seen->stage == UNSEEN) {
            visits[instance->model] = (visit){OPEN, model, inner->instances.first, 0};
            model = instance->model;
            continue;
        }
        own->size += 1 + (inner->signals.end - inner->signals.first) + seen->size;
        own->next++;
        REQUIRE_AT(instance->keyword.line, own->size <= TFHEX_CIRCUIT_MAX_WIRES, TFHEX_ERROR_LIMIT,
                   "with its instances of %.*s, the circuit is over the limit of %d wires; split it",
                   SHOWN(inner->name), TFHEX_CIRCUIT_MAX_WIRES);
    }
    return TFHEX_OK;
}

/* Yosys writes modules in no set order unless it knows the top one. So a model that is left over may be that. */
static tfhex_status check_unused(tfx_blif *blif, const visit *visits) {
    const tfx_word top = blif->models.at[0].name;
    const tfx_blif_model *unused = NULL;
    for (size_t model = blif->models.count; model-- > 0;) {
        const tfx_blif_model *own = &blif->models.at[model];
        if (visits[model].stage != UNSEEN || own->blackbox)
            continue;
        unused = own;
        for (uint32_t i = own->instances.first; i < own->instances.end; i++)
            REQUIRE_AT(blif->instances.at[i].keyword.line, tfx_compare_words(blif->instances.at[i].model_name, top),
                       TFHEX_ERROR_FOREIGN,
                       "the first model is taken for the circuit, but %.*s is a part of %.*s; put the top model "
                       "first, or in Yosys, run \"synth -flatten -top NAME\"",
                       SHOWN(top), SHOWN(own->name));
    }
    if (!unused)
        return TFHEX_OK;
    return tfx_netlist_warn(blif->netlist, unused->name.line,
                            "the model %.*s is not used; the circuit is the first model in the file",
                            SHOWN(unused->name));
}

/* ---- Copying ---- */

/* A model in the flat circuit. Its signals have their numbers as they were read, plus `offset`. */
typedef struct copy {
    uint32_t model, offset;
} copy;

typedef TFX_ARRAY(copy) copies;

static tfhex_status copy_model(tfx_blif *blif, copy *made) {
    tfx_netlist *netlist = blif->netlist;
    const tfx_blif_model *model = &blif->models.at[made->model];
    const uint32_t offset = made->offset = (uint32_t)netlist->signals.count - model->signals.first;
    for (uint32_t i = model->signals.first; i < model->signals.end; i++) {
        tfx_signal signal = netlist->signals.at[i];
        for (uint32_t j = 0; j < signal.cell.count; j++)
            signal.cell.in[j] += offset;
        TRY(APPEND(netlist->signals, signal));
    }
    for (uint32_t i = model->latches.first; i < model->latches.end; i++) {
        tfx_blif_latch latch = blif->latches.at[i];
        latch.input += offset;
        latch.output += offset;
        latch.clock += latch.clock == TFX_BLIF_NONE ? 0 : offset;
        TRY(APPEND(blif->latches, latch));
    }
    return TFHEX_OK;
}

static tfhex_status connect_port(tfx_blif *blif, const tfx_blif_connection *own, copy outer, copy inner) {
    const tfx_blif_name *port = &blif->names.at[own->port];
    const uint32_t formal = port->index + inner.offset, actual = own->actual.signal + outer.offset;
    if (!port->input && !port->clock)
        return tfx_netlist_define(blif->netlist, actual, own->actual.name, copy_of(formal));
    if (port->input)
        blif->netlist->signals.at[formal].progress = TFX_UNDRIVEN; /* it stood for an undefined bit so far */
    return tfx_netlist_define(blif->netlist, formal, own->formal, copy_of(actual));
}

/* Breadth first, from the first model, which stays where it was read. */
static tfhex_status copy_instances(tfx_blif *blif, copies *queue) {
    TRY(APPEND(*queue, (copy){0, 0}));
    for (size_t next = 0; next < queue->count; next++) {
        const copy outer = queue->at[next];
        const tfx_blif_range instances = blif->models.at[outer.model].instances;
        for (uint32_t i = instances.first; i < instances.end; i++) {
            const tfx_blif_instance *instance = &blif->instances.at[i];
            copy inner = {instance->model, 0};
            TRY(copy_model(blif, &inner));
            for (uint32_t j = instance->connections.first; j < instance->connections.end; j++)
                TRY(connect_port(blif, &blif->connections.at[j], outer, inner));
            TRY(APPEND(*queue, inner));
        }
    }
    return TFHEX_OK;
}

/* The other models lie between the first and the copies. Their signals are blanked, and their latches removed. */
static void drop_originals(tfx_blif *blif) {
    const tfx_blif_model *first = blif->models.at, *last = first + blif->models.count - 1;
    for (uint32_t i = first->signals.end; i < last->signals.end; i++)
        blif->netlist->signals.at[i] = (tfx_signal){0};
    size_t kept = first->latches.end;
    for (size_t i = last->latches.end; i < blif->latches.count; i++)
        blif->latches.at[kept++] = blif->latches.at[i];
    blif->latches.count = kept;
}

static tfhex_status flatten(tfx_blif *blif, visit *visits, copies *queue) {
    TRY(measure(blif, visits));
    TRY(check_unused(blif, visits));
    TRY(copy_instances(blif, queue));
    drop_originals(blif);
    return TFHEX_OK;
}

tfhex_status tfx_blif_flatten(tfx_blif *blif) {
    visit *visits = NULL;
    copies queue = {0};
    TRY(ALLOCATE(visits, blif->models.count));
    const tfhex_status status = flatten(blif, visits, &queue);
    FREE_ALL(visits, queue.at);
    return status;
}
