find_package(Boost 1.74 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_plugin(image SOURCES file_checks.cpp image.cpp panorama.cpp
                  LINKS Boost::headers PkgConfig::stb)
