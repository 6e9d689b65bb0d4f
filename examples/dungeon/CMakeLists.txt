orrery_add_plugin(dungeon SOURCES dungeon.cpp)
orrery_add_scene(dungeon.toml)
orrery_add_scene(dungeon_stone.glsl)
