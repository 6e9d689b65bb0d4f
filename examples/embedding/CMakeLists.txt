# Builds inside Orrery's tree, and alone against an installed Orrery:
#
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/embedding
cmake_minimum_required(VERSION 3.25)
project(Embedding LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(Orrery REQUIRED)
elseif(NOT TARGET Orrery::embed)
    return()
endif()

add_executable(embedding embedding.cpp)
target_link_libraries(embedding PRIVATE Orrery::embed)
