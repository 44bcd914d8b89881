# tfhex_sources(VARIABLE FOLDER...)
#
# Lists the C files that lie directly in those folders. A folder is always built whole, so the layout alone says which
# library a file belongs to.

function(tfhex_sources variable)
    list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()
