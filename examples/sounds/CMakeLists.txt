orrery_add_scene(sounds.toml)
