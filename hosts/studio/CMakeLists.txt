find_package(glfw3 CONFIG REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

file(GLOB parts CONFIGURE_DEPENDS editor/*.cpp panels/*.cpp ui/*.cpp viewport/*.cpp)
orrery_add_program(orrery-studio
    SOURCES controls.cpp device_feed.cpp main.cpp play_options.cpp shell.cpp studio.cpp window.cpp
            ${parts}
    LINKS orrery_glad orrery_graphics orrery_launch orrery_scene_document orrery_sound
          orrery_verification PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
target_include_directories(orrery-studio PRIVATE .)
target_compile_definitions(orrery-studio PRIVATE GLFW_INCLUDE_NONE)

# The studio's own code waits for people, and compiles in two thirds of the time like this.
target_compile_options(orrery-studio PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(ui/theme.cpp PROPERTIES
    COMPILE_DEFINITIONS ORRERY_DEFAULT_FONT="${ORRERY_DEFAULT_FONT}"
    OBJECT_DEPENDS ${ORRERY_DEFAULT_FONT})
