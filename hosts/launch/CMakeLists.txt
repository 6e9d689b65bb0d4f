orrery_add_library(launch
    SOURCES checks.cpp junit.cpp run.cpp run_options.cpp scene_options.cpp
    PUBLIC orrery_engine orrery_program
    PRIVATE orrery_inspection)
