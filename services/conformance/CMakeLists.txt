orrery_add_library(conformance
    SOURCES
        expect.cpp
        physics.cpp physics_bodies.cpp physics_interface.cpp physics_joints.cpp
        state.cpp
        state_control.cpp
        suites.cpp
    PUBLIC orrery_engine
    PRIVATE PkgConfig::xxhash)
