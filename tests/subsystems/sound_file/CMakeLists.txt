orrery_add_test(sound_file SOURCES sound_file_test.cpp LINKS PkgConfig::sndfile NEEDS orrery)
