# The CMake package, the documents and the Debian package. Include it after every target is made.

include(CMakePackageConfigHelpers)

# The build folder gets the package too, so a plugin can be built with nothing installed.
set(package_dir lib/cmake/Orrery)
foreach(file OrreryConfig.cmake Plugin.cmake plugin.map)
    configure_file(cmake/${file} ${package_dir}/${file} COPYONLY)
    install(FILES cmake/${file} DESTINATION ${package_dir})
endforeach()
export(EXPORT Orrery NAMESPACE Orrery:: FILE ${package_dir}/OrreryTargets.cmake)
install(EXPORT Orrery NAMESPACE Orrery:: FILE OrreryTargets.cmake DESTINATION ${package_dir})

# What was written against one release works with every later one.
set(version_file ${PROJECT_BINARY_DIR}/${package_dir}/OrreryConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${version_file} DESTINATION ${package_dir})

install(FILES README.md LICENSE DESTINATION share/doc/orrery)
install(FILES LICENSE DESTINATION share/doc/orrery RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/orrery PATTERN build EXCLUDE)

# The manual links to the interfaces where the source has them.
set(links ${PROJECT_BINARY_DIR}/generated/manual_links)
file(MAKE_DIRECTORY ${links})
file(CREATE_LINK ../../../../include/orrery ${links}/orrery SYMBOLIC)
file(CREATE_LINK ../../../orrery/proto ${links}/proto SYMBOLIC)
install(FILES ${links}/orrery ${links}/proto DESTINATION share/doc/orrery/interfaces)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME orrery)
set(CPACK_PACKAGE_CONTACT "The Orrery authors")
set(CPACK_PACKAGE_DESCRIPTION
    "The programs, modules and built-in scenes, the Python client, and the headers
and CMake package with which plugins are built and the engine is embedded.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# liborrery is the one library that others link. Left to find that out, CPack warns of each module.
set(control ${PROJECT_BINARY_DIR}/generated/debian)
file(WRITE ${control}/shlibs "liborrery ${PROJECT_VERSION_MAJOR} orrery (>= ${PROJECT_VERSION})\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps finds what is linked. The rest is opened at run time: EGL for pictures, OpenGL by
# the window's library, Mesa's drivers by those two, and ALSA if there is a sound card.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libasound2, cmake (>= 3.25), g++ | c++-compiler, make | ninja-build, python3-grpcio, python3-protobuf")
include(CPack)
