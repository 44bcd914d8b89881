/* tfhex circuit. The bits of all its operands, one after another, are those of the netlist's input values. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"
#include "cli/values/text.h"

#include <stdlib.h>

typedef struct input_name {
    char text[96];
} input_name;

static input_name name_input(const tfhex_circuit *circuit, size_t index) {
    input_name name;
    const char *own = tfhex_circuit_input_name(circuit, index);
    (void)snprintf(name.text, sizeof name.text, *own ? "input %zu (%.60s)" : "input %zu%s", index + 1, own);
    return name;
}

/*
 * Moves `*index` past the input values that one file covers, which must be whole. Each of its ciphertexts covers whole
 * ones too, or lies within one.
 */
static void cover_inputs(size_t *index, const tfhex_circuit *circuit, const operand *from, size_t count) {
    size_t used = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        require_type(from[i].shape.type, from->path);
        total += from[i].shape.type.bits;
    }
    for (size_t i = 0, covered = 0; i < count; i++) {
        const size_t began = *index;
        const bool within = used > 0;
        for (used += from[i].shape.type.bits; used; ++*index) {
            const size_t width = tfhex_circuit_input_bits(circuit, *index);
            if (!width)
                fail("%s has values of %zu bits, but the netlist's inputs have only %zu left", from->path, total,
                     covered);
            const bool ends_inside = used < width, crosses = began < *index;
            if (crosses && within)
                fail("%s has a value of %u bits, which begins inside the netlist's %s of %u bits, and runs past it",
                     from->path, from[i].shape.type.bits, name_input(circuit, began).text,
                     tfhex_circuit_input_bits(circuit, began));
            if (ends_inside && (crosses || i + 1 == count))
                fail("%s has values of %zu bits, which end inside the netlist's %s of %zu bits", from->path,
                     crosses ? from[i].shape.type.bits : total, name_input(circuit, *index).text, width);
            if (ends_inside)
                break;
            used -= width;
            covered += width;
        }
    }
}

static tfhex_circuit *read_netlist(task *what, const char *path) {
    tfhex_circuit *circuit = NULL;
    what->data = read_bytes(path, TFHEX_NETLIST_MAX_BYTES, &what->data_size);
    working_on("reading the netlist");
    if (tfhex_circuit_parse(&circuit, what->data, what->data_size) != TFHEX_OK)
        fail("%s: %s", path, tfhex_last_error());
    what->result_count = tfhex_circuit_outputs(circuit);
    if (!what->result_count)
        fail("%s: the netlist has no outputs", path);
    return circuit;
}

void run_circuit(const arguments *args) {
    check_apart(args->given[OUT], args->operands[0]);
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    job work = {.task = {RUNNING_CIRCUIT, .pack = args->given[PACK]}};
    tfhex_circuit *circuit = read_netlist(&work.task, args->operands[0]);
    contents key = load_evalkey(args);
    size_t index = 0;
    for (size_t i = 1; i < args->count; i++) {
        const size_t before = work.in.count;
        load_operands(&work.in, args, args->operands[i], &key, true);
        cover_inputs(&index, circuit, work.in.items + before, work.in.count - before);
    }
    if (index < tfhex_circuit_inputs(circuit))
        fail("no file is left for the netlist's %s of %u bits; it has %zu inputs", name_input(circuit, index).text,
             tfhex_circuit_input_bits(circuit, index), tfhex_circuit_inputs(circuit));

    destination *results = allocate(work.task.result_count, sizeof *results);
    for (size_t i = 0; i < work.task.result_count; i++)
        results[i] = (destination){OUT, {TFHEX_WIRES, tfhex_circuit_output_bits(circuit, i)}};
    for (size_t i = 0; i < index; i++)
        work.scratch_rows += tfhex_circuit_input_bits(circuit, i);
    tfhex_circuit_free(circuit);
    work.results = results;
    work.instances = count_instances(&work.in);
    run_job(args, &key, &work);
    free(results);
    free(work.task.data);
}
