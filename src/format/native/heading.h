/* The first bytes of an object, which say what it is. */
#ifndef TFX_FORMAT_NATIVE_HEADING_H
#define TFX_FORMAT_NATIVE_HEADING_H

#include "format/source.h"

enum { TFX_FORMAT_VERSION = 1 };

/* A BLAKE2b hash of 128 bits. It finds accidents, not attacks. */
typedef struct tfx_checksum {
    uint8_t bytes[16];
} tfx_checksum;

/* The checksum of `size` bytes. */
tfx_checksum tfx_checksum_of(const void *bytes, size_t size);

/* Every later format keeps this layout, so that a newer file can be told from a damaged one. */
typedef struct tfx_heading {
    uint8_t magic[8];
    uint32_t version, object;
    tfx_checksum checksum;
} tfx_heading;

/* The heading that this release writes for that kind of object. */
tfx_heading tfx_heading_for(tfhex_object object);

/* Fails, without consuming anything, unless that object comes next, in that format. */
tfhex_status tfx_source_expect(tfhex_source *source, tfhex_format format, tfhex_object object);

#endif
