# Finds the CUDA toolkit and sets TFHEX_HAS_CUDA. It never looks at the build machine's GPU.

set(TFHEX_HAS_CUDA OFF)
if(NOT TFHEX_CUDA)
    return()
endif()

unset(nvcc)
unset(named_by)
if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
    set(named_by CMAKE_CUDA_COMPILER)
elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    set(nvcc $ENV{CUDACXX})
    set(named_by CUDACXX)
else()
    find_program(nvcc nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
endif()
if(nvcc)
    execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
    string(REGEX MATCH "release ([0-9]+)" nvcc_release "${nvcc_banner}")
endif()

unset(advice)
if(nvcc_release AND CMAKE_MATCH_1 GREATER_EQUAL 12)
    # Some packages of the toolkit leave cuFFT out. Any other fault is for enable_language to report.
    separate_arguments(probe_flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
        list(APPEND probe_flags -ccbin $ENV{CUDAHOSTCXX})
    elseif(CMAKE_CUDA_HOST_COMPILER)
        list(APPEND probe_flags -ccbin ${CMAKE_CUDA_HOST_COMPILER})
    endif()
    execute_process(COMMAND ${nvcc} ${probe_flags} -E -x cu -include cufft.h /dev/null
        OUTPUT_QUIET ERROR_VARIABLE probe_errors)
    if(probe_errors MATCHES "cufft\\.h")
        set(advice "found ${nvcc}, but not cuFFT's header cufft.h. Install the toolkit's package libcufft-dev.")
    endif()
elseif(named_by)
    set(advice "found no nvcc of CUDA 12 or newer at ${nvcc}, which ${named_by} names. Correct ${named_by}, or unset it.")
else()
    set(advice "found no nvcc of CUDA 12 or newer. Put it on the PATH, or set CUDACXX or CUDA_HOME.")
endif()
if(advice)
    if(NOT TFHEX_CUDA STREQUAL AUTO)
        message(FATAL_ERROR "TFHEX_CUDA is ${TFHEX_CUDA}, but tfhex ${advice}")
    endif()
    message(NOTICE "tfhex is being built for the CPU alone: it ${advice}")
    return()
endif()

set(TFHEX_HAS_CUDA ON)
set(CMAKE_CUDA_COMPILER ${nvcc})
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for Ampere, Ada and Hopper, and PTX for whatever is newer.
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
get_target_property(TFHEX_CUDA_RUNTIME CUDA::cudart_static IMPORTED_LOCATION)

# The check links a program, so it needs a runtime.
include(CheckCompilerFlag)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
check_compiler_flag(CUDA -Xcompiler=-fno-gnu-unique TFHEX_HOST_HAS_NO_GNU_UNIQUE)

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

# With these three features off, the library needs no libstdc++.
set(cuda_flags --extended-lambda -Xcompiler=-fno-exceptions,-fno-rtti,-fno-threadsafe-statics
    -Xcompiler=-Wall,-Wextra,-Wno-unknown-pragmas -Xptxas=-warn-spills,-warn-lmem-usage)
if(TFHEX_HOST_HAS_NO_GNU_UNIQUE) # or GCC makes a symbol for NVTX that the static libraries cannot hide
    list(APPEND cuda_flags -Xcompiler=-fno-gnu-unique)
endif()
if(TFHEX_WERROR)
    list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
