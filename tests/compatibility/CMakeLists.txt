orrery_add_test(compatibility SOURCES stored_files_test.cpp LINKS orrery_timeline NEEDS orrery)
target_compile_definitions(compatibility_test PRIVATE ORRERY_STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}")
