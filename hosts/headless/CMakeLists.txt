orrery_add_program(orrery
    SOURCES check_plugin_command.cpp diff_command.cpp diff_pictures.cpp headless_run.cpp
            info_command.cpp main.cpp mismatch_info.cpp model_info.cpp new_command.cpp
            pack_command.cpp plugin_info.cpp remote_run.cpp replay_command.cpp run_command.cpp
            sound_info.cpp sweep_command.cpp sweep_report.cpp verify_command.cpp
    LINKS orrery_launch orrery_graphics orrery_remote orrery_sound orrery_verification
          orrery_pack orrery_plugin_check orrery_sweep)

target_compile_definitions(orrery PRIVATE
    ORRERY_MINOR_VERSION="${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} templates/*)
orrery_share(${templates})
