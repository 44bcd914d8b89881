/* Where parameter sets come from: the built-in list, text in memory, or a file. All three go through one reader. */
#include "base/memory.h"
#include "params/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static tfhex_status copy_out(tfhex_params **params, const tfhex_params *set) {
    TRY(ALLOCATE(*params, 1));
    **params = *set;
    return TFHEX_OK;
}

const char *tfhex_params_builtin(size_t index) {
    for (size_t i = 0; i < index; i++)
        if (!tfx_builtin_names[i])
            return NULL;
    return tfx_builtin_names[index];
}

tfhex_status tfhex_params_find(tfhex_params **params, const char *name) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(name);
    for (const char *const *text = tfx_builtin_texts; *text; text++) {
        tfhex_params set;
        bool answers = false;
        TRY(tfx_params_read(&set, *text, strlen(*text), name, &answers));
        if (answers)
            return copy_out(params, &set);
    }
    tfx_set_message("there is no parameter set \"%.80s\"; the built-in sets are %s", name, tfx_builtin_names[0]);
    for (size_t i = 1; tfx_builtin_names[i]; i++)
        tfx_set_message("%s, %s", tfhex_last_error(), tfx_builtin_names[i]);
    return TFHEX_ERROR_PARAMS;
}

tfhex_status tfhex_params_parse(tfhex_params **params, const char *text, size_t length) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(text);
    REQUIRE(length <= TFX_MAX_PARAMS_BYTES, TFHEX_ERROR_PARAMS, "this is no parameter set: it is longer than %d bytes",
            TFX_MAX_PARAMS_BYTES);
    tfhex_params set;
    TRY(tfx_params_read(&set, text, length, NULL, NULL));
    TRY(tfx_correct_name(&set));
    return copy_out(params, &set);
}

static tfhex_status parse_file(tfhex_params **params, const char *path, char *buffer) {
    FILE *file = fopen(path, "rbe");
    REQUIRE(file, TFHEX_ERROR_FILE, "%s", strerror(errno));
    const size_t length = fread(buffer, 1, TFX_MAX_PARAMS_BYTES + 1, file);
    const int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    REQUIRE(!error, TFHEX_ERROR_FILE, "%s", strerror(error));
    return tfhex_params_parse(params, buffer, length);
}

tfhex_status tfhex_params_load(tfhex_params **params, const char *path) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(path);
    char *buffer = NULL;
    TRY(ALLOCATE(buffer, TFX_MAX_PARAMS_BYTES + 1));
    const tfhex_status status = parse_file(params, path, buffer);
    free(buffer);
    return status == TFHEX_OK ? status : FAIL(status, "%.200s: %s", path, tfhex_last_error());
}
