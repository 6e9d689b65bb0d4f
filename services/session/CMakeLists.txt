orrery_add_library(session
    SOURCES breakpoints.cpp revision.cpp session.cpp
    PUBLIC orrery_engine
    PRIVATE orrery_netplay orrery_timeline)
