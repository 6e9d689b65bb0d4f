orrery_add_test(figure SOURCES figure_test.cpp)
