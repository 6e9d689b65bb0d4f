orrery_add_test(inspection SOURCES inspection_test.cpp limits_test.cpp
                LINKS orrery_remote orrery_session NEEDS orrery orrery-ctl orrery_test_modules)
orrery_add_test(physics_queries SOURCES physics_queries_test.cpp LINKS orrery_inspection orrery_remote)
target_compile_definitions(physics_queries_test PRIVATE
    TARGETS_SCENE="${PROJECT_SOURCE_DIR}/tests/hosts/targets.toml")
