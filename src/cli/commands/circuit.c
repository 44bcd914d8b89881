/*
 * tfhex circuit. The bits of all its operands, one after another, are those of the netlist's input values. The state of
 * a netlist with latches is no operand and no result, and its clock is no operand either.
 */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"
#include "cli/values/number.h"
#include "cli/values/text.h"

#include <stdlib.h>
#include <string.h>

/* The input values that the operands must cover, numbered from 0. */
typedef struct ports {
    const tfhex_circuit *circuit;
    size_t count;
    size_t skipped; /* the circuit's index of the clock, or SIZE_MAX if it has none */
} ports;

/* It is 0 past the last. */
static uint32_t input_bits(const ports *inputs, size_t index) {
    return index < inputs->count ? tfhex_circuit_input_bits(inputs->circuit, index + (index >= inputs->skipped)) : 0;
}

typedef struct input_name {
    char text[96];
} input_name;

static input_name name_input(const ports *inputs, size_t index) {
    input_name name;
    const char *own = tfhex_circuit_input_name(inputs->circuit, index + (index >= inputs->skipped));
    (void)snprintf(name.text, sizeof name.text, *own ? "input %zu (%.60s)" : "input %zu%s", index + 1, own);
    return name;
}

/*
 * Moves `*index` past the input values that one file covers, which must be whole. Each of its ciphertexts covers whole
 * ones too, or lies within one.
 */
static void cover_inputs(size_t *index, const ports *inputs, const operand *from, size_t count) {
    size_t used = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        require_type(from[i].shape.type, from->path);
        total += from[i].shape.type.bits;
    }
    for (size_t i = 0, covered = 0; i < count; i++) {
        const size_t began = *index;
        const bool within = used > 0;
        for (used += from[i].shape.type.bits; used; ++*index) {
            const size_t width = input_bits(inputs, *index);
            if (!width)
                fail("%s has values of %zu bits, but the netlist's inputs have only %zu left%s", from->path, total,
                     covered, inputs->skipped == SIZE_MAX ? "" : "; its clock takes no file");
            const bool ends_inside = used < width, crosses = began < *index;
            if (crosses && within)
                fail("%s has a value of %u bits, which begins inside the netlist's %s of %u bits, and runs past it",
                     from->path, from[i].shape.type.bits, name_input(inputs, began).text, input_bits(inputs, began));
            if (ends_inside && (crosses || i + 1 == count))
                fail("%s has values of %zu bits, which end inside the netlist's %s of %zu bits", from->path,
                     crosses ? from[i].shape.type.bits : total, name_input(inputs, *index).text, width);
            if (ends_inside)
                break;
            used -= width;
            covered += width;
        }
    }
}

static ports ports_to_cover(const tfhex_circuit *circuit) {
    const size_t clock = tfhex_circuit_clock(circuit);
    const bool has_state = tfhex_circuit_initial_state(circuit);
    return (ports){circuit, tfhex_circuit_inputs(circuit) - has_state - (clock != SIZE_MAX), clock};
}

/* Loads the files that follow the netlist, and exits unless they cover its inputs. */
static void load_inputs(job *work, const arguments *args, const tfhex_circuit *circuit, const contents *key) {
    const ports inputs = ports_to_cover(circuit);
    size_t index = 0;
    for (size_t i = 1; i < args->count; i++) {
        const size_t first = work->in.count;
        load_operands(&work->in, args, args->operands[i], key, true);
        cover_inputs(&index, &inputs, work->in.items + first, work->in.count - first);
    }
    if (index < inputs.count)
        fail("no file is left for the netlist's %s of %u bits; it has %zu inputs", name_input(&inputs, index).text,
             input_bits(&inputs, index), inputs.count);
}

/* Warnings bear on the results, so --quiet does not silence them. */
static tfhex_circuit *read_netlist(task *what, const char *path) {
    tfhex_circuit *circuit = NULL;
    what->data = read_bytes(path, TFHEX_NETLIST_MAX_BYTES, &what->data_size);
    working_on("reading the netlist");
    if (tfhex_circuit_parse(&circuit, what->data, what->data_size) != TFHEX_OK)
        fail("%s: %s", path, tfhex_last_error());
    const bool has_state = tfhex_circuit_initial_state(circuit);
    if (has_state && !what->cycles)
        fail("%s: the netlist has latches; say how many clock cycles to run, with --cycles N", path);
    for (size_t i = 0; *tfhex_circuit_warning(circuit, i); i++)
        note("warning: %s: %s", path, tfhex_circuit_warning(circuit, i));
    what->result_count = tfhex_circuit_outputs(circuit) - has_state;
    return circuit;
}

void run_circuit(const arguments *args) {
    job work = {.task = {RUNNING_CIRCUIT, .pack = args->given[PACK]}};
    const char *cycles = args->given[CYCLES];
    if (cycles && (read_number(&work.task.cycles, cycles, strlen(cycles)) || !work.task.cycles))
        misuse("--cycles takes a whole number of 1 or more, not \"%s\"", cycles);
    check_apart(args->given[OUT], args->operands[0]);
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    tfhex_circuit *circuit = read_netlist(&work.task, args->operands[0]);
    contents key = load_evalkey(args);
    load_inputs(&work, args, circuit, &key);

    destination *results = allocate(work.task.result_count, sizeof *results);
    for (size_t i = 0; i < work.task.result_count; i++)
        results[i] = (destination){OUT, .type = {TFHEX_WIRES, tfhex_circuit_output_bits(circuit, i)}};
    for (size_t i = 0; i < tfhex_circuit_inputs(circuit); i++)
        work.scratch_rows += tfhex_circuit_input_bits(circuit, i);
    work.scratch_rows += tfhex_circuit_output_bits(circuit, work.task.result_count); /* the next state, if any */
    tfhex_circuit_free(circuit);
    work.results = results;
    work.instances = count_instances(&work.in);
    run_job(args, &key, &work);
    free(results);
    free(work.task.data);
}
