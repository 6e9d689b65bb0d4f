orrery_add_library(conformance
    SOURCES
        expect.cpp
        suites.cpp
    PUBLIC orrery_engine)
