orrery_add_test(chunks SOURCES chunks_test.cpp kept_test.cpp limits_test.cpp walk_test.cpp
                LINKS orrery_timeline)
