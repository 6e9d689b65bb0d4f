orrery_add_test(glsl SOURCES glsl_test.cpp)
