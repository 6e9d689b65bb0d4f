orrery_add_test(gameplay SOURCES gameplay_test.cpp)
