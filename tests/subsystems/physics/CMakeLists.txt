# The broadphase and the narrow phase are tested as the very objects that the module is made of.
orrery_add_test(physics
    SOURCES broadphase_test.cpp collide_test.cpp determinism_test.cpp dynamics_test.cpp
            sleep_test.cpp
    LINKS "$<FILTER:$<TARGET_OBJECTS:physics_module>,INCLUDE,/(bounds_tree|broadphase|collide)>")
