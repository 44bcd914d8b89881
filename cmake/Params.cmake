# Embeds the files of params/ as text, so that built-in and custom sets go through one reader, and their
# security estimates as a table.

file(GLOB set_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/params/*.params)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${set_files})
list(TRANSFORM set_files REPLACE ".*/(.*)\\.params$" "\\1" OUTPUT_VARIABLE set_names)
list(SORT set_names)

set(names "")
set(texts "")
set(estimates "")
foreach(name IN LISTS set_names)
    file(READ ${PROJECT_SOURCE_DIR}/params/${name}.params bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(APPEND names "\"${name}\", ")
    string(APPEND texts "    \"${bytes}\",\n")

    # A row of the security table has a dimension, a noise, and each attack's bits, or else "inf" or a dash.
    file(STRINGS ${PROJECT_SOURCE_DIR}/params/${name}.params rows REGEX "^#   [0-9]+ +(tuniform|gaussian) ")
    foreach(row IN LISTS rows)
        string(REGEX MATCHALL "[^# ]+" cells ${row})
        list(POP_FRONT cells dimension kind width)
        string(COMPARE EQUAL ${kind} gaussian gaussian)
        list(TRANSFORM cells REPLACE "^(-|inf)$" INFINITY)
        list(JOIN cells ", " bits)
        string(APPEND estimates "    {${dimension}, ${gaussian}, ${width}, {${bits}}},\n")
    endforeach()
endforeach()

set(TFHEX_BUILTIN_PARAMS ${PROJECT_BINARY_DIR}/builtin_params.c)
file(CONFIGURE OUTPUT ${TFHEX_BUILTIN_PARAMS} @ONLY CONTENT [[
/* Generated from params/. */
#include "params/security.h"

const char *const tfx_builtin_names[] = {@names@NULL};
const char *const tfx_builtin_texts[] = {
@texts@    NULL};
const tfx_estimate tfx_estimates[] = {
@estimates@    {0}};
]])
