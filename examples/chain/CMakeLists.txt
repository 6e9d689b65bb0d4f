orrery_add_plugin(chain SOURCES chain.cpp)
orrery_add_scene(chain.toml)
