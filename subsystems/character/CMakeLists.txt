orrery_add_plugin(character
    SOURCES character.cpp ground.cpp half_spaces.cpp slide.cpp stride.cpp surroundings.cpp
            weights.cpp)
