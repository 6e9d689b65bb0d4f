find_package(tomlplusplus CONFIG REQUIRED)

orrery_add_library(scene
    SOURCES prefab_expansion.cpp scene.cpp scene_files.cpp scene_origins.cpp toml.cpp
            value_merge.cpp value_shape.cpp
    PUBLIC orrery_reflection
    PRIVATE orrery_kernel tomlplusplus::tomlplusplus)
