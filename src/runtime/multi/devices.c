/* From the names of devices to a list of open ones. */
#include "runtime/multi/devices.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_ORDINAL = 1023 };

/* Where an entry of the list may open. */
typedef struct place {
    bool gpu, cpu;
    int ordinal;
} place;

typedef struct places {
    size_t count;
    place at[TFX_MAX_DEVICES];
} places;

static tfhex_status read_name(places *wanted, const char *name, bool alone, const tfx_options *options) {
    const tfx_engine engine = options->engine;
    char family[sizeof "cuda:"] = "";
    (void)snprintf(family, sizeof family, "%s", name);
    unsigned ordinal = 0;
    const bool any = tfx_text_equal(name, "auto"), all = tfx_text_equal(name, "cuda:all");
    const bool numbered =
        tfx_text_equal(family, "cuda:") && tfx_text_count(&ordinal, name + strlen(family), 0, MAX_ORDINAL);
    bool gpu = any || all || numbered || tfx_text_equal(name, "cuda"), cpu = any || tfx_text_equal(name, "cpu");
    REQUIRE(gpu || cpu, TFHEX_ERROR_ARGUMENT,
            "there is no device \"%.40s\"; use auto, cpu, cuda or cuda:N, or for several, cuda:all or a list such as "
            "cuda:0,cuda:1",
            name);
    REQUIRE(alone || !any, TFHEX_ERROR_ARGUMENT,
            "auto cannot be part of a list of devices; name each, or use cuda:all");

    gpu &= engine != TFX_ENGINE_CPU;
    cpu &= engine != TFX_ENGINE_FUSED && engine != TFX_ENGINE_CUFFT;
    REQUIRE(gpu || cpu, TFHEX_ERROR_UNSUPPORTED,
            "the %s engine does not run on the device %s; change one of them, or use engine=auto",
            tfx_engine_name(engine), name);
    gpu &= options->kernels <= TFX_KERNELS_PORTABLE;
    REQUIRE(gpu || cpu, TFHEX_ERROR_UNSUPPORTED,
            "the %s kernels run only on the CPU; change the device or the engine, or use kernels=auto",
            tfx_kernels_name(options->kernels));
    do { /* if there is no GPU at all, opening cuda:0 gives the reason */
        REQUIRE(wanted->count < TFX_MAX_DEVICES, TFHEX_ERROR_ARGUMENT, "a context takes up to %d devices; name fewer",
                TFX_MAX_DEVICES);
        wanted->at[wanted->count++] = (place){gpu, cpu, (int)ordinal};
    } while (all && ++ordinal < tfx_cuda_count());
    return TFHEX_OK;
}

static tfhex_status read_names(places *wanted, const char *names, const tfx_options *options) {
    char copy[TFX_MESSAGE_SIZE];
    REQUIRE(strlen(names) < sizeof copy, TFHEX_ERROR_ARGUMENT, "the list of devices is over %zu bytes long",
            sizeof copy - 1);
    for (char *rest = memcpy(copy, names, strlen(names) + 1); rest;)
        TRY(read_name(wanted, tfx_text_cut(&rest, ","), !strchr(names, ','), options));
    return TFHEX_OK;
}

/* `reason` gets why "auto" fell back. */
static tfhex_status open_next(tfx_devices *list, char *reason, const tfhex_evalkey *key, place where,
                              tfx_options options) {
    tfx_device **device = &list->at[list->count].device;
    options.ordinal = where.ordinal;
    options.first = list->at[0].device;
    if (where.gpu) {
        const tfhex_status status = tfx_cuda_open(device, key, &options);
        if (status == TFHEX_ERROR_UNAVAILABLE && where.cpu)
            (void)snprintf(reason, TFX_MESSAGE_SIZE, "%s", tfhex_last_error());
        else
            TRY(status);
    }
    if (!*device)
        TRY(tfx_cpu_open(device, key, &options));
    list->at[0].device->others = list->count++;
    return TFHEX_OK;
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + strlen(text), size - strlen(text), format, arguments);
    va_end(arguments);
}

#define WRITE_ON(array, ...) append(array, sizeof(array), __VA_ARGS__)

static void describe(tfx_devices *list, const char *reason) {
    bool through_host = false;
    for (size_t i = 0, run = 1; i < list->count; i++, run++) {
        const tfx_device *device = list->at[i].device;
        through_host |= device->through_host;
        WRITE_ON(list->name, "%s%s", i ? "," : "", device->name);
        if (i + 1 < list->count && strcmp(device->hardware, list->at[i + 1].device->hardware) == 0)
            continue;
        WRITE_ON(list->description, "%s", i < run ? "" : "; ");
        if (run > 1)
            WRITE_ON(list->description, "%zu x ", run);
        WRITE_ON(list->description, "%s", device->hardware);
        if (list->at[i].speed != 1)
            WRITE_ON(list->description, ", %.2g times as fast as the first", list->at[i].speed);
        run = 0;
    }
    if (through_host)
        WRITE_ON(list->description, "; without peer access, so copies pass through the host");
    if (*reason)
        WRITE_ON(list->description, "; not a GPU, because %s", reason);
}

static tfhex_status open_all(tfx_devices *list, const tfhex_evalkey *key, const char *names, tfx_options options) {
    places wanted = {0};
    char reason[TFX_MESSAGE_SIZE] = "";
    TRY(read_names(&wanted, names, &options));
    for (size_t i = 0; i < wanted.count; i++)
        TRY(open_next(list, reason, key, wanted.at[i], options));
    for (size_t i = 1; options.reproducible && i < list->count; i++) {
        const tfx_device *first = list->at[0].device, *peer = list->at[i].device;
        REQUIRE(peer->engine == first->engine, TFHEX_ERROR_UNSUPPORTED,
                "%s runs the %s engine and %s the %s engine, whose bytes differ; for reproducible results, use "
                "engine=exact, or devices of one kind",
                first->name, tfx_engine_name(first->engine), peer->name, tfx_engine_name(peer->engine));
    }
    TRY(tfx_devices_weigh(list));
    describe(list, reason);
    return TFHEX_OK;
}

tfhex_status tfx_devices_open(tfx_devices *list, const tfhex_evalkey *key, const char *names, tfx_options options) {
    const tfhex_status status = open_all(list, key, names, options);
    if (status != TFHEX_OK)
        tfx_devices_close(list);
    return status;
}

/* The first goes last, since it counts the memory of all. */
void tfx_devices_close(tfx_devices *list) {
    while (list->count > 0) {
        tfx_device *device = list->at[--list->count].device;
        device->backend->close(device);
    }
}

tfhex_status tfx_devices_check(const tfx_devices *list) {
    for (size_t i = 1; i < list->count; i++) {
        tfx_device *device = list->at[i].device;
        const tfhex_status status = device->backend->health ? device->backend->health(device) : TFHEX_OK;
        REQUIRE(status == TFHEX_OK, status, "on %s, %s", device->name, tfhex_last_error());
    }
    return TFHEX_OK;
}
