/* Stores, compiles and runs a sample, and compares its outputs with their twins. */
#include "graphs.h"

#include <stdio.h>

void save_and_load(sample *s) {
    tfhex_sink *sink = NULL;
    tfhex_source *source = NULL;
    OK(tfhex_sink_to_memory(&sink));
    OK(tfhex_graph_write(sink, s->graph));
    OK(tfhex_source_from_memory(&source, tfhex_sink_bytes(sink), tfhex_sink_size(sink)));
    OK(tfhex_graph_read(&s->graph, source));
    keep_graph(s->graph);
    tfhex_source_free(source);
    tfhex_sink_free(sink);
}

/* Encryption takes no negative value, so the rows are shifted afterwards. */
static tfhex_batch *present_rows(const twin *x) {
    const size_t count = x->values.count;
    uint64_t *values = scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = x->values.words[i] - (uint64_t)x->min;
    tfhex_batch *rows = encrypt(TFHEX_LWE, values, count, (uint64_t)(x->max - x->min));
    OK(tfhex_add_plain(us.stream, rows, rows, &x->min, 1));
    return rows;
}

trial trial_new(const sample *s, size_t expected) {
    static const form forms[] = {FRESH, TRIVIAL, LOOKED_UP, NARROW};
    trial t = {s, NULL, (tfhex_batch **)scratch(s->input_count, sizeof(void *)),
               (tfhex_batch **)scratch(s->output_count, sizeof(void *))};
    OK(tfhex_graph_compile(&t.program, us.context, s->graph, expected));
    keep_program(t.program);
    for (size_t i = 0; i < s->input_count; i++) {
        const twin *x = s->inputs[i];
        const clear values = x->shared ? slice(x->values, 0, x->length) : x->values;
        t.inputs[i] = is_rows(x->type) ? present_rows(x) : present(values, forms[random_below(COUNT(forms))]).batch;
    }
    for (size_t i = 0; i < s->output_count; i++)
        t.outputs[i] = empty();
    return t;
}

tfhex_status trial_run(trial t) {
    return tfhex_program_run(us.stream, t.outputs, t.sample->output_count, t.program,
                             (const tfhex_batch *const *)t.inputs, t.sample->input_count);
}

void trial_check(trial t) {
    for (size_t i = 0; i < t.sample->output_count; i++) {
        const twin *x = t.sample->outputs[i];
        char what[32];
        (void)snprintf(what, sizeof what, "node %u", (unsigned)x->value);
        if (is_rows(x->type)) {
            assert_true(is_rows(tfhex_batch_type(t.outputs[i])));
            HOLDS(t.outputs[i], x->values.words, x->values.count);
        } else {
            check_vector((vector){x->values, t.outputs[i]}, what);
        }
    }
}

void check_sample(const sample *s, size_t expected) {
    const trial t = trial_new(s, expected);
    OK(trial_run(t));
    trial_check(t);
}
