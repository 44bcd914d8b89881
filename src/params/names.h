/* What a set's name tells those who did not choose the set, and its correction where a file's own would mislead them.
 */
#ifndef TFX_PARAMS_NAMES_H
#define TFX_PARAMS_NAMES_H

#include "params/params.h"

/* The names of a set from TFHE-rs that is not built in: if its noise is known, and if it is a guess. Files hold both.
 */
#define TFX_IMPORTED_NAME "tfhe-rs"
#define TFX_ASSUMED_NAME "tfhe-rs-assumed-noise"

/* Corrects the name of a set that was read from text. The set is still written with the name that it came with. */
tfhex_status tfx_correct_name(tfhex_params *params);

/* Whether the set's text gave the name of a secure built-in set to other figures. */
bool tfx_name_is_borrowed(const tfhex_params *params);

/* Whether the set is that of a TFHE-rs server key whose noise was guessed. */
bool tfx_noise_is_assumed(const tfhex_params *params);

#endif
