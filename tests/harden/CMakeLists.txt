# Programs that mean something only under a tool. `./run harden` builds and runs them.
add_executable(check-threads EXCLUDE_FROM_ALL threads.c)
target_link_libraries(check-threads PRIVATE tfhex_host_objects tfhex_server_objects tfhex_client_objects)

# It needs no server, which spares building one with each compiler.
add_executable(check-secrets EXCLUDE_FROM_ALL secrets.c ../../src/base/last_error.c ../../src/base/version.c)
target_link_libraries(check-secrets PRIVATE tfhex_host_objects tfhex_client_objects)
target_link_options(check-secrets PRIVATE LINKER:--wrap=randombytes_buf,--wrap=tfx_declassify)
