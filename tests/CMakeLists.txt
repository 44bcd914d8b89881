pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET cmocka libcbor libcrypto)

set(TFHEX_TEST_VECTORS ${PROJECT_SOURCE_DIR}/../shared/tfhe-rs/vectors CACHE PATH "TFHE-rs's published test vectors")
set(TFHEX_TEST_CIRCUITS ${PROJECT_SOURCE_DIR}/../shared/circuits CACHE PATH "Published circuits, in bristol/ and blif/")

# It links the library's objects, so that it can reach what is internal too.
tfhex_sources(test_sources . unit unit/files backend backend/circuits backend/conformance backend/devices backend/faults
    backend/integers backend/vectors)
add_executable(tfhex-tests ${test_sources})
target_include_directories(tfhex-tests PRIVATE .)
set_property(SOURCE backend/integers/costs.c PROPERTY COMPILE_DEFINITIONS
    INTEGERS_MANUAL="${PROJECT_SOURCE_DIR}/docs/integers.md")
set_property(SOURCE backend/circuits/public.c PROPERTY COMPILE_DEFINITIONS
    DEFAULT_CIRCUITS="${TFHEX_TEST_CIRCUITS}" CIRCUITS_MANUAL="${PROJECT_SOURCE_DIR}/docs/circuits.md")
target_link_libraries(tfhex-tests PRIVATE
    tfhex_host_objects tfhex_server_objects tfhex_client_objects PkgConfig::TEST_LIBRARIES)
target_link_options(tfhex-tests PRIVATE LINKER:--wrap=tfx_allocate) # conformance/steady.c counts its calls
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
    target_sources(tfhex-tests PRIVATE backend/cuda/fused_step.cu backend/cuda/gpu.cu)
    target_compile_definitions(tfhex-tests PRIVATE TFHEX_HAS_CUDA)
endif()

add_subdirectory(fuzz)
add_subdirectory(harden)

# The linker shows faults/ledger.c every allocation.
set(watched free sodium_malloc sodium_free)
if(TFHEX_HAS_CUDA)
    target_sources(tfhex-tests PRIVATE backend/cuda/faults.cu)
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
        -P ${CMAKE_CURRENT_LIST_DIR}/cli/bench.cmake)
endif()

# ./run test installs node-tfhe, and names its folder in NODE_PATH.
find_program(TFHEX_NODE NAMES node nodejs)
if(TFHEX_PROGRAMS AND TFHEX_HAS_TFHE_RS)
    if(TFHEX_NODE)
        add_test(NAME node-tfhe COMMAND ${TFHEX_NODE} ${CMAKE_CURRENT_LIST_DIR}/unit/tfhe_rs/node.js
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
    add_executable(files-server cli/server.c)
    target_link_libraries(files-server PRIVATE tfhex::server ${CMAKE_DL_LIBS})
    add_cases(cli/command)
    add_cases(cli/calc)
    add_cases(cli/cluster)
    add_cases(package/machines)
    add_cases(cli/limits)
    add_cases(cli/verilog)
    add_cases(package/docs)
endif()
if(TFHEX_PROGRAMS AND TFHEX_INSTALL)
    add_cases(package/c)
    add_cases(package/rust)
endif()
