orrery_add_plugin(murmuration SOURCES murmuration.cpp)
orrery_add_scene(boids.toml)
