# The tests. tfhex-tests holds the suites in C (see main.c), and each script holds cases that use tfhex from outside.
# Any two tests may run at once, unless the properties at the end of this file say otherwise.

pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET cmocka libcbor libcrypto)

set(TFHEX_TEST_VECTORS ${PROJECT_SOURCE_DIR}/../shared/tfhe-rs/vectors CACHE PATH "TFHE-rs's published test vectors")
set(TFHEX_TEST_CIRCUITS ${PROJECT_SOURCE_DIR}/../shared/circuits CACHE PATH "Published circuits, in bristol/ and blif/")

# It links the library's objects, so that it can reach what is internal too.
tfhex_sources(test_sources . unit unit/files backend backend/circuits backend/compiling backend/conformance
    backend/devices backend/faults backend/graphs backend/integers backend/reproducible backend/vectors)
add_executable(tfhex-tests ${test_sources})
target_include_directories(tfhex-tests PRIVATE .)
set_property(SOURCE backend/integers/costs.c PROPERTY COMPILE_DEFINITIONS
    INTEGERS_MANUAL="${PROJECT_SOURCE_DIR}/docs/integers.md")
set_property(SOURCE unit/search.c PROPERTY COMPILE_DEFINITIONS BENCH_RESULTS="${PROJECT_SOURCE_DIR}/bench/results")
set_property(SOURCE backend/circuits/public.c PROPERTY COMPILE_DEFINITIONS
    DEFAULT_CIRCUITS="${TFHEX_TEST_CIRCUITS}" CIRCUITS_MANUAL="${PROJECT_SOURCE_DIR}/docs/circuits.md")
target_link_libraries(tfhex-tests PRIVATE
    tfhex_host_objects tfhex_server_objects tfhex_client_objects PkgConfig::TEST_LIBRARIES)
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=tfx_allocate) # conformance/steady.c counts its calls
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=access,--wrap=flock) # for files/paths.c
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=clock_gettime) # for devices/splitting.c
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=_cmocka_run_group_tests) # main.c counts the tests
target_compile_definitions(tfhex-tests PRIVATE DEFAULT_VECTORS="${TFHEX_TEST_VECTORS}"
    FROZEN_FILES="${CMAKE_CURRENT_LIST_DIR}/unit/files/format1" FUZZ_SEEDS="${CMAKE_CURRENT_LIST_DIR}/fuzz/seeds")
# CMocka hands every test a state. The vectors' noise must round as in Rust, which never fuses a multiply and an add.
target_compile_options(tfhex-tests PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wno-unused-parameter;-ffp-contract=off>")
set_target_properties(tfhex-tests PROPERTIES LINKER_LANGUAGE C RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TFHEX_HAS_TFHE_RS)
    target_sources(tfhex-tests PRIVATE unit/tfhe_rs/samples.c)
    target_compile_definitions(tfhex-tests PRIVATE TFHEX_HAS_TFHE_RS)
    target_link_libraries(tfhex-tests PRIVATE tfhex_tfhe_rs_server_objects tfhex_tfhe_rs_client_objects)
    add_executable(tfhe-rs-server unit/tfhe_rs/server.c)
    target_link_libraries(tfhe-rs-server PRIVATE tfhex::tfhe_rs_server)
endif()
if(TFHEX_HAS_CUDA)
    target_sources(tfhex-tests PRIVATE backend/cuda/fused_step.cu backend/cuda/horner_step.cu backend/cuda/gpu.cu)
    target_compile_definitions(tfhex-tests PRIVATE TFHEX_HAS_CUDA)
    # The kernels' inlined steps take far longer to optimise for the host than to run there.
    string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
endif()

add_subdirectory(fuzz)
add_subdirectory(harden)
include(lint/Inputs.cmake)

# The linker shows faults/ledger.c every allocation.
set(watched free sodium_malloc sodium_free)
if(TFHEX_HAS_CUDA)
    target_sources(tfhex-tests PRIVATE backend/cuda/faults.cu)
    list(APPEND watched cudaMalloc cudaFree cudaHostAlloc cudaFreeHost cudaStreamCreateWithFlags cudaStreamDestroy
        cudaEventCreateWithFlags cudaEventDestroy cudaOccupancyMaxActiveClusters)
endif()
list(TRANSFORM watched PREPEND LINKER:--wrap=)
target_link_options(tfhex-tests PRIVATE ${watched})

# The program knows its suites and engines, so CTest asks it.
file(GENERATE OUTPUT suites.cmake INPUT suites.cmake.in)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

if(TFHEX_PROGRAMS)
    add_test(NAME example.ledger COMMAND ledger auto insecure-test)
    add_test(NAME example.lookup COMMAND lookup)
    add_test(NAME example.private_choice COMMAND private_choice)
    add_test(NAME example.transfer COMMAND transfer auto insecure-test)
    add_test(NAME bench COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:tfhex-bench> -DFFTW=${TFHEX_FFTW_FOUND}
        -P ${CMAKE_CURRENT_LIST_DIR}/cli/bench.cmake)
endif()

# ./run test installs node-tfhe, and names its folder in NODE_PATH.
find_program(TFHEX_NODE NAMES node nodejs)
if(TFHEX_PROGRAMS AND TFHEX_HAS_TFHE_RS)
    if(TFHEX_NODE)
        add_test(NAME node-tfhe COMMAND ${TFHEX_NODE} ${CMAKE_CURRENT_LIST_DIR}/unit/tfhe_rs/node.js
            $<TARGET_FILE:tfhe-rs-server> $<TARGET_FILE:tfhex_command> $<TARGET_FILE:save-graph>)
    else()
        add_test(NAME node-tfhe COMMAND sh -c "echo 'skipped: node is not installed' && exit 77")
    endif()
    set_tests_properties(node-tfhe PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600)
endif()

# add_cases(PATH): each function case_NAME of that script becomes the test SCRIPT.NAME. A case whose name ends in on_gpu
# waits for the GPU.
function(add_cases path)
    set(script ${CMAKE_CURRENT_LIST_DIR}/${path})
    cmake_path(GET script FILENAME name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} cases REGEX "^case_[a-z0-9_]+\\(\\) {$")
    list(TRANSFORM cases REPLACE "^case_([a-z0-9_]+).*" "\\1")
    foreach(case ${cases})
        add_test(NAME ${name}.${case} COMMAND ${script} ${PROJECT_BINARY_DIR} ${case})
        set_tests_properties(${name}.${case} PROPERTIES SKIP_RETURN_CODE 77
            ENVIRONMENT_MODIFICATION TFHEX_TEST_SAMPLES=set:${TFHEX_TEST_VECTORS}/../samples)
        if(case MATCHES on_gpu$)
            set_tests_properties(${name}.${case} PROPERTIES RESOURCE_LOCK gpu)
        endif()
    endforeach()
endfunction()

add_cases(lint/lint)
if(TFHEX_PROGRAMS)
    add_executable(files-server cli/server.c)
    target_link_libraries(files-server PRIVATE tfhex::server ${CMAKE_DL_LIBS})
    add_executable(save-graph cli/save_graph.c)
    target_link_libraries(save-graph PRIVATE tfhex::server)
    add_cases(cli/command)
    add_cases(cli/run)
    add_cases(cli/values)
    add_cases(cli/calc)
    add_cases(cli/cliffs)
    add_cases(cli/cluster)
    add_cases(package/machines)
    add_cases(cli/keys)
    add_cases(cli/limits)
    add_cases(cli/netlists)
    add_cases(cli/verilog)
    add_cases(package/docs)
endif()
if(TFHEX_PROGRAMS AND TFHEX_INSTALL)
    add_cases(package/c)
    add_cases(package/rust)
endif()

# ---- Which tests may run together, and which start first ----

# set_where_added(PATTERN PROPERTY VALUE...): for those of this build's tests whose whole names match.
function(set_where_added pattern)
    get_directory_property(tests TESTS)
    list(FILTER tests INCLUDE REGEX "^(${pattern})$")
    foreach(test ${tests})
        set_tests_properties(${test} PROPERTIES ${ARGN})
    endforeach()
endfunction()

set_where_added("cliffs.on_gpu|rust.throughput" RUN_SERIAL ON) # they measure speed
set_where_added("cluster.*" PROCESSORS 2) # MPI's ranks spin while they wait
set_where_added("rust.(crates|cuda)" RESOURCE_LOCK cargo-target)
set_where_added("rust.(cuda|server_only)" DEPENDS rust.crates) # whose C objects they take from ccache

# CTest starts the costliest tests first, so that none runs alone at the end. A cost is roughly in processor seconds.
set_where_added("rust.(crates|cuda)" COST 80)
set_where_added("node-tfhe|rust.(packaged|own_bindgen)|c.(abi|fetch_content.*)" COST 25)
