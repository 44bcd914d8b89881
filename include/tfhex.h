/* tfhex: TFHE-style homomorphic encryption. The conventions that every call follows are in docs/api.md. */
#ifndef TFHEX_H
#define TFHEX_H

#include "tfhex/circuit.h"
#include "tfhex/client.h"
#include "tfhex/core.h"
#include "tfhex/files.h"
#include "tfhex/graph.h"
#include "tfhex/integer.h"
#include "tfhex/server.h"
#include "tfhex/tfhe_rs.h"

#endif
