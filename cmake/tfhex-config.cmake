# Defines tfhex::tfhex and tfhex::server, which are shared, and tfhex::static and tfhex::server_static. For TFHE-rs's
# files there are tfhex::tfhe_rs and tfhex::tfhe_rs_server, and the same names with _static.

# Only the static libraries link these. If one is missing, the linker says so by name.
foreach(tfhex_needs sodium crypto)
    string(TOUPPER TFHEX_${tfhex_needs} tfhex_name)
    if(NOT TARGET PkgConfig::${tfhex_name})
        find_library(${tfhex_name}_LIBRARY ${tfhex_needs})
        add_library(PkgConfig::${tfhex_name} INTERFACE IMPORTED)
        target_link_libraries(PkgConfig::${tfhex_name} INTERFACE
            "$<IF:$<BOOL:${${tfhex_name}_LIBRARY}>,${${tfhex_name}_LIBRARY},${tfhex_needs}>")
    endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/tfhex-targets.cmake)
