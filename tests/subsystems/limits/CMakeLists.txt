orrery_add_test(subsystem_limits
    SOURCES animation_test.cpp extremes.cpp physics_test.cpp picture_test.cpp
            ../animation/puppet.cpp
    LINKS orrery_graphics)
