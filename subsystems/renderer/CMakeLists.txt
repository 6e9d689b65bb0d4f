include(Graphics)
find_package(glm CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

orrery_add_plugin(renderer
    SOURCES batcher.cpp camera.cpp gl_objects.cpp gpu_model.cpp line_layers.cpp line_pass.cpp
            model_cache.cpp motion.cpp occlusion_pass.cpp pipeline.cpp program.cpp renderer.cpp
            scene_reader.cpp shadow_pass.cpp shapes.cpp sky_pass.cpp surface_pass.cpp
            tone_map_pass.cpp
            pick_pass.cpp poses.cpp rig.cpp simplify.cpp
    LINKS orrery_glad glm::glm meshoptimizer::meshoptimizer)
orrery_embed_shaders(renderer_module shaders)
