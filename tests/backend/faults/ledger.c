/* The linker sends the library's allocations through here, as it does CUDA's through tests/backend/cuda/faults.cu. */
#include "faults.h"

#include "runtime/context.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_HELD = 1024, POISON = 0xDD };

/* Any thread may call free, CUDA's own among them. A script's threads allocate, one for each device. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t held_count;
static struct {
    void *pointer;
    size_t bytes;
} held[MOST_HELD];

static struct run {
    bool watching, unjudged, forgiven;
    atomic_size_t made;
    size_t doomed; /* allocations, from 1 */
    const tfhex_batch *out;
    size_t rows;
    tfhex_kind kind;
    const tfhex_ciphertext *before;
} run;

bool ledger_refuses(void) {
    if (!run.watching || ++run.made != run.doomed)
        return false;
    run.unjudged = true;
    run.forgiven |= us.context && us.context->spares.count; /* releasing those may be the cure */
    return true;
}

void *ledger_enter(void *pointer, size_t bytes) {
    if (!pointer || !run.watching)
        return pointer;
    assert_true(held_count < MOST_HELD);
    pthread_mutex_lock(&lock);
    held[held_count].pointer = pointer;
    held[held_count++].bytes = bytes;
    pthread_mutex_unlock(&lock);
    return pointer;
}

void *ledger_strike(void *pointer) {
    if (held_count == 0)
        return pointer;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < held_count; i++)
        if (held[i].pointer == pointer) {
            memset(pointer, POISON, held[i].bytes);
            held[i] = held[--held_count];
            break;
        }
    pthread_mutex_unlock(&lock);
    return pointer;
}

void *__real_tfx_allocate(size_t count, size_t size);
void *__real_sodium_malloc(size_t bytes), *__wrap_sodium_malloc(size_t bytes);
void __real_free(void *memory), __wrap_free(void *memory);
void __real_sodium_free(void *memory), __wrap_sodium_free(void *memory);

void *ledger_allocate(size_t count, size_t size) {
    return ledger_refuses() ? __real_tfx_allocate(SIZE_MAX, 1)
                            : ledger_enter(__real_tfx_allocate(count, size), count * size);
}

void __wrap_free(void *memory) { __real_free(ledger_strike(memory)); }

void *__wrap_sodium_malloc(size_t bytes) {
    return ledger_refuses() ? NULL : ledger_enter(__real_sodium_malloc(bytes), 0);
}

void __wrap_sodium_free(void *memory) { __real_sodium_free(ledger_strike(memory)); }

/* It looks through the party's stream, which no script uses, and so spares the script no allocation. */
static const tfhex_ciphertext *contents(const tfhex_batch *batch) {
    run.watching = false;
    const tfhex_ciphertext *copy = tfhex_batch_kind(batch) == TFHEX_POLYNOMIAL ? NULL : download(batch);
    run.watching = true;
    return copy;
}

void step_begin(const tfhex_batch *out) {
    run.out = run.made < run.doomed ? out : NULL;
    run.rows = tfhex_batch_rows(out);
    run.kind = tfhex_batch_kind(out);
    run.before = run.out ? contents(out) : NULL;
}

static void check_unchanged(void) {
    assert_true(tfhex_batch_rows(run.out) == run.rows && tfhex_batch_kind(run.out) == run.kind);
    if (!run.before)
        return;
    const size_t bytes = tfhex_ciphertext_word_count(run.before) * sizeof(uint64_t);
    assert_true(memcmp(tfhex_ciphertext_words(contents(run.out)), tfhex_ciphertext_words(run.before), bytes) == 0);
    for (size_t row = 0; row < run.rows; row++) {
        tfhex_bounds old;
        OK(tfhex_ciphertext_bounds(&old, run.before, row));
        const tfhex_bounds now = bounds_of(run.out, row);
        assert_true(now.min == old.min && now.max == old.max && now.noise == old.noise);
    }
}

void forgive_next_step(void) { run.forgiven = true; }

bool step_again(tfhex_status status, const void *made, const char *file, int line) {
    const bool failed = run.unjudged && !(run.forgiven && status == TFHEX_OK);
    run.unjudged = run.forgiven = false;
    expect_status(status, failed ? TFHEX_ERROR_MEMORY : TFHEX_OK, "memory", file, line);
    assert_true(!failed || !made || memcmp(made, (const void *)&(void *){NULL}, sizeof(void *)) == 0);
    if (failed && run.out)
        check_unchanged();
    return failed;
}

/* Gives the number of allocations that the script came to. */
static size_t run_script(const char *name, void (*script)(void), size_t doomed) {
    held_count = 0;
    run = (struct run){.watching = true, .doomed = doomed};
    script();
    run.watching = false;
    if (held_count || run.unjudged)
        fail_msg("%s: with allocation %zu failed, %zu leaked%s", name, doomed, (size_t)held_count,
                 run.unjudged ? ", and no step met the failure" : "");
    return run.made;
}

void fail_each_allocation(const char *name, void (*script)(void)) {
    size_t doomed = 1;
    while (run_script(name, script, doomed) >= doomed)
        doomed++;
    assert_true(doomed > 1);
    print_message("%s: failed each of %zu allocations\n", name, doomed - 1);
}

void fail_some_allocations(const char *name, void (*script)(void), size_t samples) {
    if (getenv("TFHEX_TEST_LARGE")) {
        fail_each_allocation(name, script);
        return;
    }
    const size_t count = run_script(name, script, 0);
    assert_true(count >= 2 * samples);
    for (size_t i = 0; i < samples; i++)
        run_script(name, script, (2 * i + 1) * count / (2 * samples));
    print_message("%s: failed %zu of %zu allocations\n", name, samples, count);
}

int ledger_close(void **state) {
    run = (struct run){0};
    held_count = 0;
    return end_test(state);
}
