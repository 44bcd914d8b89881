/* Lists as the caller writes and reads them, and the choice of shares, which needs no device. */
#include "devices.h"

#include <stdio.h>

static tfhex_status open_with(const char *devices, const char *options) {
    tfhex_context *context = us.context;
    const tfhex_status status = tfhex_context_new_with(&context, us.key, devices, options);
    assert_true((status == TFHEX_OK) == (context != NULL));
    tfhex_context_free(context);
    return status;
}

void lists_are_read_strictly(void **state) {
    static const char *const bad[] = {"cpu,", ",cpu", "cpu,,cpu", "cpu cpu", "cpu;cpu", "cuda:0,1", "cpu:all", "all"};
    for (size_t i = 0; i < COUNT(bad); i++)
        REFUSED(ARGUMENT, "a list such as cuda:0,cuda:1", open_with(bad[i], ""));
    REFUSED(ARGUMENT, "no device \"tpu\"", open_with("cuda:1000,tpu", ""));
    REFUSED(ARGUMENT, "auto cannot be part", open_with("cpu,auto", ""));
    OK(open_with(repeated(TFX_MAX_DEVICES), ""));
    REFUSED(ARGUMENT, "up to 32 devices", open_with(repeated(TFX_MAX_DEVICES + 1), ""));
    REFUSED(ARGUMENT, "bytes long", open_with(repeated(140), ""));
    REFUSED(UNSUPPORTED, "fused engine does not run on the device cpu", open_with("cuda:0,cpu", "engine=fused"));
    REFUSED(UNSUPPORTED, "cpu engine does not run on the device cuda:all", open_with("cuda:all", "engine=cpu"));
    REFUSED(UNAVAILABLE, "", open_with("cpu,cuda:1000", "")); /* no device is dropped in silence */
    if (tfhex_gpu_count() == 0)
        REFUSED(UNAVAILABLE, "CUDA", open_with("cuda:all", ""));
}

void a_list_is_named_and_described(void **state) {
    char wanted[2 * TFX_MESSAGE_SIZE];
    open_on("cpu", "");
    (void)snprintf(wanted, sizeof wanted, "3 x %s", tfhex_context_describe(us.context));
    open_on(" CPU, cpu ,\tcpu", "");
    assert_string_equal(tfhex_context_device(us.context), "cpu,cpu,cpu");
    assert_string_equal(tfhex_context_describe(us.context), wanted);
}

/* As the fused kernels of 4bit on an H100. */
static double stairs(const tfx_device *device, size_t rows) {
    static const size_t steps[][2] = {{0, 0},      {15, 1450},  {30, 1700}, {66, 2000},
                                      {132, 2500}, {264, 4600}, {528, 6500}};
    size_t step = 0;
    while (steps[step][0] < rows % 528)
        step++;
    const size_t cost = rows / 528 * 6500 + steps[step][1];
    return (double)cost;
}

/* As cuFFT's, where each chunk pays for its own launches. */
static double slope(const tfx_device *device, size_t rows) { return (double)(device->wave + rows); }

static void expect_shares(const tfx_devices *list, size_t rows, size_t first, size_t second, size_t third) {
    const tfx_shares shares = tfx_devices_share(list, rows);
    assert_int_equal(shares.rows[0], first);
    assert_int_equal(shares.rows[1], second);
    assert_int_equal(shares.rows[2], third);
}

void shares_follow_the_costs(void **state) {
    tfx_backend backend = {.lookup_cost = stairs};
    tfx_device gpu = {.backend = &backend, .wave = 528};
    tfx_devices list = {3, {{&gpu, 1, 1}, {&gpu, 1, 1}, {&gpu, 1, 1}}, .by_speed = {0, 1, 2}};
    for (size_t rows = 1; rows <= 66; rows++)
        expect_shares(&list, rows, rows, 0, 0);
    expect_shares(&list, 132, 132, 0, 0);
    expect_shares(&list, 264, 132, 132, 0); /* a third device would save nothing */
    expect_shares(&list, 15840, 5280, 5280, 5280);
    assert_int_equal(tfx_devices_wave(&list), 3 * 528);
    assert_true(tfx_devices_cost(&list, 15840) < 0.34 * stairs(&gpu, 15840));
    for (size_t rows = 1; rows < 5000; rows++) {
        const tfx_shares shares = tfx_devices_share(&list, rows);
        assert_int_equal(shares.rows[0] + shares.rows[1] + shares.rows[2], rows);
    }

    list = (tfx_devices){3, {{&gpu, 1, 1}, {&gpu, 1000, 0.001}, {&gpu, 0.5, 2}}, .by_speed = {2, 0, 1}};
    expect_shares(&list, 15840, 5280, 0, 10560); /* the slowest would hold up the others */
    assert_int_equal(tfx_share_chunk(&gpu, 300), 300);
    assert_int_equal(tfx_share_chunk(&gpu, 8448), 1056);
    backend.lookup_cost = slope;
    assert_int_equal(tfx_share_chunk(&gpu, 8448), 8448);
}
