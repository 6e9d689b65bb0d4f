orrery_add_test(kernel SOURCES clock_test.cpp modules_test.cpp resources_test.cpp)
