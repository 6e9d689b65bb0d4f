orrery_add_test(renderer SOURCES renderer_test.cpp LINKS orrery_graphics)
