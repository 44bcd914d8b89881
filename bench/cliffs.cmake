# Usage: cmake -DBENCH=TFHEX-BENCH [-DSETS=SET,...] [-DBATCHES=ROWS,...] -P cliffs.cmake
#
# Times lookups on the GPU, and fails at a cliff: a larger batch that takes over 10% less time than a smaller one. The
# smaller batch could have been padded to the larger, so a cliff shows that the wrong kernel was chosen for it.
# Without a GPU it prints a line that starts with "skipped".

if(NOT SETS)
    set(SETS 4bit,4bit-turbo,4bit-fast,4bit-group4,2bit)
endif()
if(NOT BATCHES) # the choice of kernel changes between an H100's waves, so these lie on both sides of each
    set(BATCHES 1,2,8,9,15,16,30,31,56,57,66,67,132,133,264,265,396,397,528,529,792,793,1056,1057)
endif()

# CMake compares real numbers, but multiplies only whole ones.
function(nanoseconds out ms)
    if(NOT ms MATCHES "^([0-9]+)\\.?([0-9]*)$")
        message(FATAL_ERROR "${ms} is no time in milliseconds")
    endif()
    string(SUBSTRING "${CMAKE_MATCH_2}000000" 0 6 fraction)
    set(${out} ${CMAKE_MATCH_1}${fraction} PARENT_SCOPE)
endfunction()

# Compares each pair of batches in the benchmark's results for one set.
function(check set json)
    string(JSON count LENGTH "${json}" results)
    math(EXPR last "${count} - 1")
    foreach(i RANGE ${last})
        string(JSON batch_${i} GET "${json}" results ${i} batch)
        string(JSON ms_${i} GET "${json}" results ${i} median_ms)
        nanoseconds(time_${i} ${ms_${i}})
    endforeach()
    foreach(small RANGE ${last})
        math(EXPR least "${time_${small}} * 9 / 10")
        foreach(large RANGE ${last})
            if(batch_${large} GREATER batch_${small} AND time_${large} LESS least)
                message(SEND_ERROR "${set} has a cliff: ${batch_${small}} rows take ${ms_${small}} ms, "
                    "but ${batch_${large}} take ${ms_${large}}")
            endif()
        endforeach()
    endforeach()
endfunction()

# The benchmark's status 3 is for an error that is neither a wrong result nor a bad argument.
execute_process(COMMAND ${BENCH} --device cuda --params insecure-test --batch 1 --runs 1
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE reason)
if(status EQUAL 3 AND reason MATCHES CUDA)
    message("skipped: ${reason}")
    return()
endif()

string(REPLACE , ";" sets ${SETS})
foreach(set ${sets})
    file(REMOVE cliffs.json)
    execute_process(COMMAND ${BENCH} --device cuda --params ${set} --batch ${BATCHES} --runs 9 --json cliffs.json
        COMMAND_ERROR_IS_FATAL ANY)
    file(READ cliffs.json json)
    check(${set} "${json}")
endforeach()
