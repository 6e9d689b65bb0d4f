orrery_add_test(life SOURCES cells_test.cpp tower_test.cpp
                LINKS orrery_graphics orrery_timeline hwy::hwy)
