orrery_add_plugin(streaming
    SOURCES generators/generators.cpp generators/tile_levels.cpp generators/tile_maps.cpp
            streaming.cpp)
