orrery_add_test(sweep SOURCES random_input_test.cpp shrink_test.cpp tally_test.cpp LINKS orrery_sweep)
