orrery_add_program(orrery-bench
    SOURCES animation_benchmark.cpp
            comparison.cpp main.cpp reload_benchmark.cpp remote_step.cpp state_benchmark.cpp timeline_benchmark.cpp
    LINKS orrery_program orrery_remote orrery_support orrery_timeline)
add_dependencies(orrery-bench orrery hive_first_module hive_faster_module hive_reshaped_module)

# Our systems and the peers' loops are compiled here, so both get what a plugin gets.
target_compile_options(orrery-bench PRIVATE ${ORRERY_HOT_CODE})
target_link_libraries(orrery-bench PRIVATE PkgConfig::xxhash)

# What is inlined into one benchmark's loops must not depend on the other benchmarks.
set_target_properties(orrery-bench PROPERTIES UNITY_BUILD OFF)

find_path(ORRERY_ENTT_DIR entt/entity/registry.hpp HINTS ${ORRERY_PEERS}/include)
if(ORRERY_ENTT_DIR)
    target_include_directories(orrery-bench SYSTEM PRIVATE ${ORRERY_ENTT_DIR})
    target_compile_definitions(orrery-bench PRIVATE ORRERY_HAS_ENTT)
endif()

target_sources(orrery-bench PRIVATE bare_loop.cpp lights_benchmark.cpp render_benchmark.cpp)
target_link_libraries(orrery-bench PRIVATE orrery_glad orrery_graphics)

target_sources(orrery-bench PRIVATE audio_benchmark.cpp)
target_link_libraries(orrery-bench PRIVATE OpenAL::OpenAL)

target_sources(orrery-bench PRIVATE life_benchmark.cpp swarm_benchmark.cpp)

target_sources(orrery-bench PRIVATE script_benchmark.cpp)
target_link_libraries(orrery-bench PRIVATE PkgConfig::lua)

target_sources(orrery-bench PRIVATE rollback_benchmark.cpp)
target_link_libraries(orrery-bench PRIVATE orrery_netplay)

target_sources(orrery-bench PRIVATE scaling_benchmark.cpp)
target_link_libraries(orrery-bench PRIVATE orrery_inspection)

target_sources(orrery-bench PRIVATE history_benchmark.cpp recording_benchmark.cpp)

target_sources(orrery-bench PRIVATE studio_benchmark.cpp)
add_dependencies(orrery-bench orrery-ctl orrery-studio)

target_sources(orrery-bench PRIVATE sweep_benchmark.cpp)

add_subdirectory(physics)

if(ORRERY_SANITIZE)
    set_target_properties(orrery-bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
