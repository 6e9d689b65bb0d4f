pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_test(screenshot SOURCES diff_test.cpp screenshot_test.cpp
                LINKS orrery_graphics PkgConfig::stb NEEDS orrery)
