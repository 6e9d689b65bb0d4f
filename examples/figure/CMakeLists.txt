orrery_add_plugin(figure SOURCES body.cpp clips.cpp figure.cpp recipe.cpp)
orrery_add_scene(figures.toml)
