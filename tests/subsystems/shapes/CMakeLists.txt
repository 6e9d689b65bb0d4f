orrery_add_test(shapes
    SOURCES brute_force.cpp collide_test.cpp geometry_test.cpp pairs_test.cpp seams_test.cpp
    LINKS orrery_physics_shapes)
set_source_files_properties(brute_force.cpp PROPERTIES COMPILE_OPTIONS -O2)
