orrery_add_plugin(terrain SOURCES land.cpp painted_mesh.cpp props.cpp terrain.cpp ASSETS assets)
orrery_add_scene(terrain.toml)
