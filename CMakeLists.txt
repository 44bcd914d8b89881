cmake_minimum_required(VERSION 3.22)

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

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Libraries.cmake)
include(cmake/Params.cmake)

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

add_library(tfhex_host_objects OBJECT
    src/math/fft.c src/math/product.c
    src/core/array.c
    src/core/bounds.c src/core/error.c src/core/memory.c src/core/noise.c src/core/objects.c src/core/parallel.c
    src/core/list_keys.c src/core/lists.c src/core/security.c src/core/type.c
    src/core/params.c src/core/params_file.c src/core/seed.c src/core/sum.c src/core/text.c ${TFHEX_BUILTIN_PARAMS}
    src/files/bytes.c src/files/ciphertext.c src/files/draft.c src/files/evalkey.c src/files/heading.c
    src/files/lists.c src/files/parts.c src/files/publickey.c src/files/rows.c src/files/runs.c src/files/sink.c
    src/files/join.c src/files/params.c src/files/slicer.c src/files/source.c)
target_link_libraries(tfhex_host_objects PUBLIC tfhex_internal)

add_library(tfhex_server_objects OBJECT
    src/core/last_error.c src/core/version.c
    src/server/arithmetic.c src/server/batch.c src/server/buffer.c src/server/call.c src/server/context.c
    src/server/history.c src/server/linear.c src/server/lists.c src/server/lookup.c src/server/prepare.c
    src/server/products.c src/server/rotate.c src/server/stages.c src/server/stream.c src/server/table.c
    src/server/transfer.c
    src/server/devices.c src/server/lane.c src/server/needs.c src/server/shares.c src/server/split.c
    src/circuit/blif.c src/circuit/blif_model.c src/circuit/bristol.c src/circuit/circuit.c src/circuit/cover.c
    src/circuit/cuts.c src/circuit/emit.c src/circuit/evaluate.c src/circuit/forms.c src/circuit/gates.c
    src/circuit/load.c src/circuit/logic.c src/circuit/mapping.c src/circuit/netlist.c src/circuit/options.c
    src/circuit/program.c src/circuit/words.c
    src/plan/launch.c src/plan/levels.c src/plan/lookups.c src/plan/plan.c src/plan/pool.c src/plan/run.c
    src/plan/schedule.c src/plan/values.c src/plan/workspace.c
    src/integer/arithmetic.c src/integer/bits.c src/integer/carries.c src/integer/columns.c src/integer/digits.c
    src/integer/division.c src/integer/operations.c src/integer/recipes.c src/integer/task.c
    src/selftest/checks.c src/selftest/known_key.c src/selftest/selftest.c
    src/cpu/device.c src/cpu/paths.c src/cpu/products.c src/cpu/rotate.c src/cpu/tables.c src/cpu/words.c
    src/server/search.c cuda/select.c)
target_link_libraries(tfhex_server_objects PUBLIC tfhex_internal)

include(cmake/Paths.cmake)

if(TFHEX_HAS_CUDA)
    target_sources(tfhex_server_objects PRIVATE
        cuda/device.cu cuda/keyswitch.cu cuda/products.cu cuda/transfer.cu cuda/transforms.cu cuda/upload.cu
        cuda/words.cu cuda/fused/bundle.cu cuda/fused/engine.cu cuda/fused/kernels.cu cuda/fused/multibit.cu
        cuda/fused/team.cu cuda/fused/twiddles.cu)
    set_source_files_properties(cuda/transforms.cu PROPERTIES
        COMPILE_DEFINITIONS TFX_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(tfhex_server_objects PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
    target_sources(tfhex_server_objects PRIVATE cuda/absent.c)
endif()

tfhex_add_libraries(tfhex_server SHARED server STATIC server_static OBJECTS tfhex_host_objects tfhex_server_objects)

if(TFHEX_CLIENT)
    add_library(tfhex_client_objects OBJECT
        src/client/decrypt.c src/client/encrypt.c src/client/lists.c src/client/parts.c src/client/public.c
        src/client/random.c src/client/rows.c src/client/secret.c src/client/secret_file.c
        src/client/declassify.c src/client/integers.c)
    target_link_libraries(tfhex_client_objects PUBLIC tfhex_internal)
    tfhex_add_libraries(tfhex SHARED tfhex STATIC static
        OBJECTS tfhex_host_objects tfhex_server_objects tfhex_client_objects)
endif()

include(cmake/TfheRs.cmake)

if(TFHEX_INSTALL)
    include(cmake/Install.cmake)
endif()

if(TFHEX_CLIENT AND TFHEX_PROGRAMS)
    add_executable(tfhex-bench
        bench/intervals.c bench/main.c bench/measure.c bench/noise.c bench/noise_report.c
        bench/options.c bench/report.c bench/values.c bench/work.c)
    target_compile_definitions(tfhex-bench PRIVATE _GNU_SOURCE)
    target_link_libraries(tfhex-bench PRIVATE tfhex::tfhex m)
    target_sources(tfhex-bench PRIVATE bench/baseline.c)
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
