orrery_add_test(playground SOURCES playground_test.cpp)
