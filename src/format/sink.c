/* Sinks: memory, a callback or a file behind one call. A sink that has lost bytes is spoilt, and cannot commit. */
#include "format/sink.h"

#include "base/memory.h"
#include "format/bytes.h"
#include "format/draft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct tfhex_sink {
    tfhex_write_callback write; /* for a callback */
    void *user;
    tfx_draft *draft; /* for a path */
    tfx_bytes memory; /* for neither */
    size_t size;
    tfx_group group;
    bool spoilt, committed;
};

tfhex_status tfhex_sink_to_memory(tfhex_sink **sink) {
    CLEAR_OUTPUT(sink);
    return ALLOCATE(*sink, 1);
}

tfhex_status tfhex_sink_to_callback(tfhex_sink **sink, tfhex_write_callback write, void *user) {
    CLEAR_OUTPUT(sink);
    REQUIRE_GIVEN(write);
    TRY(ALLOCATE(*sink, 1));
    **sink = (tfhex_sink){.write = write, .user = user};
    return TFHEX_OK;
}

tfhex_status tfhex_sink_to_path(tfhex_sink **sink, const char *path, tfhex_overwrite overwrite) {
    CLEAR_OUTPUT(sink);
    REQUIRE_GIVEN(path);
    REQUIRE((unsigned)overwrite <= TFHEX_OVERWRITE_ALWAYS, TFHEX_ERROR_ARGUMENT, "`overwrite` is no tfhex_overwrite");
    tfhex_sink *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = tfx_draft_new(&made->draft, path, overwrite);
    if (status == TFHEX_OK)
        *sink = made;
    else
        free(made);
    return status;
}

void tfhex_sink_free(tfhex_sink *sink) {
    if (!sink)
        return;
    tfx_draft_free(sink->draft);
    tfx_bytes_free(&sink->memory);
    free(sink);
}

static tfhex_status check_open(const tfhex_sink *sink) {
    REQUIRE(!sink->committed, TFHEX_ERROR_ARGUMENT, "the sink is already committed; make a new one");
    REQUIRE(!sink->spoilt, TFHEX_ERROR_FILE, "an earlier write to the sink failed; make a new one");
    return TFHEX_OK;
}

tfhex_status tfx_sink_done(tfhex_sink *sink, tfhex_status status) {
    sink->spoilt |= status != TFHEX_OK;
    return status;
}

static tfhex_status deliver(tfhex_sink *sink, const void *bytes, size_t size) {
    if (sink->draft)
        return tfx_draft_write(sink->draft, bytes, size);
    if (sink->write) {
        const int error = sink->write(sink->user, bytes, size);
        REQUIRE(!error, TFHEX_ERROR_FILE, "cannot write the output: %s", strerror(error));
        return TFHEX_OK;
    }
    return tfx_bytes_append(&sink->memory, bytes, size);
}

tfhex_status tfx_sink_write(tfhex_sink *sink, const void *bytes, size_t size) {
    TRY(check_open(sink));
    if (size)
        TRY(tfx_sink_done(sink, deliver(sink, bytes, size)));
    sink->size += size;
    return TFHEX_OK;
}

tfhex_status tfx_sink_protect(tfhex_sink *sink) {
    TRY(check_open(sink));
    return sink->draft ? tfx_sink_done(sink, tfx_draft_protect(sink->draft, sink->size == 0)) : TFHEX_OK;
}

static tfhex_status check_between_groups(const tfhex_sink *sink) {
    TRY(check_open(sink));
    REQUIRE(!group_is_open(sink->group), TFHEX_ERROR_ARGUMENT,
            "the sink has only %" PRIu64 " of the %" PRIu64 " objects of a group; write the others first",
            sink->group.before, sink->group.size);
    return TFHEX_OK;
}

tfhex_status tfhex_sink_group(tfhex_sink *sink, size_t count) {
    REQUIRE_GIVEN(sink);
    TRY(check_between_groups(sink));
    sink->group = (tfx_group){0, count};
    return TFHEX_OK;
}

tfx_group tfx_sink_next_member(tfhex_sink *sink) {
    if (!group_is_open(sink->group))
        return (tfx_group){0, 1};
    return (tfx_group){sink->group.before++, sink->group.size};
}

tfhex_status tfhex_sink_commit_all(tfhex_sink *const *sinks, size_t count) {
    REQUIRE_ARRAY(sinks, count);
    for (size_t i = 0; i < count; i++) {
        const tfhex_sink *sink = sinks[i];
        REQUIRE_GIVEN(sink);
        TRY(check_between_groups(sink));
        for (size_t earlier = 0; earlier < i; earlier++)
            REQUIRE(sinks[earlier] != sink, TFHEX_ERROR_ARGUMENT, "sinks %zu and %zu are the same; give each once",
                    earlier, i);
    }
    tfx_draft **drafts = NULL;
    size_t files = 0;
    TRY(ALLOCATE(drafts, count));
    for (size_t i = 0; i < count; i++)
        if (sinks[i]->draft && sinks[i]->draft->folder >= 0)
            drafts[files++] = sinks[i]->draft;
    const tfhex_status status = tfx_drafts_commit(drafts, files);
    free((void *)drafts);
    if (status == TFHEX_ERROR_MEMORY) /* nothing has been touched, so the call can be repeated */
        return status;
    for (size_t i = 0; i < count; i++)
        sinks[i]->committed = tfx_sink_done(sinks[i], status) == TFHEX_OK;
    return status;
}

tfhex_status tfhex_sink_commit(tfhex_sink *sink) { return tfhex_sink_commit_all(&sink, 1); }

const uint8_t *tfhex_sink_bytes(const tfhex_sink *sink) { return sink ? sink->memory.data : NULL; }

size_t tfhex_sink_size(const tfhex_sink *sink) { return sink ? sink->size : 0; }
