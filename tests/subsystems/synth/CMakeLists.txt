orrery_add_test(synth SOURCES synth_test.cpp)
