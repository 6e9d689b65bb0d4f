orrery_add_program(orrery
    SOURCES check_plugin_command.cpp plugin_info.cpp
            diff_command.cpp diff_pictures.cpp headless_run.cpp info_command.cpp main.cpp
            mismatch_info.cpp model_info.cpp pack_command.cpp remote_run.cpp replay_command.cpp
            run_command.cpp sound_info.cpp
            verify_command.cpp
    LINKS orrery_launch orrery_graphics orrery_remote orrery_sound orrery_verification
          orrery_pack orrery_plugin_check)

target_sources(orrery PRIVATE new_command.cpp)
set_source_files_properties(new_command.cpp PROPERTIES COMPILE_DEFINITIONS
    ORRERY_MINOR_VERSION="${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} templates/*)
orrery_share(${templates})
