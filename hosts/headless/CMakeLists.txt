orrery_add_program(orrery
    SOURCES diff_command.cpp diff_pictures.cpp headless_run.cpp info_command.cpp main.cpp
            model_info.cpp remote_run.cpp replay_command.cpp run_command.cpp sound_info.cpp
            verify_command.cpp
    LINKS orrery_launch orrery_graphics orrery_remote orrery_sound orrery_verification)
