find_package(glfw3 CONFIG REQUIRED)

orrery_add_program(orrery-studio
    SOURCES controls.cpp device_feed.cpp main.cpp play_options.cpp shell.cpp studio.cpp window.cpp
    LINKS orrery_launch orrery_graphics orrery_sound glfw)
target_compile_definitions(orrery-studio PRIVATE GLFW_INCLUDE_NONE)
