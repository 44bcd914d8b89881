# The libraries for TFHE-rs's files: libtfhex_tfhe_rs goes with libtfhex, and libtfhex_tfhe_rs_server with
# libtfhex_server. Only these link libcrypto.
#
# The main libraries hide their internals, so these take private copies of the host code that they call. That code has
# no state but the last error, which stays in the main library.

set(TFHEX_HAS_TFHE_RS OFF)
if(TFHEX_TFHE_RS)
    pkg_check_modules(TFHEX_CRYPTO IMPORTED_TARGET GLOBAL libcrypto)
    set(TFHEX_HAS_TFHE_RS ${TFHEX_CRYPTO_FOUND})
endif()
if(NOT TFHEX_HAS_TFHE_RS)
    if(TFHEX_TFHE_RS AND NOT TFHEX_TFHE_RS STREQUAL "AUTO")
        message(FATAL_ERROR "TFHEX_TFHE_RS needs OpenSSL's libcrypto. On Debian or Ubuntu, install libssl-dev.")
    endif()
    return()
endif()

tfhex_sources(tfhe_rs_sources src/format/tfhe_rs src/ops/tfhe_rs)
add_library(tfhex_tfhe_rs_server_objects OBJECT ${tfhe_rs_sources})
target_link_libraries(tfhex_tfhe_rs_server_objects PUBLIC tfhex_internal PkgConfig::TFHEX_CRYPTO)

tfhex_add_libraries(tfhex_tfhe_rs_server SHARED tfhe_rs_server STATIC tfhe_rs_server_static EXTENDS tfhex_server
    OBJECTS tfhex_tfhe_rs_server_objects tfhex_host_objects NEEDS PkgConfig::TFHEX_CRYPTO)

if(TFHEX_CLIENT)
    add_library(tfhex_tfhe_rs_client_objects OBJECT src/client/tfhe_rs/secret.c)
    target_link_libraries(tfhex_tfhe_rs_client_objects PUBLIC tfhex_internal)
    tfhex_add_libraries(tfhex_tfhe_rs SHARED tfhe_rs STATIC tfhe_rs_static EXTENDS tfhex
        OBJECTS tfhex_tfhe_rs_server_objects tfhex_tfhe_rs_client_objects tfhex_host_objects tfhex_client_objects
        NEEDS PkgConfig::TFHEX_CRYPTO)
endif()
