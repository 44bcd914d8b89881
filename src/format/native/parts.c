/*
 * The framing of our format. A part is a tag, a size and a checksum of those, then its data and another checksum.
 *
 * Each checksum continues the one before it, so a part cannot be moved or dropped unnoticed. A part's size is checked
 * before it is believed. Its data is hashed in pieces of 1 MiB, on every core, and the chain takes in their hashes.
 */
#include "format/native/parts.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "params/names.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 20, PIECES_AT_ONCE = 256, PASSING_BYTES = 16 * PIECE_BYTES };

_Static_assert(sizeof(tfx_heading) == 32 && sizeof(tfx_part_heading) == 32, "headings have no padding");

/* The checksum of `chain` followed by 16 more bytes. */
static tfx_checksum extend(tfx_checksum chain, const void *more) {
    tfx_checksum pair[2] = {chain};
    memcpy(&pair[1], more, sizeof *pair);
    return tfx_checksum_of(pair, sizeof pair);
}

typedef struct piece_job {
    const uint8_t *bytes;
    size_t size;
    tfx_checksum *checksums;
} piece_job;

static void check_piece(const void *shared, size_t piece, size_t worker) {
    (void)worker;
    const piece_job *job = shared;
    const size_t first = piece * PIECE_BYTES;
    job->checksums[piece] = tfx_checksum_of(job->bytes + first, smaller(PIECE_BYTES, job->size - first));
}

/* Pieces are hashed apart, because one core hashes more slowly than a disk reads. */
static tfx_checksum extend_by_data(tfx_checksum chain, const uint8_t *bytes, size_t size) {
    tfx_checksum checksums[PIECES_AT_ONCE];
    for (size_t done = 0; done < size;) {
        const piece_job job = {bytes + done, smaller(size - done, (size_t)PIECES_AT_ONCE * PIECE_BYTES), checksums};
        const size_t pieces = (job.size + PIECE_BYTES - 1) / PIECE_BYTES;
        tfx_parallel_for(tfx_core_count(), pieces, check_piece, &job);
        for (size_t i = 0; i < pieces; i++)
            chain = extend(chain, &checksums[i]);
        done += job.size;
    }
    return chain;
}

/* A graph belongs to no set and no key. */
static bool has_owner(tfhex_object type) { return type != TFHEX_OBJECT_GRAPH; }

/* ---- Writing ---- */

static tfhex_status write_heading(tfx_writer *writer, const char *tag, size_t size) {
    tfx_part_heading heading = {.size = size};
    memcpy(heading.tag, tag, strnlen(tag, TFX_TAG_SIZE));
    writer->chain = heading.checksum = extend(writer->chain, &heading);
    return WRITE_VALUE(writer->sink, heading);
}

/* Whole pieces, unless they are the part's last bytes. */
static tfhex_status write_data(tfx_writer *writer, const void *bytes, size_t size) {
    TRY(tfx_sink_write(writer->sink, bytes, size));
    writer->chain = extend_by_data(writer->chain, bytes, size);
    return TFHEX_OK;
}

tfhex_status tfx_part_write(tfx_writer *writer, const char *tag, const void *bytes, size_t size) {
    TRY(write_heading(writer, tag, size));
    TRY(write_data(writer, bytes, size));
    return WRITE_VALUE(writer->sink, writer->chain);
}

tfhex_status tfx_long_part_begin(tfx_long_part *part, tfx_writer *writer, const char *tag, size_t size) {
    *part = (tfx_long_part){.writer = writer};
    TRY(ALLOCATE(part->held, smaller(size, PASSING_BYTES)));
    return write_heading(writer, tag, size);
}

tfhex_status tfx_long_part_write(tfx_long_part *part, const void *bytes, size_t size) {
    for (size_t done = 0, taken = 0; done < size; done += taken) {
        taken = smaller(size - done, PASSING_BYTES - part->count);
        memcpy(part->held + part->count, (const uint8_t *)bytes + done, taken);
        part->count = (part->count + taken) % PASSING_BYTES;
        if (part->count == 0)
            TRY(write_data(part->writer, part->held, PASSING_BYTES));
    }
    return TFHEX_OK;
}

tfhex_status tfx_long_part_end(tfx_long_part *part) {
    TRY(write_data(part->writer, part->held, part->count));
    return WRITE_VALUE(part->writer->sink, part->writer->chain);
}

static tfhex_status write_owner(tfx_writer *writer, const tfx_owner *owner) {
    char text[TFX_PARAMS_TEXT_SIZE];
    TRY(tfx_params_print(text, &owner->params));
    TRY(tfx_part_write(writer, "params", text, strlen(text)));
    return WRITE_PART(writer, "key id", owner->key_id);
}

static tfhex_status write_object(tfhex_sink *sink, tfhex_object type, const tfx_owner *owner,
                                 tfx_parts_writer *write_parts, const void *object) {
    REQUIRE(sodium_init() >= 0, TFHEX_ERROR_UNAVAILABLE, "libsodium cannot start");
    if (type == TFHEX_OBJECT_SECRET)
        TRY(tfx_sink_protect(sink));
    const tfx_heading heading = tfx_heading_for(type);
    tfx_writer writer = {sink, heading.checksum};
    TRY(WRITE_VALUE(sink, heading));
    if (has_owner(type))
        TRY(write_owner(&writer, owner));
    const tfx_group member = tfx_sink_next_member(sink);
    if (member.size > 1)
        TRY(WRITE_PART(&writer, "group", member));
    TRY(write_parts(&writer, object));
    return write_heading(&writer, "end", 0);
}

tfhex_status tfx_object_write(tfhex_sink *sink, tfhex_object type, const tfx_owner *owner,
                              tfx_parts_writer *write_parts, const void *object) {
    REQUIRE_GIVEN(sink);
    return tfx_sink_done(sink, write_object(sink, type, owner, write_parts, object));
}

/* ---- Reading ---- */

static tfhex_status read_heading(tfx_reader *reader, tfx_checksum chain) {
    TRY(READ_VALUE(reader->source, reader->next));
    chain = extend(chain, &reader->next);
    REQUIRE(memcmp(&chain, &reader->next.checksum, sizeof chain) == 0, TFHEX_ERROR_DAMAGED,
            "the input is damaged: the heading of a part does not match its checksum; copy it again, as binary data");
    return TFHEX_OK;
}

bool tfx_part_is(const tfx_reader *reader, const char *tag) {
    char padded[TFX_TAG_SIZE] = {0};
    memcpy(padded, tag, strnlen(tag, TFX_TAG_SIZE));
    return memcmp(reader->next.tag, padded, TFX_TAG_SIZE) == 0;
}

static tfhex_status expect(const tfx_reader *reader, const char *tag, size_t size) {
    if (!tfx_part_is(reader, tag)) {
        if (tfx_part_is(reader, "end"))
            return MALFORMED("it lacks its part \"%s\"", tag);
        char shown[TFX_TAG_SIZE + 1] = "";
        for (size_t i = 0; i < TFX_TAG_SIZE && reader->next.tag[i]; i++)
            shown[i] = (char)(reader->next.tag[i] >= ' ' && reader->next.tag[i] <= '~' ? reader->next.tag[i] : '?');
        return FAIL(TFHEX_ERROR_VERSION, "the input has a part \"%s\" that is newer than tfhex %s; upgrade tfhex",
                    shown, tfhex_version());
    }
    if (reader->next.size != size)
        return MALFORMED("its part \"%s\" has %" PRIu64 " bytes in place of %zu", tag, reader->next.size, size);
    return TFHEX_OK;
}

tfhex_status tfx_part_claim(tfx_reader *reader, const char *tag, size_t size, size_t memory) {
    TRY(expect(reader, tag, size));
    return tfx_source_claim(reader->source, size, memory);
}

/* Reads the next part through a buffer, which holds either all of it or whole pieces. */
static tfhex_status read_data(tfx_reader *reader, const char *tag, void *buffer, size_t room) {
    tfx_checksum chain = reader->next.checksum, stored;
    for (size_t left = reader->next.size; left; left -= room) {
        room = smaller(room, left);
        TRY(tfx_source_read(reader->source, buffer, room));
        chain = extend_by_data(chain, buffer, room);
    }
    TRY(READ_VALUE(reader->source, stored));
    REQUIRE(memcmp(&chain, &stored, sizeof chain) == 0, TFHEX_ERROR_DAMAGED,
            "the input is damaged: its part \"%s\" does not match its checksum; copy it again, as binary data", tag);
    return read_heading(reader, chain);
}

tfhex_status tfx_part_read(tfx_reader *reader, const char *tag, void *bytes, size_t size) {
    TRY(expect(reader, tag, size));
    return read_data(reader, tag, bytes, size);
}

tfhex_status tfx_part_pass(tfx_reader *reader, const char *tag, size_t size) {
    uint8_t *buffer = NULL;
    TRY(tfx_part_claim(reader, tag, size, 0));
    TRY(ALLOCATE(buffer, smaller(size, PASSING_BYTES)));
    const tfhex_status status = read_data(reader, tag, buffer, PASSING_BYTES);
    free(buffer);
    return status;
}

tfhex_status tfx_part_read_any(tfx_reader *reader, const char *tag, uint8_t **bytes) {
    const size_t size = reader->next.size;
    TRY(tfx_part_claim(reader, tag, size, size));
    TRY(ALLOCATE(*bytes, size));
    return tfx_part_read(reader, tag, *bytes, size);
}

static tfhex_status read_params(tfx_reader *reader) {
    const size_t size = reader->next.size;
    if (tfx_part_is(reader, "params") && size > TFX_MAX_PARAMS_BYTES)
        return MALFORMED("its parameters are longer than %d bytes", TFX_MAX_PARAMS_BYTES);
    uint8_t *text = NULL;
    tfhex_status status = tfx_part_read_any(reader, "params", &text);
    if (status == TFHEX_OK)
        status = tfx_params_restore(&reader->owner.params, (const char *)text, size);
    free(text);
    return status == TFHEX_OK ? tfx_correct_name(&reader->owner.params) : status;
}

/* An object without the part is a group of its own. */
static tfhex_status read_group(tfx_reader *reader) {
    tfx_group member = {0, 1};
    if (tfx_part_is(reader, "group"))
        TRY(READ_PART(reader, "group", member));
    if (!group_is_open(member))
        return MALFORMED("it has the index %" PRIu64 " in a group of %" PRIu64, member.before, member.size);
    return tfx_source_next_member(reader->source, member);
}

static tfhex_status read_object(tfhex_source *source, tfhex_object type, tfx_parts_reader *read_parts, void *object) {
    TRY(tfx_source_expect(source, TFHEX_FORMAT_TFHEX, type));
    tfx_heading heading;
    TRY(READ_VALUE(source, heading));
    tfx_reader reader = {.source = source};
    TRY(read_heading(&reader, heading.checksum));
    if (has_owner(type)) {
        TRY(read_params(&reader));
        TRY(READ_PART(&reader, "key id", reader.owner.key_id));
    }
    TRY(read_group(&reader));
    TRY(read_parts(&reader, object));
    return expect(&reader, "end", 0);
}

tfhex_status tfx_object_read(tfhex_source *source, tfhex_object type, tfx_parts_reader *read_parts, void *object) {
    REQUIRE_GIVEN(source);
    return tfx_source_done(source, read_object(source, type, read_parts, object));
}
