# Usage: cmake -DRESULTS=FOLDER -P cliffs.cmake
#
# Fails if, in one of the benchmark's files, a larger batch takes over 10% less time than a smaller one.

# CMake compares real numbers, but multiplies only whole ones.
function(nanoseconds out ms)
    if(NOT ms MATCHES "^([0-9]+)\\.?([0-9]*)$")
        message(FATAL_ERROR "${ms} is no time in milliseconds")
    endif()
    string(SUBSTRING "${CMAKE_MATCH_2}000000" 0 6 fraction)
    set(${out} ${CMAKE_MATCH_1}${fraction} PARENT_SCOPE)
endfunction()

function(check file)
    file(READ ${file} json)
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
                message(SEND_ERROR "${file} has a cliff: ${batch_${small}} rows take ${ms_${small}} ms, "
                    "but ${batch_${large}} take ${ms_${large}}")
            endif()
        endforeach()
    endforeach()
endfunction()

file(GLOB files ${RESULTS}/*.json)
list(FILTER files EXCLUDE REGEX "/tfhe-rs\\.json$") # another library's figures
if(NOT files)
    message(FATAL_ERROR "there are no results in ${RESULTS}")
endif()
foreach(file ${files})
    check(${file})
endforeach()
