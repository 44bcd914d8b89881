/*
 * A graph in our format (docs/format.md): its nodes as records of one size, then their arrays end to end, the outputs,
 * and the names.
 *
 * The reader trusts nothing. It records each node again, through the checks that a caller's would meet. The records say
 * how large all else is, so a graph that is over a limit is refused before its arrays are read.
 */
#include "circuit/encoding.h"
#include "format/native/parts.h"
#include "graph/record.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct stored_node {
    uint32_t kind, code, encoding, bits, length, operand_count, word_count;
} stored_node;

/* The parts of a file. `names` has a string for each input and then for each output, and each ends in a zero byte. */
typedef struct stored_graph {
    TFX_ARRAY(stored_node) nodes;
    TFX_ARRAY(tfhex_value) operands, outputs;
    TFX_ARRAY(uint64_t) words;
    TFX_ARRAY(char) names;
} stored_graph;

#define BYTES_OF(array) ((array).count * sizeof *(array).at)

/* It needs only the counts. */
static tfhex_status check_size(const stored_graph *stored) {
    const size_t bytes = BYTES_OF(stored->nodes) + BYTES_OF(stored->operands) + BYTES_OF(stored->words) +
                         BYTES_OF(stored->outputs) + BYTES_OF(stored->names);
    REQUIRE(bytes <= TFHEX_GRAPH_MAX_BYTES, TFHEX_ERROR_LIMIT,
            "the graph is over the limit of %d MiB in a file; split it", TFHEX_GRAPH_MAX_BYTES >> 20);
    return TFHEX_OK;
}

static void stored_free(const stored_graph *stored) {
    FREE_ALL(stored->nodes.at, stored->operands.at, stored->words.at, stored->outputs.at, stored->names.at);
}

/* ---- Writing ---- */

/* Adds `number` items to an array. One that has no memory yet only counts them. */
#define EXTEND(array, items, number)                                                                                   \
    do {                                                                                                               \
        if ((array).at && (number))                                                                                    \
            memcpy((array).at + (array).count, items, (number) * sizeof *(array).at);                                  \
        (array).count += (number);                                                                                     \
    } while (0)

static void flatten(stored_graph *stored, const tfhex_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i += graph->nodes.at[i].results) {
        const tfx_typed_node *node = &graph->nodes.at[i];
        const stored_node record = {node->kind,
                                    node->code,
                                    node->type.encoding,
                                    node->type.bits,
                                    (uint32_t)node->length,
                                    (uint32_t)node->operand_count,
                                    (uint32_t)node->word_count};
        EXTEND(stored->nodes, &record, 1);
        EXTEND(stored->operands, node->operands, node->operand_count);
        EXTEND(stored->words, node->words, node->word_count);
        if (node->kind == TFX_NODE_INPUT)
            EXTEND(stored->names, node->name, strlen(node->name) + 1);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        EXTEND(stored->outputs, &graph->outputs.at[i].value, 1);
        EXTEND(stored->names, graph->outputs.at[i].name, strlen(graph->outputs.at[i].name) + 1);
    }
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const stored_graph *stored = object;
    TRY(tfx_part_write(writer, "nodes", stored->nodes.at, BYTES_OF(stored->nodes)));
    TRY(tfx_part_write(writer, "operands", stored->operands.at, BYTES_OF(stored->operands)));
    TRY(tfx_part_write(writer, "data", stored->words.at, BYTES_OF(stored->words)));
    TRY(tfx_part_write(writer, "outputs", stored->outputs.at, BYTES_OF(stored->outputs)));
    return tfx_part_write(writer, "names", stored->names.at, BYTES_OF(stored->names));
}

static tfhex_status write_graph(tfhex_sink *sink, stored_graph *stored, const tfhex_graph *graph) {
    stored_graph counted = {0};
    flatten(&counted, graph);
    TRY(check_size(&counted));
    TRY(ALLOCATE(stored->nodes.at, counted.nodes.count));
    TRY(ALLOCATE(stored->operands.at, counted.operands.count));
    TRY(ALLOCATE(stored->words.at, counted.words.count));
    TRY(ALLOCATE(stored->outputs.at, counted.outputs.count));
    TRY(ALLOCATE(stored->names.at, counted.names.count));
    flatten(stored, graph);
    return tfx_object_write(sink, TFHEX_OBJECT_GRAPH, NULL, write_parts, stored);
}

tfhex_status tfhex_graph_write(tfhex_sink *sink, const tfhex_graph *graph) {
    REQUIRE_GIVEN(sink);
    REQUIRE_GIVEN(graph);
    stored_graph stored = {0};
    const tfhex_status status = write_graph(sink, &stored, graph);
    stored_free(&stored);
    return status;
}

/* ---- Reading ---- */

/*
 * The memory that an item takes, in the reader and in the graph together. Lists that grow may be half empty. A node and
 * an output also pay for the upkeep of their arrays and names. A circuit is claimed apart, by its wires.
 */
enum { NODE_MEMORY = 512, OUTPUT_MEMORY = 160, OPERAND_MEMORY = 8, WORD_MEMORY = 16, NAME_MEMORY = 4 };

/* The number of items in the next part, if it has that tag. Reading it refuses a size that is not whole items. */
static tfhex_status count_items(size_t *count, const tfx_reader *reader, const char *tag, size_t size, size_t most) {
    *count = tfx_part_is(reader, tag) ? reader->next.size / size : 0;
    REQUIRE(*count <= most, TFHEX_ERROR_LIMIT, "the graph is over the limit of %zu %s%s; split it", most,
            size == 1 ? "bytes of " : "", tag);
    return TFHEX_OK;
}

/* Reads the part of one of the arrays of `stored`, whose count is set. */
#define READ_ARRAY(array, tag, memory)                                                                                 \
    do {                                                                                                               \
        TRY(check_size(stored));                                                                                       \
        TRY(tfx_part_claim(reader, tag, BYTES_OF(array), (array).count * (memory)));                                   \
        TRY(ALLOCATE((array).at, (array).count));                                                                      \
        TRY(tfx_part_read(reader, tag, (array).at, BYTES_OF(array)));                                                  \
    } while (0)

/* The codes that this release knows for a kind of node. One that takes none has the code 0. */
static uint32_t codes_of(uint32_t kind) {
    switch (kind) {
    case TFX_NODE_APPLY:
    case TFX_NODE_OVERFLOWING:
        return TFHEX_UNBOUNDED_SHIFT_RIGHT + 1;
    case TFX_NODE_REDUCE:
        return TFHEX_REDUCE_COUNT + 1;
    case TFX_NODE_GATE:
        return TFHEX_GATE_MUX + 1;
    default:
        return kind < TFX_STORED_KINDS;
    }
}

static tfhex_status read_nodes(tfx_reader *reader, stored_graph *stored) {
    TRY(count_items(&stored->nodes.count, reader, "nodes", sizeof(stored_node), TFHEX_GRAPH_MAX_VALUES));
    READ_ARRAY(stored->nodes, "nodes", NODE_MEMORY);
    size_t elements = 0;
    for (const stored_node *node = stored->nodes.at; node < stored->nodes.at + stored->nodes.count; node++) {
        REQUIRE(node->code < codes_of(node->kind), TFHEX_ERROR_VERSION,
                "the graph has an operation that is newer than tfhex %s; upgrade tfhex", tfhex_version());
        stored->operands.count += node->operand_count;
        stored->words.count += node->word_count;
        elements += node->length;
    }
    REQUIRE(elements <= TFHEX_GRAPH_MAX_ELEMENTS, TFHEX_ERROR_LIMIT,
            "the graph is over the limit of %d elements; split it", TFHEX_GRAPH_MAX_ELEMENTS);
    return TFHEX_OK;
}

static tfhex_status read_arrays(tfx_reader *reader, stored_graph *stored) {
    READ_ARRAY(stored->operands, "operands", OPERAND_MEMORY);
    READ_ARRAY(stored->words, "data", WORD_MEMORY);
    TRY(count_items(&stored->outputs.count, reader, "outputs", sizeof(tfhex_value), TFHEX_GRAPH_MAX_VALUES));
    READ_ARRAY(stored->outputs, "outputs", OUTPUT_MEMORY);
    TRY(count_items(&stored->names.count, reader, "names", 1, TFHEX_GRAPH_MAX_BYTES));
    READ_ARRAY(stored->names, "names", NAME_MEMORY);
    return TFHEX_OK;
}

/* Gives the name that begins `*used` bytes into the names, and moves `*used` past it. */
static tfhex_status next_name(const char **name, size_t *used, const stored_graph *stored) {
    *name = stored->names.at + *used;
    REQUIRE(memchr(*name, 0, stored->names.count - *used), TFHEX_ERROR_ARGUMENT, "a name is missing");
    *used += strlen(*name) + 1;
    return TFHEX_OK;
}

/* A few words can declare an input of many wires, so a circuit's memory does not follow from its size in the file. */
static tfhex_status claim_circuits(tfhex_source *source, const stored_graph *stored) {
    const uint64_t *words = stored->words.at;
    size_t memory = 0;
    for (const stored_node *node = stored->nodes.at; node < stored->nodes.at + stored->nodes.count; node++) {
        if (node->kind == TFX_NODE_CIRCUIT) {
            const tfx_circuit_size size = tfx_circuit_measure(words, node->word_count);
            memory += 2 * (size.wires * sizeof(tfx_cell) + size.pins * sizeof(tfhex_wire));
            memory += (size.ports + 4) * NODE_MEMORY; /* its results, and the least room of its lists */
        }
        words += node->word_count;
    }
    return tfx_source_claim(source, 0, memory);
}

static tfhex_status record_all(tfhex_graph *graph, const stored_graph *stored) {
    size_t operands = 0, words = 0, names = 0;
    for (const stored_node *next = stored->nodes.at; next < stored->nodes.at + stored->nodes.count; next++) {
        tfx_typed_node node = {.kind = (tfx_node_kind)next->kind,
                               .code = next->code,
                               .type = {(tfhex_encoding)next->encoding, next->bits},
                               .length = next->length,
                               .operands = stored->operands.at + operands,
                               .operand_count = next->operand_count,
                               .words = stored->words.at + words,
                               .word_count = next->word_count};
        operands += node.operand_count;
        words += node.word_count;
        if (node.kind == TFX_NODE_INPUT)
            TRY(next_name(&node.name, &names, stored));
        tfhex_value value = 0;
        TRY(tfx_record_add(graph, &value, node));
        const tfx_typed_node *made = node_of(graph, value);
        REQUIRE(made->type.encoding == node.type.encoding && made->type.bits == node.type.bits &&
                    made->length == node.length,
                TFHEX_ERROR_ARGUMENT, "node %" PRIu32 " has another type or length than its operands give", value);
    }
    for (size_t i = 0; i < stored->outputs.count; i++) {
        const char *name = NULL;
        TRY(next_name(&name, &names, stored));
        TRY(tfhex_graph_output(graph, stored->outputs.at[i], name));
    }
    REQUIRE(names == stored->names.count, TFHEX_ERROR_ARGUMENT, "it has more names than inputs and outputs");
    return TFHEX_OK;
}

static tfhex_status read_parts(tfx_reader *reader, void *graph) {
    stored_graph stored = {0};
    tfhex_status status = read_nodes(reader, &stored);
    if (status == TFHEX_OK)
        status = read_arrays(reader, &stored);
    if (status == TFHEX_OK)
        status = claim_circuits(reader->source, &stored);
    if (status == TFHEX_OK)
        status = record_all(graph, &stored);
    stored_free(&stored);
    if (status == TFHEX_ERROR_ARGUMENT || status == TFHEX_ERROR_RANGE)
        return MALFORMED("%s", tfhex_last_error());
    return status;
}

tfhex_status tfhex_graph_read(tfhex_graph **graph, tfhex_source *source) {
    CLEAR_OUTPUT(graph);
    tfhex_graph *made = NULL;
    TRY(tfhex_graph_new(&made));
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_GRAPH, read_parts, made);
    if (status == TFHEX_OK)
        *graph = made;
    else
        tfhex_graph_free(made);
    return status;
}
