/*
 * Sources: memory, a callback or a file behind one reader.
 *
 * Input may come from a stranger, and may state any size. So before a reader allocates for a stated size, it claims it:
 * the claim fails if the object would pass the source's limit, or if the bytes are not there. A file or memory has a
 * known length to compare with. A stream has none, so it is read ahead into a buffer that grows only as bytes arrive.
 * Buffers may hold a secret key, and are wiped.
 */
#include "format/source.h"

#include "base/integers.h"
#include "base/memory.h"
#include "format/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, PATH_SHOWN = 200 };
static const uint64_t DEFAULT_LIMIT = UINT64_C(4) << 30, UNKNOWN = UINT64_MAX;

struct tfhex_source {
    tfhex_read_callback read; /* null for memory, which is all ahead from the start */
    void *user;
    int file;             /* or -1 */
    const uint8_t *ahead; /* bytes that have arrived and are not yet consumed */
    size_t ahead_size;
    tfx_bytes buffer;                  /* for a file or callback; it ends with the bytes ahead */
    uint64_t position, length;         /* the bytes consumed, and those of the whole input */
    uint64_t limit, claimed, foreseen; /* bytes of memory for the object being read */
    tfx_group group;                   /* that of the latest object, or zeros before the first */
    char path[PATH_SHOWN];
    struct timespec modified;
    atomic_size_t keepers; /* the holds from tfx_source_keep, besides the caller's */
};

static tfhex_status source_new(tfhex_source **source, tfhex_source fields) {
    TRY(ALLOCATE(*source, 1));
    fields.limit = DEFAULT_LIMIT;
    **source = fields;
    return TFHEX_OK;
}

tfhex_status tfhex_source_from_memory(tfhex_source **source, const void *bytes, size_t size) {
    CLEAR_OUTPUT(source);
    REQUIRE_ARRAY(bytes, size);
    return source_new(source, (tfhex_source){.file = -1, .ahead = bytes, .ahead_size = size, .length = size});
}

tfhex_status tfhex_source_from_callback(tfhex_source **source, tfhex_read_callback read, void *user) {
    CLEAR_OUTPUT(source);
    REQUIRE_GIVEN(read);
    return source_new(source, (tfhex_source){.read = read, .user = user, .file = -1, .length = UNKNOWN});
}

static int read_file(void *user, void *buffer, size_t size, size_t *count) {
    const ssize_t got = read(((const tfhex_source *)user)->file, buffer, size);
    *count = got < 0 ? 0 : (size_t)got;
    return got < 0 ? errno : 0;
}

tfhex_status tfhex_source_from_path(tfhex_source **source, const char *path) {
    CLEAR_OUTPUT(source);
    REQUIRE_GIVEN(path);
    tfhex_source *made = NULL;
    TRY(source_new(&made, (tfhex_source){.read = read_file}));
    made->user = made;
    (void)snprintf(made->path, sizeof made->path, "%s", path);
    made->file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (made->file < 0 || fstat(made->file, &about) != 0) {
        tfx_set_message("%s: cannot read it: %s", made->path, strerror(errno));
        tfhex_source_free(made);
        return TFHEX_ERROR_FILE;
    }
    made->length = S_ISREG(about.st_mode) ? (uint64_t)about.st_size : UNKNOWN;
    made->modified = about.st_mtim;
    *source = made;
    return TFHEX_OK;
}

void tfhex_source_free(tfhex_source *source) {
    if (!source || atomic_fetch_sub(&source->keepers, 1) > 0)
        return;
    if (source->file >= 0)
        (void)close(source->file);
    tfx_bytes_free(&source->buffer);
    free(source);
}

tfhex_status tfhex_source_set_limit(tfhex_source *source, uint64_t bytes) {
    REQUIRE_GIVEN(source);
    source->limit = bytes;
    return TFHEX_OK;
}

static tfhex_status receive(tfhex_source *source, void *buffer, size_t size, size_t *count) {
    int error = EINTR;
    while (error == EINTR) {
        *count = 0;
        error = source->read ? source->read(source->user, buffer, size, count) : 0;
    }
    REQUIRE(!error, TFHEX_ERROR_FILE, "cannot read it: %s", strerror(error));
    REQUIRE(*count <= size, TFHEX_ERROR_ARGUMENT, "the callback counts %zu bytes where it had room for %zu", *count,
            size);
    return TFHEX_OK;
}

/* Brings `size` bytes ahead, or all that there are. The buffer grows only as bytes arrive. */
static tfhex_status read_ahead(tfhex_source *source, size_t size) {
    tfx_bytes *buffer = &source->buffer;
    if (!source->read || source->ahead_size >= size)
        return TFHEX_OK;
    if (source->ahead_size < buffer->size) {
        memmove(buffer->data, source->ahead, source->ahead_size);
        explicit_bzero(buffer->data + source->ahead_size, buffer->size - source->ahead_size);
        buffer->size = source->ahead_size;
        source->ahead = buffer->data;
    }
    for (size_t count = 1; count && buffer->size < size; source->ahead_size = buffer->size += count) {
        TRY(tfx_bytes_reserve(buffer, smaller(size - buffer->size, CHUNK) + CHUNK));
        source->ahead = buffer->data;
        /* What follows the object in a caller's stream is the caller's. */
        const size_t wanted = source->file >= 0 && size < CHUNK ? CHUNK : size - buffer->size;
        TRY(receive(source, buffer->data + buffer->size, smaller(wanted, buffer->capacity - buffer->size), &count));
    }
    return TFHEX_OK;
}

static tfhex_status cut_short(uint64_t length, uint64_t needed) {
    return FAIL(TFHEX_ERROR_TRUNCATED,
                "the input is cut short: it ends after %" PRIu64 " bytes, of %" PRIu64 " or more; copy it again",
                length, needed);
}

tfhex_status tfx_source_read(tfhex_source *source, void *bytes, size_t size) {
    if (size < CHUNK)
        TRY(read_ahead(source, size));
    size_t done = smaller(size, source->ahead_size);
    if (done) {
        memcpy(bytes, source->ahead, done);
        source->ahead += done;
        source->ahead_size -= done;
    }
    for (size_t count = size >= CHUNK; count && done < size; done += count)
        TRY(receive(source, (uint8_t *)bytes + done, size - done, &count));
    source->position += done;
    return done == size ? TFHEX_OK : cut_short(source->position, source->position + size - done);
}

static tfhex_status check_limit(const tfhex_source *source, uint64_t needed) {
    REQUIRE(needed <= source->limit, TFHEX_ERROR_LIMIT,
            "the object needs %" PRIu64 " bytes of memory or more, over the limit of %" PRIu64
            "; if you expect that, raise the limit",
            needed, source->limit);
    return TFHEX_OK;
}

/* On an endless stream, a false size would never stop the skipping, so a huge one is held to the limit. */
tfhex_status tfx_source_skip(tfhex_source *source, uint64_t size) {
    const uint64_t end = size_sum(source->position, size);
    if (end > source->length)
        return cut_short(source->length, end);
    if (source->length == UNKNOWN && size > DEFAULT_LIMIT)
        TRY(check_limit(source, size));
    for (size_t count = 0; size; size -= count) {
        TRY(read_ahead(source, smaller(size, CHUNK)));
        count = smaller(size, source->ahead_size);
        if (!count)
            return cut_short(source->position, end);
        source->ahead += count;
        source->ahead_size -= count;
        source->position += count;
    }
    return TFHEX_OK;
}

tfhex_status tfx_source_look(tfhex_source *source, const uint8_t **bytes, size_t *count, size_t size) {
    TRY(read_ahead(source, size));
    *bytes = source->ahead;
    *count = smaller(size, source->ahead_size);
    return TFHEX_OK;
}

tfhex_status tfx_source_claim(tfhex_source *source, uint64_t stored, uint64_t memory) {
    const uint64_t end = size_sum(source->position, stored);
    const bool stream = source->length == UNKNOWN;
    if (end > source->length)
        return cut_short(source->length, end);
    source->claimed = size_sum(source->claimed, memory);
    const uint64_t needed = source->foreseen > source->claimed ? source->foreseen : source->claimed;
    TRY(check_limit(source, stream && stored > needed ? stored : needed));
    if (stream)
        TRY(read_ahead(source, stored));
    return stream && source->ahead_size < stored ? cut_short(source->position + source->ahead_size, end) : TFHEX_OK;
}

void tfx_source_foresee(tfhex_source *source, uint64_t memory) { source->foreseen = size_sum(source->claimed, memory); }

tfhex_source *tfx_source_keep(tfhex_source *source, uint64_t *position) {
    if (source->file < 0 || source->length == UNKNOWN)
        return NULL;
    atomic_fetch_add(&source->keepers, 1);
    *position = source->position;
    return source;
}

tfhex_status tfx_source_read_at(const tfhex_source *source, uint64_t position, void *bytes, size_t size) {
    size_t done = 0;
    for (ssize_t got = -1; got && done < size; done += got > 0 ? (size_t)got : 0) {
        got = pread(source->file, (uint8_t *)bytes + done, size - done, (off_t)(position + done));
        REQUIRE(got >= 0 || errno == EINTR, TFHEX_ERROR_FILE, "%s: cannot read it: %s", source->path, strerror(errno));
    }
    struct stat about;
    REQUIRE(done == size && fstat(source->file, &about) == 0 && about.st_mtim.tv_sec == source->modified.tv_sec &&
                about.st_mtim.tv_nsec == source->modified.tv_nsec,
            TFHEX_ERROR_FILE, "%s: the file has changed since it was checked; leave it alone until the work is done",
            source->path);
    return TFHEX_OK;
}

tfhex_status tfx_source_may_end(const tfhex_source *source) {
    REQUIRE(!group_is_open(source->group), TFHEX_ERROR_TRUNCATED,
            "the input is cut short after %" PRIu64 " of %" PRIu64 " objects that belong together; copy it again",
            source->group.before, source->group.size);
    return TFHEX_OK;
}

tfhex_status tfx_source_next_member(tfhex_source *source, tfx_group member) {
    if (member.before != source->group.before || member.size != source->group.size) {
        TRY(tfx_source_may_end(source));
        /* A program may have read the earlier members of its memory or stream through other sources. */
        const bool resumes = source->file < 0 && !source->group.size;
        REQUIRE(member.before == 0 || resumes, TFHEX_ERROR_TRUNCATED,
                "the input lacks the first %" PRIu64 " of %" PRIu64 " objects that belong together; copy it again",
                member.before, member.size);
    }
    source->group = (tfx_group){member.before + 1, member.size};
    return TFHEX_OK;
}

tfhex_status tfx_source_done(tfhex_source *source, tfhex_status status) {
    source->claimed = source->foreseen = 0;
    if (source->read && !source->ahead_size)
        tfx_bytes_free(&source->buffer);
    return status == TFHEX_OK || !*source->path ? status : FAIL(status, "%s: %s", source->path, tfhex_last_error());
}
