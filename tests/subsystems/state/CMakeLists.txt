orrery_add_test(state
    SOURCES model_test.cpp rules_test.cpp world_test.cpp
    LINKS PkgConfig::xxhash)
