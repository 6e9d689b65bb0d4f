find_package(CLI11 CONFIG REQUIRED)

orrery_add_library(program
    SOURCES command_line.cpp program.cpp progress_bar.cpp stop_signal.cpp
    PUBLIC orrery_reflection
    PRIVATE CLI11::CLI11)
target_compile_definitions(orrery_program PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
