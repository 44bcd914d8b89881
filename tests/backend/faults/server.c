/* Scripts for a context and its streams. Each takes a new stream, which has no scratch space yet. */
#include "faults.h"

#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "runtime/call.h"

enum { ROWS = 16 };

static tfhex_stream *stream;
static tfhex_batch *x, *y;
static tfhex_ciphertext *inputs[2];

static tfhex_status event_new(tfx_device *device, void **event) {
    *event = tfx_allocate(1, 1);
    return *event ? TFHEX_OK : TFHEX_ERROR_MEMORY;
}

static void event_free(tfx_device *device, void *event) { free(event); }

static bool event_passed(tfx_device *device, void *event) { return true; }

static tfhex_status event_used(tfx_queue *queue, void *event) { return TFHEX_OK; }

/* With events, the CPU takes the runtime's branches for a GPU, and makes their allocations. */
static void give_events(tfx_device *device) {
    static tfx_backend with_events;
    if (device->backend->event_new)
        return;
    with_events = *device->backend;
    with_events.event_new = event_new;
    with_events.event_free = event_free;
    with_events.event_passed = event_passed;
    with_events.event_record = with_events.event_wait = event_used;
    device->backend = &with_events;
}

static void begin(void) {
    give_events(us.context->device);
    MAKES(stream, tfhex_stream_new(&stream, us.context));
    MAKES(x, tfhex_batch_upload(stream, &x, inputs[0]));
    MAKES(y, tfhex_batch_new(stream, &y, TFHEX_LWE, 1));
}

/* x must hold `successors`, or for a GLWE row begin with them. */
static void finish(void) {
    static uint64_t values[2048];
    tfhex_ciphertext *result = NULL;
    MAKES(result, tfhex_batch_download(stream, &result, x));
    if (tfhex_batch_kind(x) == TFHEX_GLWE) {
        STEP(tfhex_glwe_decrypt(values, us.size, us.secret, result));
    } else {
        STEP(tfhex_lwe_decrypt(values, ROWS, us.secret, result));
    }
    assert_memory_equal(values, successors, sizeof successors);
    tfhex_ciphertext_free(result);
    tfhex_batch_free(x);
    tfhex_batch_free(y);
    tfhex_stream_free(stream);
}

static void (*inner_script)(void);

/* What the context keeps for later calls is no leak, and would spare the next run its allocations. */
static void run_and_forget(void) {
    inner_script();
    tfx_cache_clear(&us.context->programs);
}

void run_on_context(const char *name, void (*script)(void)) {
    const size_t before = tfhex_context_memory(us.context);
    inner_script = script;
    fail_each_allocation(name, run_and_forget);
    assert_int_equal(tfhex_context_memory(us.context), before);
}

static tfhex_ciphertext *encrypted(tfhex_kind kind, const uint64_t *values, size_t count) {
    tfhex_ciphertext *rows = NULL;
    OK(tfhex_encrypt(&rows, us.secret, kind, us.space, values, count, 15));
    return keep_ciphertext(rows);
}

static void open_context(void) {
    tfhex_context *context = NULL;
    MAKES(context, tfhex_context_new_with(&context, us.key, engine->device, engine->options));
    assert_int_equal(tfhex_context_memory(context), tfhex_context_memory(us.context));
    tfhex_context_free(context);
}

void contexts_survive_each_failure(void **state) { fail_each_allocation("a context", open_context); }

/* Lookups are in place and add 1, so one that failed yet took effect would show. */
static void look_up(void) {
    tfhex_table *next = NULL, *pair = NULL;
    begin();
    MAKES(next, tfhex_table_new(&next, us.context, successors, 16));
    MAKES(pair, tfhex_table_new_pair(&pair, us.context, successors, 16, 1));
    WRITES(x, tfhex_lookup(stream, x, x, next));
    WRITES(y, tfhex_trivial(stream, y, TFHEX_LWE, (uint64_t[ROWS]){0}, ROWS));
    WRITES(x, tfhex_lookup_pair(stream, x, x, y, pair));
    WRITES(x, tfhex_keyswitch(stream, x, x));
    WRITES(x, tfhex_modulus_switch(stream, x, x, TFHEX_ROUNDING_DEFAULT));
    WRITES(y, tfhex_table_to_glwe(stream, y, next));
    WRITES(x, tfhex_blind_rotate(stream, x, x, y));
    WRITES(x, tfhex_sample_extract(stream, x, x, (size_t[]){0}, 1));
    STEP(tfhex_batch_assume_range(x, 0, ROWS, 0, 15));
    tfhex_table_free(next);
    tfhex_table_free(pair);
    finish();
}

void lookups_survive_each_failure(void **state) {
    uint64_t values[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        values[row] = (successors[row] + 16 - 3) % 16;
    inputs[0] = encrypted(TFHEX_LWE, values, ROWS);
    run_on_context("lookups", look_up);
}

static void compute_linear(void) {
    tfhex_ciphertext *large = NULL;
    begin();
    const tfhex_term swap[] = {{0, 1, x, 1}, {1, 1, x, 0}};
    WRITES(x, tfhex_linear_update(stream, x, swap, 2));
    WRITES(y, tfhex_negate(stream, y, x));
    WRITES(x, tfhex_add_plain(stream, x, x, (int64_t[]){1}, 1));
    WRITES(x, tfhex_subtract(stream, x, x, y));
    WRITES(x, tfhex_add(stream, x, x, y));
    WRITES(x, tfhex_add_plain(stream, x, x, (int64_t[]){-1}, 1));
    WRITES(x, tfhex_linear_update(stream, x, swap, 2));
    STEP(tfhex_batch_assume_range(x, 0, ROWS, 0, 15));
    forgive_next_step(); /* a large transfer does without its own queue */
    WRITES(y, tfhex_batch_assign(stream, y, inputs[1]));
    forgive_next_step();
    MAKES(large, tfhex_batch_download(stream, &large, y));
    assert_true(memcmp(tfhex_ciphertext_words(large), tfhex_ciphertext_words(inputs[1]),
                       tfhex_ciphertext_word_count(large) * sizeof(uint64_t)) == 0);
    tfhex_ciphertext_free(large);
    finish();
}

void linear_calls_survive_each_failure(void **state) {
    const size_t large = (1 << 17) / us.size;
    inputs[0] = encrypted(TFHEX_LWE, successors, ROWS);
    inputs[1] = encrypted(TFHEX_LWE, random_values(large, 16), large);
    run_on_context("linear calls", compute_linear);
}

static void multiply(void) {
    static const int64_t minus_one[2048] = {-1};
    tfhex_batch *clear = NULL;
    uint64_t words[4] = {0, 1, 0, 0};
    begin();
    WRITES(y, tfhex_batch_assign(stream, y, inputs[1]));
    WRITES(x, tfhex_external_product(stream, x, y, x));
    WRITES(x, tfhex_cmux(stream, x, y, x, x));
    WRITES(x, tfhex_multiply_plain_polynomial(stream, x, x, minus_one, us.size));
    WRITES(x, tfhex_add_plain_polynomial(stream, x, x, minus_one, us.size));
    WRITES(x, tfhex_negate(stream, x, x));
    WRITES(x, tfhex_add_plain_polynomial(stream, x, x, minus_one, us.size));
    MAKES(clear, tfhex_batch_new_polynomials(stream, &clear, 4, 1));
    WRITES(clear, tfhex_batch_write(stream, clear, words, 4, NULL, 0));
    WRITES(clear, tfhex_polynomial_multiply(stream, clear, clear, clear));
    STEP(tfhex_batch_read(stream, words, 4, clear));
    assert_memory_equal(words, ((uint64_t[]){0, 0, 1, 0}), sizeof words);
    tfhex_batch_free(clear);
    finish();
}

void products_survive_each_failure(void **state) {
    inputs[0] = encrypted(TFHEX_GLWE, memcpy(random_values(us.size, 16), successors, sizeof successors), us.size);
    OK(tfhex_ggsw_encrypt(&inputs[1], us.secret, successors, 1, 1));
    keep_ciphertext(inputs[1]);
    run_on_context("products", multiply);
}

static void cast_and_pack(void) {
    begin();
    WRITES(y, tfhex_batch_assign(stream, y, inputs[1]));
#ifdef TFHEX_HAS_TFHE_RS
    tfhex_tfhe_rs_value digits = {.rows = (size_t)2 * ROWS};
    const tfhex_tfhe_rs_label label = {.values = &digits, .count = 1, .digits_a_row = 2};
    tfhex_batch_free(y);
    MAKES(y, tfhex_tfhe_rs_upload(stream, &y, inputs[1], &label));
#endif
    WRITES(x, tfhex_pack(stream, x, x));
    finish();
}

void lists_survive_each_failure(void **state) {
    for (int i = 0; i < 2; i++) {
        tfhex_publickey *key = NULL;
        OK((i ? tfhex_publickey_generate : tfhex_publickey_generate_dedicated)(&key, us.secret));
        OK(tfhex_public_encrypt(&inputs[i], key, successors, ROWS, 15));
        keep_ciphertext(inputs[i]);
        tfhex_publickey_free(key);
    }
    run_on_context("lists", cast_and_pack);
}
