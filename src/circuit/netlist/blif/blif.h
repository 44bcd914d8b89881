/*
 * The reader of BLIF, the Berkeley Logic Interchange Format. A file is a list of models. The first is the circuit, and
 * it may hold instances of the others. Its size is checked, the text is read, and the circuit is made in passes:
 *
 *     read.c        reads the statements, and runs the passes
 *     names.c       gives each name in each model a signal
 *     tables.c      turns a .names statement, of any width, into cells
 *     hierarchy.c   replaces each instance by a copy of its model
 *     ports.c       groups the first model's ports into the circuit's values
 *     latches.c     makes the latches one more input and output value, the state
 *
 * The signals, latches and instances of all models lie in three arrays, one model after another.
 */
#ifndef TFX_CIRCUIT_NETLIST_BLIF_BLIF_H
#define TFX_CIRCUIT_NETLIST_BLIF_BLIF_H

#include "circuit/netlist/netlist.h"
#include "program/pool.h"

/* The program that wrote the file, as far as that bears on the order of a port's bits. */
typedef enum tfx_blif_writer { TFX_OTHER_WRITER, TFX_YOSYS, TFX_ABC } tfx_blif_writer;

/* In the place of a signal or a model that there is not. */
enum { TFX_BLIF_NONE = INT32_MAX };

/* What a name stands for in one model, or among the names of models. */
typedef struct tfx_blif_name {
    uint32_t index;            /* of its signal or its model, or TFX_BLIF_NONE */
    uint32_t connected;        /* one more than the last instance that was found to connect this port */
    bool input, output, clock; /* the lists of ports that it is in */
} tfx_blif_name;

/* A place in the text that names a signal. */
typedef struct tfx_blif_use {
    tfx_word name;
    uint32_t signal;
} tfx_blif_use;

typedef TFX_ARRAY(tfx_blif_use) tfx_blif_uses;

/* A flip-flop. At each edge of the clock, the signal `output` takes the value that `input` had. */
typedef struct tfx_blif_latch {
    uint32_t input, output;
    uint32_t clock; /* a signal, or TFX_BLIF_NONE for the one clock that BLIF then assumes */
    uint32_t line;
    bool falling; /* the edge, if it has a clock */
    char initial; /* '0', '1', or another digit if the value is left open */
} tfx_blif_latch;

/* One formal=actual of an instance. */
typedef struct tfx_blif_connection {
    tfx_word formal;
    tfx_blif_use actual;
    uint32_t port; /* the number of the formal's tfx_blif_name, once the instance is resolved */
} tfx_blif_connection;

/* The elements of an array from `first` up to, and without, `end`. */
typedef struct tfx_blif_range {
    uint32_t first, end;
} tfx_blif_range;

typedef struct tfx_blif_instance {
    tfx_word keyword, model_name;
    uint32_t model; /* TFX_BLIF_NONE until it is resolved */
    tfx_blif_range connections;
} tfx_blif_instance;

typedef struct tfx_blif_model {
    tfx_word name; /* empty if it has none */
    tfx_blif_range signals, latches, instances;
    uint32_t wires; /* its inputs, cells and latches, without those of its instances */
    bool blackbox;  /* it has only ports */
} tfx_blif_model;

/* All that has been read. It starts zeroed but for `netlist`. The last model is the one that is being read. */
typedef struct tfx_blif {
    tfx_netlist *netlist;
    tfx_blif_writer writer;
    TFX_ARRAY(tfx_blif_model) models;
    TFX_ARRAY(tfx_blif_latch) latches;
    TFX_ARRAY(tfx_blif_instance) instances;
    TFX_ARRAY(tfx_blif_connection) connections;
    tfx_blif_uses inputs, outputs; /* of the first model */

    tfx_pool spellings;             /* numbers each pair of a scope and a name */
    TFX_ARRAY(tfx_blif_name) names; /* by those numbers */
    TFX_ARRAY(int64_t) spelling;    /* room for one such pair */

    /* Room for the table that is being read. */
    TFX_ARRAY(uint32_t) columns, factors, products;
    TFX_ARRAY(char) patterns;
} tfx_blif;

static inline tfx_cell copy_of(uint32_t signal) { return (tfx_cell){truth_variable(0), 1, {signal}}; }

static inline bool is_copy(const tfx_cell *cell) { return cell->count == 1 && cell->table == truth_variable(0); }

/* ---- names.c ---- */

/* The scope of the names of models. Any other scope is a model's index. */
enum { TFX_BLIF_MODELS = TFX_BLIF_NONE };

/* Fails at that line, with the limit's message, if `count` wires are more than a circuit may have. */
tfhex_status tfx_blif_check_size(size_t count, uint32_t line);

/* Gives the place of a name in `names`. A new one is added, and stands for nothing. */
tfhex_status tfx_blif_find_name(tfx_blif *blif, uint32_t *number, uint32_t scope, tfx_word name);

/* Adds an undriven signal that no name leads to. `name` is for messages. */
tfhex_status tfx_blif_new_signal(tfx_blif *blif, uint32_t *signal, tfx_word name);

/* Gives a name's signal in the model that is being read, and adds it if it is new. `entry` may be null. */
tfhex_status tfx_blif_find_signal(tfx_blif *blif, uint32_t *signal, tfx_blif_name **entry, tfx_word name);

/* tfx_netlist_define, counting a wire of the model that is being read. */
tfhex_status tfx_blif_define(tfx_blif *blif, uint32_t signal, tfx_word name, tfx_cell cell);

/* ---- tables.c ---- */

/* Reads what follows .names, with its rows; or if `copy`, the two names that follow .conn or .barbuf. */
tfhex_status tfx_blif_read_table(tfx_blif *blif, tfx_words *words, bool copy);

/* ---- hierarchy.c ---- */

/* Reads what follows `keyword`, which is .subckt or .gate. */
tfhex_status tfx_blif_read_instance(tfx_blif *blif, tfx_words *words, tfx_word keyword);

/* Once all is read: leaves only the signals and latches of the first model and, at any depth, of its instances. */
tfhex_status tfx_blif_flatten(tfx_blif *blif);

/* ---- ports.c ---- */

/* Adds the first model's inputs to the circuit. */
tfhex_status tfx_blif_add_inputs(tfx_blif *blif);

/* Places the first model's outputs, and adds them to the circuit. */
tfhex_status tfx_blif_add_outputs(tfx_blif *blif);

/* ---- latches.c: the last two do nothing if there is no latch ---- */

/* Reads what follows .latch. */
tfhex_status tfx_blif_read_latch(tfx_blif *blif, tfx_words *words);

/* After the inputs: finds the clock, and adds the state as the last input. */
tfhex_status tfx_blif_add_state(tfx_blif *blif);

/* After the outputs: places the latches' inputs, adds them as the last output, and sets the initial state. */
tfhex_status tfx_blif_add_next_state(tfx_blif *blif);

#endif
