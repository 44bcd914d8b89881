# What `cmake --install` and CPack deliver. The installed tree can be moved.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tfhex)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(install_library name requires description)
    install(TARGETS ${name}_shared ${name}_static EXPORT tfhex)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()

install_library(tfhex_server libsodium "${PROJECT_DESCRIPTION}, without any code for secret keys")
if(TFHEX_CLIENT)
    install_library(tfhex libsodium "${PROJECT_DESCRIPTION}")
endif()
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT tfhex NAMESPACE tfhex:: FILE tfhex-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(tfhex-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tfhex-config.cmake ${PROJECT_BINARY_DIR}/tfhex-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_CONTACT "The tfhex developers")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_DEBIAN_PACKAGE_NAME libtfhex-dev)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The shared and static libraries, with their headers.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libsodium-dev)
    include(CPack)
endif()
