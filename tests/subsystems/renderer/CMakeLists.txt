orrery_add_test(renderer SOURCES colliders_test.cpp lines_test.cpp renderer_test.cpp
                LINKS orrery_graphics)
