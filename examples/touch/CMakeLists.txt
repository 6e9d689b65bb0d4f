if(NOT COMMAND orrery_add_plugin)
    cmake_minimum_required(VERSION 3.25)
    project(touch LANGUAGES C)
    find_package(Orrery REQUIRED)
endif()

orrery_add_plugin(touch SOURCES touch.c)
orrery_add_scene(touch.toml)
