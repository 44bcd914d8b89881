/* Devices, options and lifetimes. The suite hides any GPU, so that it sees the same on every machine. */
#include "support.h"

#include <pthread.h>

static tfhex_status open_with(const char *device, const char *options) {
    tfhex_context *context = us.context;
    const tfhex_status status = tfhex_context_new_with(&context, us.key, device, options);
    assert_true((status == TFHEX_OK) == (context != NULL));
    tfhex_context_free(context);
    return status;
}

static void only_auto_falls_back(void **state) {
    REFUSED(UNAVAILABLE, "CUDA", open_with("cuda", NULL));
    REFUSED(UNAVAILABLE, "CUDA", open_with("cuda:1", ""));
    REFUSED(UNAVAILABLE, "CUDA", open_with("auto", "engine=fused"));
    const char *reason = memcpy(scratch(1024, 1), tfhex_last_error(), strlen(tfhex_last_error()));
    tfhex_context *context = NULL;
    OK(tfhex_context_new_with(&context, us.key, "AUTO", "engine=exact, threads=3"));
    assert_string_equal(tfhex_context_device(context), "cpu");
    assert_string_equal(tfhex_context_engine(context), "exact");
    assert_non_null(strstr(tfhex_context_describe(context), "3 threads"));
    assert_non_null(strstr(tfhex_context_describe(context), reason));
    tfhex_context_free(context);
}

static void bad_devices_and_options_are_named(void **state) {
    static const char *const devices[] = {"gpu", "", "cuda:", "cuda:-1", "cuda:x", "cuda0", "cpu:0"};
    for (size_t i = 0; i < COUNT(devices); i++)
        REFUSED(ARGUMENT, "use auto, cpu, cuda or cuda:N", open_with(devices[i], ""));
    REFUSED(ARGUMENT, "`device` is null", open_with(NULL, ""));
    REFUSED(ARGUMENT, "no engine \"fast\"", open_with("cpu", "engine=fast"));
    REFUSED(ARGUMENT, "no option \"speed\"", open_with("cpu", "speed=1"));
    REFUSED(ARGUMENT, "has no value", open_with("cpu", "exact"));
    REFUSED(ARGUMENT, "threads", open_with("cpu", "threads=0"));
    REFUSED(ARGUMENT, "kernels", open_with("cpu", "kernels=old"));
    REFUSED(UNSUPPORTED, "cufft engine does not run on the device cpu", open_with("cpu", "engine=cufft"));
    REFUSED(UNSUPPORTED, "cpu engine does not run on the device cuda", open_with("cuda", "engine=cpu"));
    REFUSED(UNSUPPORTED, "avx2 kernels run only on the CPU", open_with("cuda", "kernels=avx2"));
    REFUSED(UNSUPPORTED, "avx512 kernels run only on the CPU", open_with("auto", "engine=fused kernels=avx512"));
    tfhex_stream *stream = NULL;
    REFUSED(UNSUPPORTED, "cannot use a CUDA stream", tfhex_stream_from_cuda(&stream, us.context, NULL));
    assert_null(stream);
}

static void null_is_harmless(void **state) {
    tfhex_params_free(NULL), tfhex_secret_free(NULL), tfhex_evalkey_free(NULL), tfhex_ciphertext_free(NULL);
    tfhex_context_free(NULL), tfhex_stream_free(NULL), tfhex_batch_free(NULL), tfhex_table_free(NULL);
    assert_int_equal(tfhex_batch_rows(NULL) + tfhex_ciphertext_rows(NULL) + tfhex_params_space(NULL), 0);
    assert_string_equal(tfhex_context_device(NULL), "");
    assert_null(tfhex_context_params(NULL));
}

static void *run_on_small_stack(void *result) {
    const uint64_t value = 3, doubled[] = {0, 2, 4, 6};
    party before = us;
    us = party_new("insecure-test");
    tfhex_batch *x = encrypt(TFHEX_LWE, &value, 1, 3);
    OK(tfhex_lookup(us.stream, x, x, table_of(doubled, 4)));
    OK(tfhex_lwe_decrypt(result, 1, us.secret, download(x)));
    party_free(&us);
    us = before;
    return NULL;
}

static void a_stack_of_128_kib_is_enough(void **state) {
    pthread_attr_t attributes;
    pthread_t thread = 0;
    uint64_t result = 0;
    assert_int_equal(pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 128 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_on_small_stack, &result), 0);
    pthread_join(thread, NULL);
    assert_int_equal(result, 6);
}

int contexts_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_auto_falls_back),
        TEST(bad_devices_and_options_are_named),
        TEST(null_is_harmless),
        TEST(a_stack_of_128_kib_is_enough),
    };
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    us = party_new("insecure-test");
    const int failures = cmocka_run_group_tests_name("contexts", tests, NULL, NULL);
    party_free(&us);
    return failures;
}
