orrery_add_library(verification
    SOURCES divergence.cpp gates.cpp probe.cpp
    PUBLIC orrery_engine)
