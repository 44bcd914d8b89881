/* A parameter set as a file of its own, which is text. */
#include "params/params.h"
#include "format/sink.h"

tfhex_status tfhex_params_write(tfhex_sink *sink, const tfhex_params *params) {
    REQUIRE_GIVEN(sink);
    REQUIRE_GIVEN(params);
    char text[TFX_PARAMS_TEXT_SIZE];
    TRY(tfx_params_print(text, params));
    return tfx_sink_write(sink, text, strlen(text));
}
