orrery_add_plugin(life
    SOURCES generation.cpp grid.cpp kernel.cpp life.cpp pattern.cpp rule.cpp tower.cpp
    LINKS hwy::hwy
    ASSETS assets)
target_include_directories(life_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
orrery_compile_alone(kernel.cpp)
orrery_add_scene(life.toml)
