orrery_add_test(timeline
    SOURCES history_test.cpp migration_test.cpp storage_test.cpp
    LINKS orrery_timeline PkgConfig::xxhash)
