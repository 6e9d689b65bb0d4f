orrery_add_plugin(physics_benchmarks SOURCES physics_benchmarks.cpp)
orrery_add_scene(pile.toml)
orrery_add_scene(pyramid.toml)
orrery_add_scene(rain.toml)
