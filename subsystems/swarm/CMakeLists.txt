orrery_add_plugin(swarm
    SOURCES cpu_backend.cpp kernels.cpp population.cpp rule_reader.cpp swarm.cpp view.cpp
    LINKS hwy::hwy)
target_include_directories(swarm_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
orrery_compile_alone(kernels.cpp rule_reader.cpp)

if(ORRERY_CORE_ONLY)
    target_sources(swarm_module PRIVATE no_gpu_backend.cpp)
else()
    include(Graphics)
    target_sources(swarm_module PRIVATE compute.cpp gpu_backend.cpp)
    target_link_libraries(swarm_module PRIVATE orrery_glad)
    orrery_embed_shaders(swarm_module shaders)
endif()
