# libFuzzer targets, which `./run harden` builds and runs. In any other build they only compile, for the linters.
function(add_fuzzer name)
    if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
        add_executable(fuzz-${name} ${name}.c ${ARGN})
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${name}.c ${ARGN})
    endif()
    target_include_directories(fuzz-${name} PRIVATE ..)
    target_link_libraries(fuzz-${name} PRIVATE tfhex_host_objects tfhex_server_objects tfhex_client_objects)
endfunction()

add_fuzzer(params)
add_fuzzer(netlists)

add_fuzzer(format figures.c objects.c ../unit/files/seal.c)
target_compile_definitions(fuzz-format PRIVATE FROZEN_FILES="${PROJECT_SOURCE_DIR}/tests/unit/files/format1")

add_fuzzer(graphs figures.c objects.c ../unit/files/seal.c)
target_compile_definitions(fuzz-graphs PRIVATE FROZEN_FILES="${PROJECT_SOURCE_DIR}/tests/unit/files/format1")

if(TFHEX_HAS_TFHE_RS)
    add_fuzzer(tfhe_rs figures.c objects.c)
    target_link_libraries(fuzz-tfhe_rs PRIVATE tfhex_tfhe_rs_server_objects tfhex_tfhe_rs_client_objects)
endif()

if(TFHEX_PROGRAMS)
    tfhex_sources(value_readers ../../src/cli/values)
    list(FILTER value_readers EXCLUDE REGEX /type.c$) # which reads options
    add_fuzzer(values ${value_readers})
    target_link_libraries(fuzz-values PRIVATE tfhex_csv)
    target_link_options(fuzz-values PRIVATE LINKER:--wrap=read_text,--wrap=text_of_argument,--wrap=free)
endif()
