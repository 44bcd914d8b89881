/* The check that keeps one client's objects from being used with another's. */
#include "objects/objects.h"

tfhex_status tfx_check_owner(const tfx_owner *owner, const char *what, const tfx_owner *other_owner,
                             const char *other) {
    if (memcmp(owner->key_id, other_owner->key_id, TFX_KEY_ID_SIZE) == 0) {
        /* An id covers its key's shape, but a file can state any id. */
        const tfx_key_shape shape = key_shape(&owner->params), other_shape = key_shape(&other_owner->params);
        REQUIRE(memcmp(&shape, &other_shape, sizeof shape) == 0, TFHEX_ERROR_KEY,
                "%s and %s have keys of different dimensions or gadgets; make both from one secret key", what, other);
        return TFHEX_OK;
    }
    REQUIRE(strcmp(owner->params.name, other_owner->params.name) == 0, TFHEX_ERROR_KEY,
            "%s is for the parameter set %s, but %s is for %s; make both from one secret key", what, owner->params.name,
            other, other_owner->params.name);
    return FAIL(TFHEX_ERROR_KEY, "%s and %s belong to different keys; make both from one secret key", what, other);
}
