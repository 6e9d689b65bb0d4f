orrery_add_test(inspection SOURCES inspection_test.cpp NEEDS orrery orrery-ctl orrery_test_modules)
