/* Memory caps. */
#include "faults.h"

#include "runtime/call.h"

#include <stdio.h>

/* With several threads, the CPU has scratch space to give up. */
static tfhex_status open_with(tfhex_context **context, const char *memory) {
    char options[200];
    (void)snprintf(options, sizeof options, "%s threads=4 %s", engine->options, memory);
    return tfhex_context_new_with(context, us.key, engine->device, options);
}

void caps_are_read_strictly(void **state) {
    static const struct {
        const char *option;
        size_t cap;
    } good[] = {{"", 0},
                {"memory=9000000", 9000000},
                {"memory=9000k", 9000 << 10},
                {"memory=500MiB", 500 << 20},
                {"MEMORY=3G", (size_t)3 << 30},
                {"memory=2T", (size_t)2 << 40}};
    static const char *const bad[] = {"memory=",     "memory=0",         "memory=-1",
                                      "memory=1.5G", "memory=G",         "memory=1GB",
                                      "memory=1e9",  "memory=16777216T", "memory=18446744073709551617"};
    tfhex_context *context = NULL;
    for (size_t i = 0; i < COUNT(good); i++) {
        OK(open_with(&context, good[i].option));
        assert_int_equal(context->device->cap, good[i].cap);
        tfhex_context_free(context);
    }
    for (size_t i = 0; i < COUNT(bad); i++)
        REFUSED(ARGUMENT, "whole number of bytes", open_with(&context, bad[i]));
    REFUSED(MEMORY, "cap of 1024", open_with(&context, "memory=1K"));

    size_t least = 1, most = 1;
    REFUSED(ARGUMENT, "fit no memory", tfhex_lookup_memory(&least, &most, us.context, SIZE_MAX / 8));
    OK(tfhex_lookup_memory(&least, &most, us.context, 0));
    assert_true(least == 0 && most == 0);
}

/* Makes `us` a party of its own context, with that cap unless it is 0, until the test calls `leave`. */
static party enter(size_t cap) {
    const party outer = us;
    char option[40] = "";
    if (cap)
        (void)snprintf(option, sizeof option, "memory=%zu", cap);
    OK(open_with(&us.context, option));
    OK(tfhex_stream_new(&us.stream, us.context));
    return outer;
}

static void leave(party outer) {
    tfhex_stream_free(us.stream);
    tfhex_context_free(us.context);
    us = outer;
}

/* It is more than a GPU's keyswitch takes at once when it is short of room. */
static size_t batch_rows(void) { return engine->gpu ? 300 : 24; }

void a_lookup_needs_what_is_said(void **state) {
    const size_t rows = batch_rows(), row_bytes = tfhex_params_row_words(us.params, TFHEX_LWE) * sizeof(uint64_t);
    const bool has_work_area = engine->gpu && !engine->fused; /* which cuFFT may not ask for */
    const uint64_t *values = random_values(rows, 16), *wanted = applied(successors, values, rows);
    tfhex_ciphertext *input = NULL;
    OK(tfhex_lwe_encrypt(&input, us.secret, values, rows, 15));
    keep_ciphertext(input);

    party outer = enter(0);
    const tfhex_table *table = table_of(successors, 16);
    const size_t base = tfhex_context_memory(us.context);
    size_t least = 0, most = 0;
    OK(tfhex_lookup_memory(&least, &most, us.context, rows));
    tfhex_batch *x = upload(input);
    OK(tfhex_lookup(us.stream, x, x, table));
    assert_in_range(tfhex_context_memory(us.context) - base, has_work_area ? most / 2 : most, most);
    assert_true(least < most);
    const uint64_t *uncapped = words_of(x);
    leave(outer);

    outer = enter(base + least);
    table = table_of(successors, 16);
    x = upload(input);
    OK(tfhex_lookup(us.stream, x, x, table));
    HOLDS(x, wanted, rows);
    assert_true(!engine->exact || memcmp(words_of(x), uncapped, rows * row_bytes) == 0);
    tfhex_batch *more = NULL; /* it fits only if the stream gives back its scratch space */
    OK(tfhex_batch_new(us.stream, &more, TFHEX_LWE, (least - rows * row_bytes) / (row_bytes + sizeof(tfx_sum))));
    tfhex_batch_free(more);
    assert_true(tfhex_context_peak_memory(us.context) <= base + least);
    leave(outer);

    outer = enter(base + (has_work_area ? rows * row_bytes : least - 1));
    table = table_of(successors, 16);
    x = upload(input);
    REFUSED(MEMORY, "memory cap", tfhex_lookup(us.stream, x, x, table));
    HOLDS(x, values, rows);
    leave(outer);
}

typedef struct task {
    tfhex_batch *x;
    const tfhex_table *table;   /* for a lookup, or else */
    const tfhex_batch *factors; /* for an external product */
    const uint64_t *before, *after;
    size_t count;
} task;

/* Raises the cap until the task leaves most of the room free. Returns how many caps made it shrink. */
static size_t climb(task job) {
    tfx_device *device = us.context->device;
    const tfhex_ciphertext *input = download(job.x);
    const size_t base = tfhex_context_memory(us.context);
    size_t sizes = 0, taken = 0;
    for (size_t room = 1 << 10; !taken || room < 12 * taken * us.context->list.count; room *= engine->gpu ? 3 : 2) {
        tfhex_stream *fresh = NULL;
        OK(tfhex_stream_new(&fresh, us.context));
        device->cap = base + room;
        device->peak_bytes = 0;
        const tfhex_status status = job.table ? tfhex_lookup(fresh, job.x, job.x, job.table)
                                              : tfhex_external_product(fresh, job.x, job.factors, job.x);
        assert_true(status == TFHEX_OK || (status == TFHEX_ERROR_MEMORY && !taken));
        assert_true(device->peak_bytes <= device->cap);
        if (status == TFHEX_OK) {
            sizes += tfhex_context_memory(us.context) - base != taken;
            taken = tfhex_context_memory(us.context) - base;
        }
        HOLDS(job.x, status == TFHEX_OK ? job.after : job.before, job.count);
        OK(tfhex_batch_assign(fresh, job.x, input));
        tfhex_stream_free(fresh);
    }
    device->cap = 0;
    return sizes - 1;
}

void any_cap_gives_the_answer_or_a_refusal(void **state) {
    enum { GLWES = 21 };
    const size_t rows = batch_rows(), count = GLWES * us.size;
    const party outer = enter(0);
    const uint64_t *values = random_values(rows + count, 16), *bits = random_values(GLWES, 2);
    uint64_t *products = scratch(count, sizeof *products);
    for (size_t i = 0; i < count; i++)
        products[i] = values[i] * bits[i / us.size];
    assert_true(climb((task){encrypt(TFHEX_LWE, values, rows, 15), table_of(successors, 16), NULL, values,
                             applied(successors, values, rows), rows}) > 0);
    tfhex_batch *x = encrypt(TFHEX_GLWE, values, count, 15);
    assert_true(climb((task){x, NULL, encrypt(TFHEX_GGSW, bits, GLWES, 1), values, products, count}) > 0);
    assert_true(
        climb((task){x, NULL, encrypt(TFHEX_GGSW, successors + 15, 1, 1), values, random_values(count, 1), count}) > 0);
    leave(outer);
}
