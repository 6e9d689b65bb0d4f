orrery_add_plugin(meadow SOURCES art.cpp meadow.cpp)
orrery_add_scene(meadow.toml)
