# Defines tfhex::tfhex and tfhex::server, which are shared, and tfhex::static and tfhex::server_static.

# Only the static libraries link this. If libsodium is missing, the linker says so by name.
if(NOT TARGET PkgConfig::TFHEX_SODIUM)
    find_library(TFHEX_SODIUM_LIBRARY sodium)
    add_library(PkgConfig::TFHEX_SODIUM INTERFACE IMPORTED)
    target_link_libraries(PkgConfig::TFHEX_SODIUM INTERFACE
        "$<IF:$<BOOL:${TFHEX_SODIUM_LIBRARY}>,${TFHEX_SODIUM_LIBRARY},sodium>")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/tfhex-targets.cmake)
