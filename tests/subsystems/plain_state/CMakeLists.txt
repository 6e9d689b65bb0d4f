orrery_add_test(plain_state
    SOURCES same_hashes_test.cpp
    LINKS orrery_conformance orrery_timeline
    NEEDS plain_state_module)
