# The CPU's kernels, once for each width of vector. Only these files get more than the baseline's instructions, and
# src/backend/cpu/isa.c calls them only on a processor that has those.

function(add_instruction_set name)
    target_sources(tfhex_server_objects PRIVATE src/backend/cpu/vector/${name}.c)
    set_source_files_properties(src/backend/cpu/vector/${name}.c PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;${ARGN}")
endfunction()

add_instruction_set(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    add_instruction_set(avx2 -mavx2 -mfma)
    add_instruction_set(avx512 -mavx512f -mavx512dq -mfma)
endif()

# Bounds are stored with results, and decide what a graph looks up. So they must round alike on every processor, and no
# multiplication in them is fused with an addition.
tfhex_sources(bounds_sources src/params src/objects src/ops src/program src/integer src/circuit/mapping
    src/graph src/eager)
set_property(SOURCE ${bounds_sources} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
