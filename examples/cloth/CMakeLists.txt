if(NOT COMMAND orrery_add_plugin)
    cmake_minimum_required(VERSION 3.25)
    project(cloth LANGUAGES CXX)
    find_package(Orrery REQUIRED)
endif()

orrery_add_plugin(cloth SOURCES cloth.cpp solver.cpp view.cpp weave.cpp ASSETS assets)
orrery_add_scene(cloth.toml)
