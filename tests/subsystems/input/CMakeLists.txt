orrery_add_test(input SOURCES input_test.cpp)
