orrery_add_test(character
    SOURCES bodies_test.cpp door_test.cpp rules_test.cpp walking_test.cpp)
