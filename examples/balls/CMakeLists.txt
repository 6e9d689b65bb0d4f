orrery_add_plugin(balls SOURCES balls.cpp)
orrery_add_scene(balls.toml)
