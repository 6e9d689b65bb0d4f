orrery_add_library(engine
    SOURCES command.cpp engine.cpp engine_assembly.cpp fault.cpp journal.cpp module_search.cpp resource_names.cpp
            scene_builder.cpp state_control.cpp
    PUBLIC orrery_kernel orrery_reflection orrery_scene)
