orrery_add_test(generation SOURCES generators_test.cpp levels_test.cpp)
