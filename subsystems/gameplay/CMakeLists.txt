orrery_add_plugin(gameplay
    SOURCES controls.cpp flow.cpp gameplay.cpp huds.cpp objectives.cpp timers.cpp triggers.cpp)
