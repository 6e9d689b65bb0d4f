orrery_add_test(headless SOURCES reload_test.cpp run_test.cpp timeline_test.cpp NEEDS orrery orrery-ctl orrery_test_modules)
orrery_add_test(model_info SOURCES model_info_test.cpp NEEDS orrery)
