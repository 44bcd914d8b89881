# The tfhex command, and tfhex-mpi, which is the same code with another main.
find_path(TFHEX_CSV_INCLUDE_DIR csv.h)
find_library(TFHEX_CSV_LIBRARY csv) # it is under the LGPL, and only these programs link it, as a shared library
if(NOT TFHEX_CSV_INCLUDE_DIR OR NOT TFHEX_CSV_LIBRARY)
    message(FATAL_ERROR "The tfhex command needs libcsv. On Debian or Ubuntu, install libcsv-dev. "
        "To build only the libraries, pass -DTFHEX_PROGRAMS=OFF.")
endif()
add_library(tfhex_csv INTERFACE)
target_include_directories(tfhex_csv SYSTEM INTERFACE ${TFHEX_CSV_INCLUDE_DIR})
target_link_libraries(tfhex_csv INTERFACE ${TFHEX_CSV_LIBRARY})

tfhex_sources(command_sources console values files compute jobs commands)
list(REMOVE_ITEM command_sources files/tfhe_rs.c)
add_library(tfhex_command_objects OBJECT ${command_sources} ../base/size.c ../base/unicode.c)
target_include_directories(tfhex_command_objects PUBLIC ..)
target_compile_definitions(tfhex_command_objects PUBLIC _GNU_SOURCE TFHEX_HAS_TFHE_RS=$<BOOL:${TFHEX_HAS_TFHE_RS}>)
target_link_libraries(tfhex_command_objects PUBLIC tfhex::tfhex tfhex_csv Threads::Threads m)
if(TFHEX_HAS_TFHE_RS)
    target_sources(tfhex_command_objects PRIVATE files/tfhe_rs.c)
    target_link_libraries(tfhex_command_objects PUBLIC tfhex::tfhe_rs)
endif()

# add_command(TARGET FILE_NAME SOURCE...)
function(add_command target name)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE tfhex_command_objects)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN/${to_libraries})
endfunction()

add_command(tfhex_command tfhex main.c)
if(TFHEX_INSTALL)
    install(TARGETS tfhex_command)
endif()

if(TFHEX_MPI)
    find_package(MPI 3 QUIET COMPONENTS C)
endif()
if(TFHEX_MPI AND MPI_C_FOUND)
    add_command(tfhex_mpi tfhex-mpi mpi/link.c mpi/main.c mpi/place.c)
    target_link_libraries(tfhex_mpi PRIVATE MPI::MPI_C)
    if(TFHEX_INSTALL AND NOT TFHEX_MPI STREQUAL "AUTO") # or else every package would depend on Open MPI
        install(TARGETS tfhex_mpi)
    endif()
elseif(TFHEX_MPI AND NOT TFHEX_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "TFHEX_MPI needs Open MPI. On Debian or Ubuntu, install libopenmpi-dev.")
endif()
