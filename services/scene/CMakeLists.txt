find_package(tomlplusplus CONFIG REQUIRED)

orrery_add_library(scene
    SOURCES scene.cpp toml.cpp
    PUBLIC orrery_reflection
    PRIVATE orrery_kernel tomlplusplus::tomlplusplus)
