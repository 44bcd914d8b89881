/*
 * Our format: a heading, then tagged parts in a fixed order, each under checksums. See docs/format.md.
 *
 * An object is written and read by two functions that mirror each other. An optional part is written only if it is
 * present, and read if tfx_part_is says that it comes next. A part that no reader asks for is refused as newer, so a
 * new part or object needs no new version of the format.
 */
#ifndef TFX_FORMAT_NATIVE_PARTS_H
#define TFX_FORMAT_NATIVE_PARTS_H

#include "format/native/heading.h"
#include "format/sink.h"
#include "objects/objects.h"

enum { TFX_TAG_SIZE = 8 };

/* What comes before the data of a part, as it is stored. */
typedef struct tfx_part_heading {
    char tag[TFX_TAG_SIZE]; /* padded with zeros */
    uint64_t size;
    tfx_checksum checksum;
} tfx_part_heading;

/* ---- Writing ---- */

typedef struct tfx_writer {
    tfhex_sink *sink;
    tfx_checksum chain; /* the latest, which covers all before it */
} tfx_writer;

/* Writes the parts that follow an object's owner. */
typedef tfhex_status tfx_parts_writer(tfx_writer *writer, const void *object);

/* Writes a whole object: its heading, its owner (null for a graph), what `write_parts` makes of it, and the end. */
tfhex_status tfx_object_write(tfhex_sink *sink, tfhex_object type, const tfx_owner *owner,
                              tfx_parts_writer *write_parts, const void *object);

/* Writes one part. `tag` has at most TFX_TAG_SIZE characters. */
tfhex_status tfx_part_write(tfx_writer *writer, const char *tag, const void *bytes, size_t size);

/* A part of fixed size: a number, or an array or structure without padding. */
#define WRITE_PART(writer, tag, value) tfx_part_write(writer, tag, &(value), sizeof(value))

/* A part whose bytes come a few at a time. */
typedef struct tfx_long_part {
    tfx_writer *writer;
    uint8_t *held; /* what is not yet under the checksum. It is for free(), even on failure. */
    size_t count;
} tfx_long_part;

/* Begin, write any number of times, and end. The writes must add up to the `size` given at the beginning. */
tfhex_status tfx_long_part_begin(tfx_long_part *part, tfx_writer *writer, const char *tag, size_t size);
tfhex_status tfx_long_part_write(tfx_long_part *part, const void *bytes, size_t size);
tfhex_status tfx_long_part_end(tfx_long_part *part);

/* ---- Reading ---- */

typedef struct tfx_reader {
    tfhex_source *source;
    tfx_owner owner;
    tfx_part_heading next; /* already checked */
} tfx_reader;

/* Reads the parts that follow the owner. Whatever it leaves in `object` is the caller's to free, even on failure. */
typedef tfhex_status tfx_parts_reader(tfx_reader *reader, void *object);

/* Reads a whole object of that type: its heading, its owner, what `read_parts` puts in `object`, and the end. */
tfhex_status tfx_object_read(tfhex_source *source, tfhex_object type, tfx_parts_reader *read_parts, void *object);

/* Whether the next part has that tag. */
bool tfx_part_is(const tfx_reader *reader, const char *tag);

/* Comes before allocating for a part: checks its tag and size, that it is really there, and the source's limit. */
tfhex_status tfx_part_claim(tfx_reader *reader, const char *tag, size_t size, size_t memory);

/* Fails unless the next part has that tag and size, and is intact. */
tfhex_status tfx_part_read(tfx_reader *reader, const char *tag, void *bytes, size_t size);

/* Reads what WRITE_PART wrote. */
#define READ_PART(reader, tag, value) tfx_part_read(reader, tag, &(value), sizeof(value))

/* The checks of tfx_part_read in constant memory, for a part that is not kept. */
tfhex_status tfx_part_pass(tfx_reader *reader, const char *tag, size_t size);

/* Reads a part of any size, which `next.size` gives beforehand. `*bytes` is for free(), even on failure. */
tfhex_status tfx_part_read_any(tfx_reader *reader, const char *tag, uint8_t **bytes);

/* Evaluates to TFHEX_ERROR_DAMAGED, for intact parts that make no sense. */
#define MALFORMED(...)                                                                                                 \
    (tfx_set_message(__VA_ARGS__),                                                                                     \
     FAIL(TFHEX_ERROR_DAMAGED, "the input is damaged, or was written wrongly: %s", tfhex_last_error()))

#endif
