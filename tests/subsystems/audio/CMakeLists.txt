orrery_add_test(audio SOURCES mixing_test.cpp position_test.cpp time_test.cpp
                LINKS orrery_timeline PkgConfig::sndfile)
