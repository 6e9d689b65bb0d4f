orrery_add_plugin(gallery SOURCES gallery.cpp recipes.cpp)
orrery_add_scene(gallery.toml)
orrery_add_scene(gallery_sun.glsl)
