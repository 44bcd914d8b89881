# Builds tfhex: libtfhex_server, libtfhex (the same with the code for secret keys), their two companions for TFHE-rs's
# files, and the programs. Each layer of src/ is compiled once, into an object library that those share.

cmake_minimum_required(VERSION 3.22)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/tfhex/core.h)
file(STRINGS include/tfhex/core.h version_parts REGEX "^#define TFHEX_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_parts}")
list(JOIN version_parts "." version)
project(tfhex VERSION ${version} DESCRIPTION "TFHE-style homomorphic encryption on the GPU" LANGUAGES C)

set(TFHEX_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO for wherever there is a toolkit")
set(TFHEX_TFHE_RS AUTO CACHE STRING "Read TFHE-rs's files: ON, OFF, or AUTO for wherever there is libcrypto")
set(TFHEX_MPI AUTO CACHE STRING "Build tfhex-mpi: ON, OFF, or AUTO for wherever there is Open MPI")
option(TFHEX_CLIENT "Build libtfhex, with the code for secret keys, and not only libtfhex_server" ON)
option(TFHEX_PROGRAMS "Build the tfhex command, the benchmark and the examples" ${PROJECT_IS_TOP_LEVEL})
option(TFHEX_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TFHEX_TESTS "Build the tests, which need CMocka, libcbor and OpenSSL" OFF)
option(TFHEX_WERROR "Make warnings errors" OFF)
option(TFHEX_FOR_CARGO "Word the advice in errors for users of the Rust crates, which set this" OFF)
mark_as_advanced(TFHEX_FOR_CARGO)

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Libraries.cmake)
include(cmake/Params.cmake)
include(cmake/Sources.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TFHEX_SODIUM IMPORTED_TARGET GLOBAL libsodium)
if(NOT TFHEX_SODIUM_FOUND)
    message(FATAL_ERROR "tfhex needs libsodium. On Debian or Ubuntu, install libsodium-dev.")
endif()

# What the library's own code compiles and links with.
add_library(tfhex_internal INTERFACE)
target_include_directories(tfhex_internal INTERFACE include src)
target_compile_definitions(tfhex_internal INTERFACE _GNU_SOURCE)
target_link_libraries(tfhex_internal INTERFACE PkgConfig::TFHEX_SODIUM Threads::Threads m)

# Code with no state, which the client, the server and the libraries for TFHE-rs's files all use.
tfhex_sources(host_sources src/base src/math src/params src/objects src/format src/format/native)
set(once_a_process src/base/last_error.c src/base/version.c src/params/search.c) # the libraries that extend a main one use its copy
list(REMOVE_ITEM host_sources ${once_a_process})
add_library(tfhex_host_objects OBJECT ${host_sources} ${TFHEX_BUILTIN_PARAMS})
target_link_libraries(tfhex_host_objects PUBLIC tfhex_internal)

tfhex_sources(server_sources src/backend src/backend/cpu src/runtime src/runtime/multi src/ops src/program src/integer
    src/circuit src/circuit/mapping src/circuit/netlist src/circuit/netlist/blif src/graph src/eager src/selftest)
# The C files in the folders of cuda/ choose kernels and sizes. Every build has them, so that every build tests them.
file(GLOB_RECURSE cuda_choices CONFIGURE_DEPENDS cuda/*.c)
list(FILTER cuda_choices EXCLUDE REGEX "/absent\\.c$")
add_library(tfhex_server_objects OBJECT ${once_a_process} ${server_sources} ${cuda_choices})
target_include_directories(tfhex_server_objects PUBLIC .) # so that includes spell out cuda/
target_link_libraries(tfhex_server_objects PUBLIC tfhex_internal)

include(cmake/InstructionSets.cmake)

if(TFHEX_HAS_CUDA)
    file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS cuda/*.cu)
    target_sources(tfhex_server_objects PRIVATE ${cuda_sources})
    set_source_files_properties(cuda/cufft/plans.cu PROPERTIES
        COMPILE_DEFINITIONS TFX_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(tfhex_server_objects PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
    target_sources(tfhex_server_objects PRIVATE cuda/absent.c)
    set_source_files_properties(cuda/absent.c PROPERTIES COMPILE_DEFINITIONS $<$<BOOL:${TFHEX_FOR_CARGO}>:TFX_FOR_CARGO>)
endif()

tfhex_add_libraries(tfhex_server SHARED server STATIC server_static OBJECTS tfhex_host_objects tfhex_server_objects)

if(TFHEX_CLIENT)
    tfhex_sources(client_sources src/client)
    add_library(tfhex_client_objects OBJECT ${client_sources})
    target_link_libraries(tfhex_client_objects PUBLIC tfhex_internal)
    tfhex_add_libraries(tfhex SHARED tfhex STATIC static
        OBJECTS tfhex_host_objects tfhex_server_objects tfhex_client_objects)
endif()

include(cmake/TfheRs.cmake)

if(TFHEX_INSTALL)
    include(cmake/Install.cmake)
endif()

if(TFHEX_CLIENT AND TFHEX_PROGRAMS)
    tfhex_sources(bench_sources bench)
    add_executable(tfhex-bench ${bench_sources})
    target_compile_definitions(tfhex-bench PRIVATE _GNU_SOURCE)
    target_link_libraries(tfhex-bench PRIVATE tfhex::tfhex m)
    pkg_check_modules(TFHEX_FFTW QUIET IMPORTED_TARGET fftw3) # only the benchmark links it, and that is not installed
    if(TFHEX_FFTW_FOUND)
        target_compile_definitions(tfhex-bench PRIVATE BENCH_HAS_FFTW)
        target_link_libraries(tfhex-bench PRIVATE PkgConfig::TFHEX_FFTW)
    endif()
    add_subdirectory(examples)
    add_subdirectory(src/cli)
endif()

if(TFHEX_CLIENT AND TFHEX_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
