add_executable(tfhex_command
    arguments.c client.c inspect.c main.c number.c objects.c params.c report.c selftest.c server.c text.c values.c)
target_compile_definitions(tfhex_command PRIVATE _GNU_SOURCE TFHEX_HAS_TFHE_RS=$<BOOL:${TFHEX_HAS_TFHE_RS}>)
target_link_libraries(tfhex_command PRIVATE tfhex::tfhex Threads::Threads m)
if(TFHEX_HAS_TFHE_RS)
    target_sources(tfhex_command PRIVATE radix.c tfhe_rs.c)
    target_link_libraries(tfhex_command PRIVATE tfhex::tfhe_rs)
endif()

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tfhex_command PROPERTIES
    OUTPUT_NAME tfhex RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN/${to_libraries})
if(TFHEX_INSTALL)
    install(TARGETS tfhex_command)
endif()
