cmake_minimum_required(VERSION 3.25)
project(Orrery VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A deterministic game and simulation engine")

option(ORRERY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_WERROR "Treat compiler warnings as errors" OFF)
option(ORRERY_CORE_ONLY "Build only the simulation and orrery-cross: no gRPC, graphics or sound" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(Plugin)
include(Protocol)
include(Targets)

add_subdirectory(interfaces)
orrery_add_subdirectory(kernel)

if(ORRERY_CORE_ONLY)
    foreach(folder subsystems/animation subsystems/character subsystems/glsl subsystems/input
                   subsystems/physics subsystems/state subsystems/synth services/engine
                   services/protocol services/reflection services/scene services/timeline)
        add_subdirectory(${folder})
    endforeach()
    orrery_add_subdirectories(examples)
    add_subdirectory(tests/cross)
    return()
endif()

orrery_add_subdirectories(subsystems services hosts examples)

if(ORRERY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
