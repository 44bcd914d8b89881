/* A file that is written beside its path, and renamed once it is whole. */
#ifndef TFX_FORMAT_DRAFT_H
#define TFX_FORMAT_DRAFT_H

#include "base/error.h"
#include "tfhex/files.h"

#include <stdbool.h>

typedef struct tfx_draft tfx_draft;

/* Fails at once if the path cannot be written, or may not be replaced. */
tfhex_status tfx_draft_new(tfx_draft **draft, const char *path, tfhex_overwrite overwrite);

/* `first` says that nothing has been written yet. */
tfhex_status tfx_draft_protect(tfx_draft *draft, bool first);

tfhex_status tfx_draft_write(tfx_draft *draft, const void *bytes, size_t size);

tfhex_status tfx_draft_commit(tfx_draft *draft);

/* Removes the file unless it was committed. */
void tfx_draft_free(tfx_draft *draft);

#endif
