orrery_add_test(soundtrack SOURCES soundtrack_test.cpp LINKS PkgConfig::sndfile NEEDS orrery orrery-ctl)
