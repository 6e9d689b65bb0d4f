orrery_add_test(headless SOURCES run_test.cpp timeline_test.cpp NEEDS orrery orrery-ctl orrery_test_modules)
