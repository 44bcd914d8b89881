pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET cmocka libcbor libcrypto)

set(TFHEX_TEST_VECTORS ${PROJECT_SOURCE_DIR}/../shared/tfhe-rs/vectors CACHE PATH "TFHE-rs's published test vectors")
set(TFHEX_TEST_CIRCUITS ${PROJECT_SOURCE_DIR}/../shared/circuits CACHE PATH "Published circuits, in bristol/ and blif/")

# It links the library's objects, so that it can reach what is internal too.
add_executable(tfhex-tests
    client.c contexts.c kernels.c lists.c main.c math.c noise.c params.c queues.c select.c sets.c support.c
    chains.c paths.c pitfalls.c programs.c search.c selftest.c conformance/definition.c
    conformance/linear.c conformance/lookups.c conformance/products.c conformance/refusals.c
    conformance/repeatability.c conformance/sharing.c conformance/steady.c conformance/suite.c vectors/files.c
    files/frozen.c files/objects.c files/paths.c files/refusals.c files/suite.c vectors/keys.c vectors/suite.c)
target_sources(tfhex-tests PRIVATE files/seal.c files/slices.c oracle.c)
target_sources(tfhex-tests PRIVATE faults/integers.c integers/arithmetic.c integers/checks.c integers/costs.c
    integers/engines.c integers/forms.c integers/programs.c integers/reference.c integers/samples.c integers/suite.c
    integers/vectors.c)
set_property(SOURCE integers/costs.c PROPERTY COMPILE_DEFINITIONS
    INTEGERS_MANUAL="${PROJECT_SOURCE_DIR}/docs/integers.md")
target_sources(tfhex-tests PRIVATE
    circuits/calls.c circuits/netlists.c circuits/public.c circuits/random.c circuits/running.c circuits/suite.c
    faults/circuits.c)
set_property(SOURCE circuits/public.c PROPERTY COMPILE_DEFINITIONS
    DEFAULT_CIRCUITS="${TFHEX_TEST_CIRCUITS}" CIRCUITS_MANUAL="${PROJECT_SOURCE_DIR}/docs/circuits.md")
target_sources(tfhex-tests PRIVATE devices/model.c devices/names.c devices/plans.c devices/splitting.c devices/suite.c)
target_link_libraries(tfhex-tests PRIVATE
    tfhex_host_objects tfhex_server_objects tfhex_client_objects PkgConfig::TEST_LIBRARIES)
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=tfx_allocate) # conformance/steady.c counts its calls
target_compile_definitions(tfhex-tests PRIVATE DEFAULT_VECTORS="${TFHEX_TEST_VECTORS}"
    FROZEN_FILES="${CMAKE_CURRENT_LIST_DIR}/files/format1" FUZZ_SEEDS="${CMAKE_CURRENT_LIST_DIR}/fuzz/seeds")
# CMocka hands every test a state. The vectors' noise must round as in Rust, which never fuses a multiply and an add.
target_compile_options(tfhex-tests PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wno-unused-parameter;-ffp-contract=off>")
set_target_properties(tfhex-tests PROPERTIES LINKER_LANGUAGE C RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TFHEX_HAS_TFHE_RS)
    target_sources(tfhex-tests PRIVATE tfhe_rs/samples.c)
    target_compile_definitions(tfhex-tests PRIVATE TFHEX_HAS_TFHE_RS)
    target_link_libraries(tfhex-tests PRIVATE tfhex_tfhe_rs_server_objects tfhex_tfhe_rs_client_objects)
    add_executable(tfhe-rs-server tfhe_rs/server.c)
    target_link_libraries(tfhe-rs-server PRIVATE tfhex::tfhe_rs_server)
endif()
if(TFHEX_HAS_CUDA)
    target_sources(tfhex-tests PRIVATE ../cuda/tests/fused_step.cu ../cuda/tests/gpu.cu)
    target_compile_definitions(tfhex-tests PRIVATE TFHEX_HAS_CUDA)
endif()

add_subdirectory(fuzz)
add_subdirectory(harden)

# The linker shows faults/ledger.c every allocation.
target_sources(tfhex-tests PRIVATE
    faults/cap.c faults/host.c faults/ledger.c faults/server.c faults/sticking.c faults/suite.c faults/tfhe_rs.c)
set(watched free sodium_malloc sodium_free)
if(TFHEX_HAS_CUDA)
    target_sources(tfhex-tests PRIVATE ../cuda/tests/faults.cu)
    list(APPEND watched cudaMalloc cudaFree cudaHostAlloc cudaFreeHost cudaStreamCreateWithFlags cudaStreamDestroy
        cudaEventCreateWithFlags cudaEventDestroy)
endif()
list(TRANSFORM watched PREPEND LINKER:--wrap=)
target_link_options(tfhex-tests PRIVATE ${watched})

# The program knows its suites and engines, so CTest asks it.
file(GENERATE OUTPUT suites.cmake CONTENT [[
execute_process(COMMAND "$<TARGET_FILE:tfhex-tests>" --list OUTPUT_VARIABLE lines COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" lines "${lines}")
foreach(line ${lines})
    string(REPLACE " " "." name ${line})
    string(REPLACE " " ";" arguments ${line})
    add_test(${name} "$<TARGET_FILE:tfhex-tests>" ${arguments})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
    if(line MATCHES "^gpu ") # it fills the card, and any test beside it would run out of memory
        set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
    endif()
endforeach()
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

add_test(NAME results COMMAND ${CMAKE_COMMAND} -DRESULTS=${PROJECT_SOURCE_DIR}/bench/results
    -P ${PROJECT_SOURCE_DIR}/bench/cliffs.cmake)

if(TFHEX_PROGRAMS)
    add_test(NAME example.lookup COMMAND lookup)
    add_test(NAME example.private_choice COMMAND private_choice)
    add_test(NAME example.transfer COMMAND transfer auto insecure-test)
    add_test(NAME bench COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:tfhex-bench> -DFFTW=${TFHEX_FFTW_FOUND}
        -P ${CMAKE_CURRENT_LIST_DIR}/bench.cmake)
endif()

# ./run test installs node-tfhe, and names its folder in NODE_PATH.
find_program(TFHEX_NODE NAMES node nodejs)
if(TFHEX_PROGRAMS AND TFHEX_HAS_TFHE_RS)
    if(TFHEX_NODE)
        add_test(NAME node-tfhe COMMAND ${TFHEX_NODE} ${CMAKE_CURRENT_LIST_DIR}/tfhe_rs/node.js
            $<TARGET_FILE:tfhe-rs-server> $<TARGET_FILE:tfhex_command>)
    else()
        add_test(NAME node-tfhe COMMAND sh -c "echo 'skipped: node is not installed' && exit 77")
    endif()
    set_tests_properties(node-tfhe PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600)
endif()

# Each case_ function of a script is a test.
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
    endforeach()
endfunction()

if(TFHEX_PROGRAMS)
    add_executable(files-server files/server.c)
    target_link_libraries(files-server PRIVATE tfhex::server ${CMAKE_DL_LIBS})
    add_cases(command)
    add_cases(calc)
    add_cases(cluster)
    add_cases(machines)
    add_cases(limits)
    add_cases(verilog)
endif()
if(TFHEX_PROGRAMS AND TFHEX_INSTALL)
    add_cases(package/c)
    add_cases(package/rust)
endif()
