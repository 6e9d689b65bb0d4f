orrery_add_test(meadow SOURCES meadow_test.cpp)
