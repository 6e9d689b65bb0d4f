orrery_add_plugin(door SOURCES door.cpp)
orrery_add_scene(door.toml)
