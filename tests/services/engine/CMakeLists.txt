orrery_add_test(engine SOURCES engine_test.cpp LINKS orrery_session)
