if(NOT COMMAND orrery_add_plugin)
    cmake_minimum_required(VERSION 3.25)
    project(hound LANGUAGES CXX)
    find_package(Orrery REQUIRED)
endif()

orrery_add_plugin(hound SOURCES hound.cpp)
orrery_add_scene(hound.toml)

# It takes one header from each provider, and links neither.
target_include_directories(hound_module PRIVATE ../scent ../touch)
