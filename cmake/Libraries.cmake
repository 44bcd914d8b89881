# tfhex_add_libraries(FILE_NAME SHARED name STATIC name OBJECTS target... [NEEDS library...] [EXTENDS file_name])
#
# Makes libFILE_NAME.so and libFILE_NAME.a from object libraries, as the targets tfhex::name. Both hold their own CUDA
# runtime, and show only the tfhex_ functions: they clash with nothing, and linking them takes no CUDA toolkit.
# One that extends another links that instead, and shows only the tfhex_tfhe_rs_ functions.

include(GNUInstallDirs)

function(tfhex_add_libraries file_name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARED;STATIC;EXTENDS" "OBJECTS;NEEDS")
    set(shared ${file_name}_shared)
    set(static ${file_name}_static)

    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    set(prefix tfhex_)
    set(runtime ${TFHEX_CUDA_RUNTIME})
    if(arg_EXTENDS)
        set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tfhe_rs.map)
        set(prefix tfhex_tfhe_rs_)
        set(runtime "")
    endif()
    add_library(${shared} SHARED)
    target_link_libraries(${shared} PRIVATE ${arg_OBJECTS})
    target_link_options(${shared} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
    set_target_properties(${shared} PROPERTIES
        EXPORT_NAME ${arg_SHARED} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})

    # An archive shows every name that its members share. So link them into one member, and then make the rest local.
    list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    set(member ${CMAKE_CURRENT_BINARY_DIR}/${file_name}.o)
    add_custom_command(OUTPUT ${member}
        COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fuse-ld=bfd -Wl,--force-group-allocation -o ${member} ${objects}
            ${runtime}
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=${prefix}* ${member}
        DEPENDS ${arg_OBJECTS} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${static} STATIC ${member})
    target_link_libraries(${static} INTERFACE PkgConfig::TFHEX_SODIUM m pthread rt ${CMAKE_DL_LIBS} ${arg_NEEDS})
    set_target_properties(${static} PROPERTIES EXPORT_NAME ${arg_STATIC})
    if(arg_EXTENDS)
        target_link_libraries(${shared} PUBLIC ${arg_EXTENDS}_shared)
        target_link_libraries(${static} PUBLIC ${arg_EXTENDS}_static)
        set_target_properties(${shared} PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()

    foreach(target ${shared} ${static})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} LINKER_LANGUAGE C)
        target_include_directories(${target} INTERFACE
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    endforeach()
    add_library(tfhex::${arg_SHARED} ALIAS ${shared})
    add_library(tfhex::${arg_STATIC} ALIAS ${static})
endfunction()
