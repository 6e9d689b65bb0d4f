orrery_add_plugin(plain_state
    SOURCES checks.cpp plain_state.cpp store.cpp table.cpp
    LINKS PkgConfig::xxhash
    OUTPUT_DIR ${ORRERY_TEST_MODULE_DIR})
add_dependencies(orrery_test_modules plain_state_module)
target_compile_options(plain_state_module PRIVATE -O1)
