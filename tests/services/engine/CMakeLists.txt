orrery_add_test(engine SOURCES engine_test.cpp LINKS orrery_session)
orrery_add_test(reload SOURCES commands_test.cpp offers_test.cpp reload_test.cpp
                LINKS orrery_graphics orrery_session orrery_timeline NEEDS orrery_test_modules)
