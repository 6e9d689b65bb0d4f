orrery_add_plugin(streaming
    SOURCES generators/generators.cpp generators/tile_levels.cpp generators/tile_maps.cpp
            chunks/arrival.cpp chunks/departure.cpp chunks/field_values.cpp chunks/limits.cpp
            chunks/reflected_entities.cpp chunks/restoration.cpp chunks/scatter.cpp folds.cpp
            streaming.cpp)
