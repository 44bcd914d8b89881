/* The one way for something that depends on a secret to become public. */
#ifndef TFX_CLIENT_DECLASSIFY_H
#define TFX_CLIENT_DECLASSIFY_H

#include <stddef.h>

/*
 * Marks bytes that depend on a secret as public, so that code may branch on them. docs/security.md lists every use.
 *
 * It does nothing. The constant-time check puts its own in place at link time, and so runs the very code that ships.
 */
void tfx_declassify(void *bytes, size_t size);

#endif
