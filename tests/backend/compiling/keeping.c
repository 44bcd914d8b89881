/* What a context and a stream keep from call to call, and that no result depends on it. */
#include "compiling.h"

#include "runtime/stream.h"

static const tfhex_type u16 = {TFHEX_UNSIGNED, 16};

static uint64_t schedules_made(void) { return us.context->schedules_made; }

static size_t programs_kept(void) {
    size_t count = 0;
    for (const tfx_cached *entry = us.context->programs.entries; entry; entry = entry->next)
        count++;
    return count;
}

void eager_calls_keep_their_programs(void **state) {
    use_gpu_costs("");
    const vector a = present(clear_random(u16, 2), LOOKED_UP), b = present(clear_random(u16, 2), LOOKED_UP);
    const vector carrying = present(b.values, CARRYING);
    vector out = blank();
    check_apply(&out, TFHEX_DIVIDE, a, b);
    const uint64_t made = schedules_made(), before = tfhex_context_bootstraps(us.context);
    oracle_count(&us);
    check_apply(&out, TFHEX_DIVIDE, b, a);
    assert_int_equal(schedules_made(), made);
    assert_int_equal(tfhex_context_bootstraps(us.context) - before, oracle_count(&us).bootstraps);
    check_apply(&out, TFHEX_DIVIDE, a, carrying);
    assert_true(schedules_made() > made);

    for (int64_t clear_b = 0; clear_b <= TFX_CACHE_ENTRIES; clear_b++) /* each is folded into a program of its own */
        check_plain(&out, TFHEX_ADD, a, CLEAR(u16, clear_b));
    assert_int_equal(programs_kept(), TFX_CACHE_ENTRIES);
}

static size_t uploads;
static tfx_copy *real_upload;

static tfhex_status count_upload(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    uploads++;
    return real_upload(queue, to, from, bytes);
}

/* Multiplies by `built`, and gives the number of uploads that the run took. */
static size_t multiply_into(vector *out, vector a, vector b) {
    uploads = 0;
    OK(tfhex_program_run(us.stream, &out->batch, 1, built, (const tfhex_batch *[]){a.batch, b.batch}, 2));
    const size_t counted = uploads;
    out->values = clear_apply(TFHEX_MULTIPLY, a.values, b.values);
    check_vector(*out, "the product");
    return counted;
}

void a_repeated_run_uploads_nothing(void **state) {
    use_gpu_costs("");
    tfx_backend *backend = (tfx_backend *)us.context->device->backend;
    real_upload = backend->upload;
    backend->upload = count_upload;
    const tfhex_value left = new_input(u16, 1);
    new_output(new_operation(TFHEX_MULTIPLY, left, new_input(u16, 1)));
    build_for(1);
    vector a = fresh(clear_random(u16, 3)), b = fresh(clear_random(u16, 3)), out = fresh(clear_random(u16, 3));
    assert_int_equal(multiply_into(&out, a, b), 2); /* the tables, and all descriptions */
    assert_int_equal(multiply_into(&out, a, b), 0);
    assert_int_equal(multiply_into(&out, out, b), 1);
    assert_int_equal(multiply_into(&out, out, b), 0);

    /* One value for all, at the address where there was one for each. */
    b.values = CLEAR(u16, 77);
    OK(tfhex_batch_assign(us.stream, b.batch, download(fresh(b.values).batch)));
    assert_int_equal(multiply_into(&out, out, b), 1);

    /* A wide run moves the workspace. Its descriptions are too many to keep. */
    vector wide = fresh(clear_random(u16, 1000));
    assert_true(multiply_into(&wide, wide, b) > tfhex_program_depth(built));
    multiply_into(&out, out, b);
    assert_int_equal(multiply_into(&out, out, b), 0);
}

/* More programs than the shelf has entries, twice over, on two streams. */
void programs_take_turns_on_a_stream(void **state) {
    use_gpu_costs("");
    tfhex_stream *streams[] = {us.stream, NULL};
    OK(tfhex_stream_new(&streams[1], us.context));
    const vector a = fresh(clear_random(u16, 2));
    vector out = blank();
    for (size_t i = 0; i < (size_t)8 * TFX_SHELF_ENTRIES; i++) {
        us.stream = streams[random_below(4) == 0];
        check_plain(&out, TFHEX_MULTIPLY, a, CLEAR(u16, (int64_t)random_width(TFX_SHELF_ENTRIES + 30)));
    }
    us.stream = streams[0];
    tfhex_stream_free(streams[1]);
}

/* The most memory that a sum of that many values takes on a new stream, with a cap that leaves `room` unless it is 0.
 */
static size_t sum_within(size_t count, size_t room) {
    use_gpu_costs("");
    const vector in = fresh(clear_random(u16, count));
    vector out = blank();
    const size_t before = tfhex_context_memory(us.context);
    us.context->device->cap = room ? before + room : 0;
    check_sum(&out, in);
    return tfhex_context_peak_memory(us.context) - before;
}

void a_sum_goes_in_chunks(void **state) {
    enum { CHUNK = 1 << 12 }; /* values */
    const size_t whole = sum_within(CHUNK, 0);
    assert_true(sum_within(5 * CHUNK + 1, 0) < 2 * whole);
    for (size_t room = whole / 2; room > whole / 100; room /= 3)
        assert_true(sum_within(CHUNK + 7, room) <= room);
}

/* One instance is all there is, so only narrower levels can make it fit. They take no more bootstraps. */
void a_wide_instance_narrows_to_the_cap(void **state) {
    const tfhex_type wide = UNSIGNED(256);
    oracle_counts costs[2];
    size_t room = 0;
    for (size_t capped = 0; capped < 2; capped++) {
        use_gpu_costs("carries=tree");
        const tfhex_value left = new_input(wide, 1);
        new_output(new_operation(TFHEX_MULTIPLY, left, new_input(wide, 1)));
        us.context->device->cap = capped ? tfhex_context_memory(us.context) + room : 0;
        costs[capped] = build_for(1);
        room = tfhex_program_memory(built, 1) / 4;
        const clear in[] = {clear_random(wide, 1), clear_random(wide, 1)};
        check_run((clear[]){clear_apply(TFHEX_MULTIPLY, in[0], in[1])}, in, 1);
    }
    assert_true(costs[1].levels > costs[0].levels && costs[1].bootstraps == costs[0].bootstraps);
}
