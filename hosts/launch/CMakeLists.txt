orrery_add_library(launch
    SOURCES file_watch.cpp junit.cpp net_options.cpp run.cpp run_options.cpp scene_options.cpp
    PUBLIC orrery_inspection orrery_netplay orrery_program orrery_session orrery_verification)
