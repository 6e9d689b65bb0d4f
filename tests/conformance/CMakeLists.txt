orrery_add_test(conformance SOURCES conformance_test.cpp
                LINKS orrery_conformance orrery_graphics orrery_plugin_check)
