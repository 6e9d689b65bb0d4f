orrery_add_plugin(playground SOURCES flow.cpp playground.cpp recipes.cpp surfaces.cpp water.cpp)
orrery_add_scene(hooks.toml)
orrery_add_scene(shapes.toml)
orrery_add_scene(stack2d.toml)
