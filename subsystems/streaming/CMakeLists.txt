orrery_add_plugin(streaming
    SOURCES generators/generators.cpp
            streaming.cpp)
