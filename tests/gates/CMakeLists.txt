orrery_add_test(gates SOURCES linking_test.cpp verify_test.cpp NEEDS orrery orrery_test_modules)
