cmake_minimum_required(VERSION 3.25)
project(Orrery VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "A deterministic game and simulation engine")

option(ORRERY_ENGINE "Build the engine, beyond what a plugin needs" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_INSTALL "Install Orrery with this build" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_WERROR "Treat compiler warnings as errors" OFF)
option(ORRERY_CORE_ONLY "Build only the simulation and orrery-cross: no gRPC, graphics or sound" OFF)

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Install)
include(Plugin)

if(NOT ORRERY_ENGINE)
    add_subdirectory(interfaces)
    if(ORRERY_INSTALL)
        include(Package)
    endif()
    return()
endif()

enable_language(C CXX)
include(Toolchain)
include(Sanitizers)
include(Dependencies)
include(Protocol)
include(Targets)

add_subdirectory(interfaces)
orrery_add_subdirectory(kernel)

if(ORRERY_CORE_ONLY)
    foreach(folder subsystems/animation subsystems/character subsystems/gameplay subsystems/glsl
                   subsystems/input subsystems/physics subsystems/script subsystems/state
                   subsystems/streaming subsystems/swarm subsystems/synth services/engine
                   services/protocol services/reflection services/scene services/timeline)
        add_subdirectory(${folder})
    endforeach()
    orrery_add_subdirectories(examples)
    add_subdirectory(tests/cross)
    return()
endif()

orrery_add_subdirectories(subsystems services hosts)
if(PROJECT_IS_TOP_LEVEL OR ORRERY_TESTS)
    orrery_add_subdirectories(examples)
endif()

if(ORRERY_INSTALL)
    include(Package)
endif()

if(ORRERY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
