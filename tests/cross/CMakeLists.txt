# A core-only build adds this folder without its parent, so it takes nothing from there.
orrery_add_plugin(cross_maths SOURCES maths.cpp OUTPUT_DIR ${PROJECT_BINARY_DIR}/tests/modules)
orrery_add_program(orrery-cross SOURCES runner.cpp LINKS orrery_timeline)
add_dependencies(orrery-cross cross_maths_module)
