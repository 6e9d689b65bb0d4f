orrery_add_program(orrery-ctl
    SOURCES arguments.cpp main.cpp replies.cpp time_verbs.cpp verbs.cpp world_verbs.cpp
    LINKS orrery_kernel orrery_program orrery_remote)
