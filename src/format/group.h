/*
 * Objects that belong together, such as the outputs of a circuit. A file is any number of objects in a row, so one that
 * is cut between two of them would look whole. Each member of a group therefore stores its index and the group's size,
 * and a sink or a source keeps count of the members that have passed.
 */
#ifndef TFX_FORMAT_GROUP_H
#define TFX_FORMAT_GROUP_H

#include <stdbool.h>
#include <stdint.h>

/* It is also the data of the part "group". */
typedef struct tfx_group {
    uint64_t before; /* the members that come before the next object */
    uint64_t size;   /* all the members */
} tfx_group;

/* Whether the next object has to be a member. A zeroed group is not open. */
static inline bool group_is_open(tfx_group group) { return group.before < group.size; }

#endif
