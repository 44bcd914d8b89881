/* Which types each operation on integers takes, and which it gives. Graphs and eager calls share these rules. */
#ifndef TFX_INTEGER_TYPES_H
#define TFX_INTEGER_TYPES_H

#include "objects/type.h"
#include "tfhex/integer.h"

/* The type of a comparison's result, and of a condition. */
#define TFX_TRUTH ((tfhex_type){TFHEX_WIRES, 1})

/* For each `cast` below: the call that a message advises where types differ. */
#define TFX_BATCH_CAST "tfhex_integer_cast"
#define TFX_GRAPH_CAST "tfhex_graph_cast"

/* Fails unless these operations take the type of the argument `name`. */
tfhex_status tfx_check_integer(tfhex_type type, const char *name);

/* The same for two arguments, which must have one type. */
tfhex_status tfx_check_alike(tfhex_type a, const char *a_name, tfhex_type b, const char *b_name, const char *cast);

/*
 * Checks the operands of an operation, and gives the type of its result. `b` is null if none was given. If either
 * operand is public, those of a comparison may differ in type.
 */
tfhex_status tfx_operation_type(tfhex_type *result, tfhex_operation operation, tfhex_type a, const tfhex_type *b,
                                bool either_public, const char *cast);

/* Fails unless the operation has an overflow flag. */
tfhex_status tfx_check_overflowing(tfhex_operation operation);

/* Checks the operands of a choice. */
tfhex_status tfx_check_select(tfhex_type condition, tfhex_type if_true, tfhex_type if_false, const char *cast);

#endif
