/* The library's only state. It is apart from error.c, which the libraries for TFHE-rs have a copy of. */
#include "base/error.h"

static _Thread_local char message[TFX_MESSAGE_SIZE] = "no call has failed on this thread";

const char *tfhex_last_error(void) { return message; }
