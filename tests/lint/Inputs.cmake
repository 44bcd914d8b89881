# Writes what `./run lint` must know of a build, with one item on each line.

# objects-of-NAME: object files that are linked together, which tests/lint/cycles checks.
function(list_objects name)
    set(lines "")
    foreach(target ${ARGN})
        if(TARGET ${target})
            string(APPEND lines "$<JOIN:$<TARGET_OBJECTS:${target}>,\n>\n")
        endif()
    endforeach()
    if(lines)
        file(GENERATE OUTPUT objects-of-${name} CONTENT "${lines}")
    endif()
endfunction()

list_objects(library tfhex_host_objects tfhex_server_objects tfhex_client_objects tfhex_tfhe_rs_server_objects
    tfhex_tfhe_rs_client_objects)
list_objects(command tfhex_command_objects tfhex_mpi)

# cuda-for-clang: the options with which clang finds the toolkit. Its root is the folder that holds include/, which
# conda puts under targets/. CUDA 13 keeps its C++ headers in cccl/.
set(options_file ${CMAKE_CURRENT_BINARY_DIR}/cuda-for-clang)
file(REMOVE ${options_file})
if(TFHEX_HAS_CUDA)
    file(WRITE ${options_file} "--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}\n")
    foreach(folder ${CUDAToolkit_INCLUDE_DIRS})
        file(APPEND ${options_file} "-idirafter${folder}/cccl\n")
    endforeach()

    # clang includes this header of cuRAND unasked. tfhex needs no cuRAND, so an empty file serves where it is missing.
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/for-clang/curand_mtgp32_kernel.h "")
    file(APPEND ${options_file} "-idirafter${CMAKE_CURRENT_BINARY_DIR}/for-clang\n")
endif()
