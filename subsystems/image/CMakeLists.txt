find_package(Boost 1.74 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_plugin(image SOURCES grey_png.cpp image.cpp LINKS Boost::headers PkgConfig::stb)
