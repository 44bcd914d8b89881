/* One chunk of tfhex run: the operands' carries are propagated, and the program runs. */
#include "cli/compute/computations.h"
#include "cli/console/report.h"

void compile_graph(workspace *self) {
    tfhex_source *source = NULL;
    tfhex_graph *graph = NULL;
    working_on("compiling the graph");
    must(tfhex_source_from_memory(&source, self->task->data, self->task->data_size));
    must(tfhex_source_set_limit(source, UINT64_MAX)); /* --limit applied when the file was read */
    must(tfhex_graph_read(&graph, source));
    must(tfhex_graph_compile(&self->program, self->context, graph, self->task->chunk_size));
    tfhex_graph_free(graph);
    tfhex_source_free(source);
    working_on(NULL);
}

/* A program takes no carries, which tfhex add leaves. A cast to a value's own type propagates them. */
tfhex_status compute_graph(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count) {
    (void)first;
    (void)count;
    const task *what = self->task;
    for (size_t i = 0; i < what->operand_count; i++) {
        const tfhex_type type = what->shapes[i].type;
        if (has_type(type) && type.bits <= TFHEX_INTEGER_MAX_BITS)
            TRY(tfhex_integer_cast(self->stream, in[i], in[i], type));
    }
    return tfhex_program_run(self->stream, out, what->result_count, self->program, (const tfhex_batch *const *)in,
                             what->operand_count);
}
