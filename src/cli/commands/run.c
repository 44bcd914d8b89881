/*
 * tfhex run. Each ciphertext of the files is one of the graph's inputs, in order. The job sees all the elements that an
 * input has in one instance as a single value, so that no chunk ends inside them.
 */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"

#include <stdlib.h>

/* How messages name an input or an output. */
typedef struct port_name {
    char text[128];
} port_name;

static port_name name_port(const char *side, size_t index, const tfhex_value_info *port) {
    port_name name;
    (void)snprintf(name.text, sizeof name.text, *port->name ? "%s %zu (%.60s)" : "%s %zu%s", side, index + 1,
                   printable(port->name).text);
    return name;
}

/* How to get values of the type `wanted`. calc cast neither takes nor gives untyped ones. */
static const char *cure_for_type(tfhex_type given, tfhex_type wanted) {
    if (!has_type(wanted))
        return "encrypt them without --type or --bits";
    if (!has_type(given))
        return wanted.encoding == TFHEX_WIRES ? "encrypt them with --bits" : "encrypt them with --type";
    return "use calc cast";
}

/* Exits unless the operand suits that input, and makes each of its values a whole instance. */
static void match_input(operand *given, const tfhex_graph *graph, size_t index) {
    tfhex_value_info input;
    if (index >= tfhex_graph_inputs(graph))
        fail("%s: the graph has only %zu inputs, and none is left for this", given->path, tfhex_graph_inputs(graph));
    must(tfhex_graph_describe_input(&input, graph, index));
    if (!same_type(given->shape.type, input.type))
        fail("%s holds %s, but the graph's %s takes %s; give the files in the order that tfhex info shows, or %s",
             given->path, name_operand(given).text, name_port("input", index, &input).text,
             name_type(input.type, false).text, cure_for_type(given->shape.type, input.type));
    if (given->shape.count % input.length)
        fail("%s holds %zu values, but the graph's %s takes %zu for each instance", given->path, given->shape.count,
             name_port("input", index, &input).text, input.length);
    given->shape.rows *= input.length;
    given->shape.count /= input.length;
}

static void load_inputs(job *work, const arguments *args, const tfhex_graph *graph, const contents *key) {
    for (size_t i = 1; i < args->count; i++)
        load_operands(&work->in, args, args->operands[i], key, true);
    work->in.of_vectors = true;
    for (size_t i = 0; i < work->in.count; i++)
        match_input(&work->in.items[i], graph, i);
    tfhex_value_info missing;
    if (tfhex_graph_describe_input(&missing, graph, work->in.count) == TFHEX_OK)
        fail("no file is left for the graph's %s; it has %zu inputs", name_port("input", work->in.count, &missing).text,
             tfhex_graph_inputs(graph));
    work->instances = count_instances(&work->in);
}

/* Outputs can share a file only if its readers can pair their values up, as they do a circuit's. */
static destination *place_outputs(const arguments *args, const tfhex_graph *graph) {
    const size_t count = tfhex_graph_outputs(graph);
    if (count == 0)
        fail("%s: the graph has no outputs", args->operands[0]);
    if (args->out_count != count && args->out_count != 1)
        misuse("the graph has %zu outputs, but --out is given %zu times", count, args->out_count);
    destination *results = allocate(count, sizeof *results);
    for (size_t i = 0; i < count; i++) {
        tfhex_value_info port;
        must(tfhex_graph_describe_output(&port, graph, i));
        if (args->out_count != count && (port.length != 1 || !has_type(port.type)))
            misuse("the graph's %s needs a file of its own; give --out FILE for each of its %zu outputs, in order",
                   name_port("output", i, &port).text, count);
        results[i] = (destination){OUT, port.type, i % args->out_count, port.length};
    }
    return results;
}

void run_graph(const arguments *args) {
    for (size_t i = 0; i < args->out_count; i++)
        check_apart(args->outs[i], args->operands[0]);
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents file = load(args, args->operands[0], TFHEX_OBJECT_GRAPH);
    destination *results = place_outputs(args, file.graph);
    contents key = load_evalkey(args);

    tfhex_sink *bytes = NULL;
    must(tfhex_sink_to_memory(&bytes));
    must(tfhex_graph_write(bytes, file.graph));
    job work = {.task = {RUNNING_GRAPH, .pack = args->given[PACK], .result_count = tfhex_graph_outputs(file.graph),
                         .data = (void *)tfhex_sink_bytes(bytes), .data_size = tfhex_sink_size(bytes)},
                .results = results};
    load_inputs(&work, args, file.graph, &key);
    contents_free(&file);
    run_job(args, &key, &work);
    tfhex_sink_free(bytes);
    free(results);
}
