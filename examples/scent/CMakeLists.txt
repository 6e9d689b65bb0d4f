if(NOT COMMAND orrery_add_plugin)
    cmake_minimum_required(VERSION 3.25)
    project(scent LANGUAGES CXX)
    find_package(Orrery REQUIRED)
endif()

orrery_add_plugin(scent SOURCES air.cpp motes.cpp scent.cpp)
orrery_add_scene(scent.toml)
