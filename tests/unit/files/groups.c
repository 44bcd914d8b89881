/* Objects that are written as a group, so that a file which lacks some of them is never taken for a whole one. */
#include "files.h"

#include <stdlib.h>
#include <unistd.h>

enum { MEMBERS = 3 };

/* Three ciphertexts that hold 0, 1 and 2, in a group. They have one size. */
static blob grouped(void) {
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    OK(tfhex_sink_group(sink, MEMBERS));
    for (uint64_t value = 0; value < MEMBERS; value++) {
        REFUSED(ARGUMENT, "of a group", tfhex_sink_commit(sink));
        REFUSED(ARGUMENT, "of a group", tfhex_sink_group(sink, 2));
        OK(tfhex_encrypt_to_sink(sink, us.secret, (tfhex_type){0}, &value, 1, 3));
    }
    OK(tfhex_sink_commit(sink));
    const size_t size = tfhex_sink_size(sink);
    const blob copy = {memcpy(scratch(size, 1), tfhex_sink_bytes(sink), size), size};
    tfhex_sink_free(sink);
    return copy;
}

/* The members of `whole` that `digits` name, in that order. */
static blob members(blob whole, const char *digits) {
    const size_t each = whole.size / MEMBERS;
    blob picked = {scratch(strlen(digits), each), 0};
    for (; *digits; digits++, picked.size += each)
        memcpy(picked.bytes + picked.size, whole.bytes + (size_t)(*digits - '0') * each, each);
    return picked;
}

/* Reads ciphertexts in a row until the source ends, as a program that knows nothing of groups does, and frees it. */
static tfhex_status read_all(size_t *count, tfhex_source *source) {
    tfhex_format format = TFHEX_FORMAT_TFHEX;
    tfhex_object object = TFHEX_OBJECT_NONE;
    tfhex_status status = TFHEX_OK;
    for (*count = 0; !status && !(status = tfhex_source_peek(&format, &object, source)) && object; *count += !status) {
        tfhex_ciphertext *next = NULL;
        status = tfhex_ciphertext_read(&next, source);
        tfhex_ciphertext_free(next);
    }
    tfhex_source_free(source);
    return status;
}

static tfhex_status read_memory(size_t *count, blob input) {
    tfhex_source *source = NULL;
    OK(tfhex_source_from_memory(&source, input.bytes, input.size));
    return read_all(count, source);
}

static void a_group_is_read_whole_or_is_an_error(void **state) {
    const blob whole = grouped();
    size_t count = 0;
    OK(read_memory(&count, members(whole, "012012")));
    assert_int_equal(count, 2 * MEMBERS);
    REFUSED(TRUNCATED, "after 1 of 3", read_memory(&count, members(whole, "0")));
    REFUSED(TRUNCATED, "after 2 of 3", read_memory(&count, members(whole, "01")));
    REFUSED(TRUNCATED, "after 1 of 3", read_memory(&count, members(whole, "02")));
    REFUSED(TRUNCATED, "after 2 of 3", read_memory(&count, members(whole, "01012")));
    REFUSED(TRUNCATED, "lacks the first 1 of 3", read_memory(&count, members(whole, "01212")));

    char path[] = "/tmp/tfhex-group-XXXXXX";
    const blob tail = members(whole, "12");
    const int file = mkstemp(path);
    tfhex_source *source = NULL;
    assert_true(file >= 0 && write(file, tail.bytes, tail.size) == (ssize_t)tail.size && close(file) == 0);
    OK(tfhex_source_from_path(&source, path));
    assert_int_equal(unlink(path), 0);
    REFUSED(TRUNCATED, "lacks the first 1 of 3", read_all(&count, source));
}

/* A program may open a new source on its stream for each object. */
static void each_member_can_have_its_own_source(void **state) {
    blob rest = grouped();
    for (uint64_t value = 0, clear = 0; value < MEMBERS; value++) {
        tfhex_source *source = NULL;
        tfhex_ciphertext *next = NULL;
        OK(tfhex_source_from_callback(&source, trickle, &rest));
        OK(tfhex_ciphertext_read(&next, source));
        tfhex_source_free(source);
        OK(tfhex_lwe_decrypt(&clear, 1, us.secret, keep_ciphertext(next)));
        assert_int_equal(clear, value);
    }
    assert_int_equal(rest.size, 0);
}

static void a_group_of_one_changes_no_byte(void **state) {
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    OK(tfhex_sink_group(sink, 1));
    OK(tfhex_secret_write(sink, us.secret));
    OK(tfhex_sink_commit(sink));
    expect_same((blob){(uint8_t *)tfhex_sink_bytes(sink), tfhex_sink_size(sink)}, bytes_of(SECRET(us.secret)));
    tfhex_sink_free(sink);
}

int group_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_group_is_read_whole_or_is_an_error),
        TEST(each_member_can_have_its_own_source),
        TEST(a_group_of_one_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
