orrery_add_test(joints SOURCES determinism_test.cpp edits_test.cpp formulas_test.cpp)
target_include_directories(joints_test PRIVATE ${PROJECT_SOURCE_DIR}/subsystems/physics)
