orrery_add_test(interfaces SOURCES interfaces_test.cpp layouts_test.cpp)
