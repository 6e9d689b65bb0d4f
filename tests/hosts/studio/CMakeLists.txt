orrery_add_test(studio SOURCES studio_test.cpp NEEDS orrery orrery-ctl orrery-studio)
