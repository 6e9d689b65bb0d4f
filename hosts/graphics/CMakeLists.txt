# Only EGL's header is used here. The library is opened at run time, when a picture is asked for.
find_path(ORRERY_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_library(graphics
    SOURCES offscreen_context.cpp picture_difference.cpp pictures.cpp png.cpp
    PUBLIC orrery_engine orrery_program
    PRIVATE PkgConfig::stb ${CMAKE_DL_LIBS})
target_include_directories(orrery_graphics SYSTEM PRIVATE ${ORRERY_EGL_INCLUDE_DIR})
