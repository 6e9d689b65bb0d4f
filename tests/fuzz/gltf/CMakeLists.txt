find_package(TinyGLTF CONFIG REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

file(GLOB importer CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/subsystems/gltf/*.cpp)
list(FILTER importer EXCLUDE REGEX "/gltf\\.cpp$")
orrery_add_fuzzer(gltf SOURCES fuzzer.cpp ${importer}
                  LINKS TinyGLTF::TinyGLTF PkgConfig::draco PkgConfig::stb)
