orrery_add_test(script_sandbox SOURCES rules_test.cpp standard_test.cpp
                LINKS orrery_script_sandbox)
