pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

orrery_add_program(orrery-ctl
    SOURCES arguments.cpp completion.cpp debug_verbs.cpp engine_verbs.cpp file_verbs.cpp
            interrupt.cpp line_editor.cpp main.cpp physics_verbs.cpp profile_report.cpp prompt.cpp
            replies.cpp time_verbs.cpp verbs.cpp words.cpp world_verbs.cpp
    LINKS orrery_kernel orrery_program orrery_remote PkgConfig::libedit)
