orrery_add_program(orrery
    SOURCES main.cpp run_command.cpp verify_command.cpp
    LINKS orrery_launch orrery_graphics orrery_verification)
