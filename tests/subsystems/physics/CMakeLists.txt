# The trees are tested as the very objects that the module is made of.
orrery_add_test(physics
    SOURCES bodies_test.cpp broadphase_test.cpp continuous_test.cpp determinism_test.cpp
            dynamics_test.cpp events_test.cpp interface_test.cpp sleep_test.cpp surfaces_test.cpp
    LINKS "$<FILTER:$<TARGET_OBJECTS:physics_module>,INCLUDE,/(bounds_tree|moving_tree|pair_search)>"
          hwy::hwy)
target_include_directories(physics_test PRIVATE ${PROJECT_SOURCE_DIR}/subsystems/physics)
