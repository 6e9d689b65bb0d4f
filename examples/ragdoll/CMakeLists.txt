orrery_add_plugin(ragdoll SOURCES ragdoll.cpp)
orrery_add_scene(ragdoll.toml)
