pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_test(screenshot SOURCES screenshot_test.cpp LINKS PkgConfig::stb NEEDS orrery)
