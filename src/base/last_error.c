/*
 * Each thread's message, which is the library's only global state. The libraries for TFHE-rs's files have their own
 * copy of error.c, but use the main library's copy of this file, so a process has one message a thread.
 */
#include "base/error.h"

static _Thread_local char message[TFX_MESSAGE_SIZE] = "no call has failed on this thread";

const char *tfhex_last_error(void) { return message; }
