find_package(Boost 1.74 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_test(image SOURCES image_test.cpp LINKS Boost::headers PkgConfig::stb)
