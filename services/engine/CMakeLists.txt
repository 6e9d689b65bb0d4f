orrery_add_library(engine
    SOURCES command.cpp device_tables.cpp engine.cpp engine_assembly.cpp engine_commands.cpp
            engine_reload.cpp fault.cpp journal.cpp linked_files.cpp module_call.cpp
            module_search.cpp option_set.cpp reload_plan.cpp resource_names.cpp retired_tables.cpp
            row_migration.cpp scene_builder.cpp scene_instances.cpp scene_names.cpp
            scene_placement.cpp scene_rows.cpp state_control.cpp table_filler.cpp
    PUBLIC orrery_kernel orrery_reflection orrery_scene)
