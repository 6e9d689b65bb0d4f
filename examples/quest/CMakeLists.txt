foreach(file quest.toml quest/exit.toml quest/garden.toml quest/gem.toml quest/hero.toml
             quest/lamp.toml quest/line.toml quest/vault.toml)
    orrery_add_scene(${file})
endforeach()
