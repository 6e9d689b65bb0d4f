orrery_add_test(timeline
    SOURCES history_test.cpp limits_test.cpp migration_test.cpp storage_test.cpp
    LINKS orrery_timeline PkgConfig::xxhash PkgConfig::zstd)
orrery_add_test(made_modules SOURCES made_modules_test.cpp LINKS orrery_timeline
                NEEDS orrery orrery-ctl tally_maker_module)
