/* Graphs on a list: their tables lie in scratch space, and their results are scattered. */
#include "devices.h"

#include "program/schedule.h"

static const tfhex_type byte = {TFHEX_UNSIGNED, 8};

static tfhex_batch *encrypt_bytes(const uint64_t *values, size_t count) {
    tfhex_ciphertext *rows = NULL;
    OK(tfhex_integer_encrypt(&rows, us.secret, byte, values, count));
    return upload(keep_ciphertext(rows));
}

const uint64_t *calculate(size_t *words, size_t instances) {
    fix_randomness();
    seed_test_data(instances);
    const uint64_t *a = random_values(instances, 256), *b = random_values(instances, 256);
    uint64_t *got = scratch(instances, sizeof *got);
    tfhex_batch *x = encrypt_bytes(a, instances), *y = encrypt_bytes(b, instances);
    OK(tfhex_integer_apply(us.stream, y, TFHEX_ADD, x, y));
    OK(tfhex_integer_apply(us.stream, x, TFHEX_MULTIPLY, x, y));
    OK(tfhex_integer_decrypt(got, instances, us.secret, download(x)));
    for (size_t i = 0; i < instances; i++)
        assert_int_equal(got[i], a[i] * (a[i] + b[i]) % 256);
    *words = tfhex_batch_rows(x) * tfhex_batch_row_words(x);
    return words_of(x);
}

/* At some of these numbers of instances, a wider machine would rather take another way with the carries. */
void integers_give_a_single_devices_results(void **state) {
    for (size_t instances = 1; instances <= (engine->gpu ? 256 : 16); instances *= 4) {
        size_t words = 0;
        open_on(repeated(1), "");
        const uint64_t *single = calculate(&words, instances);
        open_on(repeated(3), "");
        const uint64_t *split = calculate(&words, instances);
        assert_true(!engine->exact || memcmp(single, split, words * sizeof *single) == 0);
        end_test(NULL);
    }
    assert_non_null(us.stream->split);
}

static atomic_size_t releases;
static _Thread_local bool rotating; /* the backend's own scratch space is its own affair */

static tfhex_status marked_rotation(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    rotating = true;
    const tfhex_status status = real(queue->device)->blind_rotate(queue, rotations, in, rows);
    rotating = false;
    return status;
}

static void counted_release(tfx_device *device, void *memory) {
    releases += !rotating;
    real(device)->release(device, memory);
}

/* Its levels widen, so buffers that were taken level by level would have to grow, and a GPU would wait. */
void a_graph_takes_its_memory_first(void **state) {
    enum { INSTANCES = 5, LEVELS = 4 };
    open_on(repeated(3), "");
    tfx_graph *graph = NULL;
    tfx_schedule *schedule = NULL;
    OK(tfx_graph_new(&graph, us.params));
    tfx_value values[1 << LEVELS] = {[1] = tfx_graph_input(graph, 0, 0, 0, 7, 1)};
    for (size_t i = 2; i < COUNT(values); i++) {
        const tfx_value sum = GRAPH_SUM(graph, 0, {1, values[1]}, {1, values[i / 2]});
        values[i] = GRAPH_LOOKUP(graph, x, sum, (x * x / (int64_t)i + x) % 8);
        tfx_graph_output(graph, 0, values[i]);
    }
    OK(tfx_schedule_new(&schedule, graph, us.context, INSTANCES));
    const tfhex_batch *in = encrypt(TFHEX_LWE, random_values(INSTANCES, 8), INSTANCES, 7);
    tfhex_stream_free(us.stream);
    OK(tfhex_stream_new(&us.stream, us.context));
    const tfx_output out = {empty(), {0}};
    const size_t before = tfhex_context_memory(us.context), said = tfx_schedule_bytes(schedule, us.context, INSTANCES);
    for (size_t i = 0; i < 3; i++) {
        backend_of(i)->blind_rotate = marked_rotation;
        backend_of(i)->release = counted_release;
    }
    releases = 0;
    OK(tfx_schedule_run(us.stream, &out, 1, schedule, NULL, &(tfx_input){in, 1, .name = "in"}, 1));
    assert_non_null(us.stream->split);
    assert_int_equal(releases, 0);
    assert_in_range(tfhex_context_memory(us.context) - before, said * 9 / 10, said);
    tfx_schedule_free(schedule);
    tfx_graph_free(graph);
}
