/* Reads the name=value pairs of tfhex_context_new_with. */
#include "runtime/options.h"

#include "base/parallel.h"
#include "base/size.h"
#include "base/text.h"

static tfhex_status read_option(tfx_options *options, const char *name, const char *value) {
    if (tfx_text_equal(name, "engine")) {
        for (options->engine = 0; options->engine <= TFX_ENGINE_CPU; options->engine++)
            if (tfx_text_equal(value, tfx_engine_name(options->engine)))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "there is no engine \"%.40s\"; use auto, fused, cufft, exact or cpu", value);
    }
    if (tfx_text_equal(name, "kernels")) {
        for (options->kernels = 0; options->kernels <= TFX_KERNELS_AVX512; options->kernels++)
            if (tfx_text_equal(value, tfx_kernels_name(options->kernels)))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "the option kernels is auto, portable, avx2 or avx512, not \"%.40s\"", value);
    }
    if (tfx_text_equal(name, "carries")) {
        static const char *const names[] = {"auto", "ripple", "tree"};
        for (options->carries = 0; options->carries <= TFX_CARRIES_TREE; options->carries++)
            if (tfx_text_equal(value, names[options->carries]))
                return TFHEX_OK;
        return FAIL(TFHEX_ERROR_ARGUMENT, "the option carries is auto, ripple or tree, not \"%.40s\"", value);
    }
    if (tfx_text_equal(name, "memory")) {
        uint64_t cap = 0;
        REQUIRE(tfx_size_read(&cap, value) && cap > 0 && cap < SIZE_MAX, TFHEX_ERROR_ARGUMENT,
                "the option memory is a whole number of bytes from 1 on, or of K, M, G or T, as in 500M, not \"%.40s\"",
                value);
        options->cap = cap;
        return TFHEX_OK;
    }
    if (tfx_text_equal(name, "reproducible")) {
        options->reproducible = tfx_text_equal(value, "yes");
        REQUIRE(options->reproducible || tfx_text_equal(value, "no"), TFHEX_ERROR_ARGUMENT,
                "the option reproducible is yes or no, not \"%.40s\"", value);
        return TFHEX_OK;
    }
    REQUIRE(tfx_text_equal(name, "threads"), TFHEX_ERROR_ARGUMENT,
            "there is no option \"%.40s\"; use carries, engine, kernels, memory, reproducible or threads", name);
    REQUIRE(tfx_text_count(&options->threads, value, 1, TFX_MAX_THREADS), TFHEX_ERROR_ARGUMENT,
            "the option threads is a whole number from 1 to %d, not \"%.40s\"", TFX_MAX_THREADS, value);
    return TFHEX_OK;
}

tfhex_status tfx_options_read(tfx_options *options, const char *given) {
    *options = (tfx_options){.threads = (unsigned)tfx_core_count()};
    char copy[TFX_MESSAGE_SIZE];
    REQUIRE(strlen(given) < sizeof copy, TFHEX_ERROR_ARGUMENT, "the options are over %zu bytes long", sizeof copy - 1);
    for (char *rest = memcpy(copy, given, strlen(given) + 1); rest;) {
        char *value = tfx_text_cut(&rest, ", \t");
        if (!*value)
            continue;
        const char *name = tfx_text_cut(&value, "=");
        REQUIRE(value, TFHEX_ERROR_ARGUMENT, "the option \"%.40s\" has no value; write name=value, without spaces",
                name);
        TRY(read_option(options, name, value));
    }
    if (options->reproducible && options->carries == TFX_CARRIES_AUTO) /* which would choose by the batch's width */
        options->carries = TFX_CARRIES_TREE;
    return TFHEX_OK;
}
