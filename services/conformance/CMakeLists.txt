orrery_add_library(conformance
    SOURCES
        animation_suite.cpp
        audio_suite.cpp
        expect.cpp
        input_suite.cpp
        physics.cpp physics_bodies.cpp physics_interface.cpp physics_joints.cpp physics_yard.cpp
        renderer_suite.cpp
        sound_decoder_suite.cpp
        state.cpp
        state_control.cpp
        suites.cpp
    PUBLIC orrery_engine
    PRIVATE PkgConfig::xxhash)
